import { posix } from 'node:path';
import type { Files } from '../core/files.js';
import { type Block, listing, prose } from '../core/finding.js';
import { excerpt, plural, shorten } from '../core/text.js';
import { adviceOn } from './advice.js';

export interface Location {
  file: string;
  line: number;
}

export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  at?: Location;
  /** A name that the linker found nowhere, or more than once. */
  undefinedName?: string;
  duplicateName?: string;
}

const MOST_SHOWN = 6;

/** A path from a tool's output, as the student knows it. */
export function ownPath(path: string): string {
  return posix.normalize(path.replace(/^\/proc\/self\/cwd\//, ''));
}

export function parseDiagnostics(output: string): Diagnostic[] {
  const lines = output.split('\n', 20_000).map((line) => line.slice(0, 1000));
  return distinct(lines.flatMap((line) => parseLine(line) ?? []));
}

/** A header's fault is reported once for each file that includes it. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((diagnostic) => [describe(diagnostic), diagnostic])).values()];
}

function parseLine(line: string): Diagnostic | undefined {
  // An echoed line of source starts with a space, and might say anything.
  if (/^\s|^\d+ \|/.test(line)) return undefined;
  const compiler = /^([^:]+):(\d+):(?:\d+:)? (?:fatal )?(error|warning): (.*)/i.exec(line);
  if (compiler) {
    const [, file = '', number, severity = '', message = ''] = compiler;
    return {
      severity: /warning/i.test(severity) ? 'warning' : 'error',
      message,
      at: { file: ownPath(file), line: Number(number) },
    };
  }
  const undefinedName = /undefined reference to `([^']+)'/.exec(line)?.[1];
  if (undefinedName) return { severity: 'error', message: `undefined reference to '${undefinedName}'`, undefinedName };
  const duplicateName = /multiple definition of `([^']+)'/.exec(line)?.[1];
  if (duplicateName) {
    const files = new Set([...line.matchAll(/([\w.+-]+\.[ch]):/g)].map((match) => match[1]));
    const where = files.size > 0 ? `, in ${[...files].sort().join(' and ')}` : '';
    return { severity: 'error', message: `multiple definition of '${duplicateName}'${where}`, duplicateName };
  }
  const linkerWarning = /\): warning: (.*)/.exec(line)?.[1];
  return linkerWarning ? { severity: 'warning', message: linkerWarning } : undefined;
}

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 'error';

/** One line, without the source: fit for a prompt. */
export function describe({ at, severity, message }: Diagnostic): string {
  return `${at ? `${at.file}:${at.line}: ` : ''}${severity}: ${shorten(message, 300)}`;
}

export function describeAll(diagnostics: readonly Diagnostic[]): string {
  return excerpt(diagnostics.map(describe).join('\n'), MOST_SHOWN, 400);
}

/** The student's own lines, ending with the one in question. Any other file stays unseen. */
export function quoteSource(at: Location | undefined, own: Files<Buffer>, linesBefore = 0): Block[] {
  const lines = at && own.get(at.file)?.toString().split('\n');
  if (!at || !lines || at.line < 1 || at.line > lines.length) return [];
  const first = Math.max(1, at.line - linesBefore);
  const numbered = lines
    .slice(first - 1, at.line)
    .map((text, index) => `${String(first + index).padStart(4)} | ${text}`);
  return [listing(at.file, excerpt(numbered.join('\n')))];
}

/** Leads with the first, because later ones often only follow from it. */
export function explainDiagnostics(diagnostics: readonly Diagnostic[], own: Files<Buffer>): Block[] {
  const [first, ...rest] = diagnostics;
  if (!first) return [];
  const advice = adviceOn(first.message);
  return [
    listing(rest.length > 0 ? `The first ${first.severity}` : `The ${first.severity}`, describe(first)),
    ...quoteSource(first.at, own, 1),
    ...(advice ? [prose(advice)] : []),
    ...(rest.length > 0 ? [listing(`And ${plural(rest.length, 'other')}`, describeAll(rest))] : []),
  ];
}
