import { posix } from 'node:path';
import type { Files } from '../core/files.js';
import type { Location } from '../core/measurement.js';
import { excerpt, shorten } from '../core/text.js';
import type { Format } from '../documents/format.js';

export type { Location };

export interface Diagnostic {
  severity: 'error' | 'warning';
  /** The tool's own words. Empty where it had none, and there is only a `cause`. */
  message: string;
  at?: Location;
  /** The lines that led there, nearest first: each use of a template, or of a macro. */
  via?: Location[];
  /** Where we know the cause better than the message tells it. */
  cause?:
    | { kind: 'inside-library' | 'build-failed' | 'compiler-out-of-time-or-memory' | 'needs-network' }
    | { kind: 'not-source'; file: string; format: Format }
    | { kind: 'source-included'; file: string; by: string }
    | { kind: 'no-source' | 'not-made'; file: string };
  /** A name that the linker found nowhere, or more than once. */
  undefinedName?: string;
  duplicateName?: string;
  /** The number of the linked object that defined it first. */
  firstDefinedIn?: number;
  /** Only where the caller asked for them, so that records stay small. */
  details?: Details;
}

export interface Position extends Location {
  /** From 1. */
  column: number;
}

/** What it takes to edit the source in answer to a diagnostic. */
interface Details {
  column: number;
  notes: Position[];
  fixIts: { start: Position; end: Position; text: string }[];
}

const COMPILER_LINE = /^([^:]+):(\d+):(?:(\d+):)? (?:fatal )?(error|warning|note): (.*)/i;
const FIX_IT = /^fix-it:"(.*)":\{(\d+):(\d+)-(\d+):(\d+)\}:"(.*)"$/;

const MOST_SHOWN = 6;

/** A path from a tool's output, as the student knows it. */
export function ownPath(path: string): string {
  return posix.normalize(path.replace(/^\/proc\/self\/cwd\//, ''));
}

export function parseDiagnostics(output: string, { withDetails = false } = {}): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  let via: Location[] = [];
  for (const whole of output.split('\n', 20_000)) {
    const line = plainTypes(whole.slice(0, 4000)).slice(0, 1000);
    const [, file, number, step] =
      /^([^:\s][^:]*):(\d+):\d+: ( {2}(?:recursively )?required|note: in expansion)/.exec(line) ?? [];
    const place = { file: ownPath(file ?? ''), line: Number(number) };
    const found = parseLine(line);
    // gcc tells a template's uses once, before all the errors in it, and a macro's after each.
    if (found) diagnostics.push(found.at && via.length > 0 ? { ...found, via: [...via] } : found);
    else if (step?.startsWith('note'))
      Object.assign(diagnostics.at(-1) ?? {}, { via: [...(diagnostics.at(-1)?.via ?? []), place] });
    else if (step) via.push(place);
    else if (/^[^:\s][^:]*: (In |At )/.test(line) && !/: In substitution/.test(line)) via = [];
    const last = diagnostics.at(-1);
    if (withDetails && last) addDetails(last, whole);
  }
  return diagnostics;
}

/** `line` is the diagnostic's own, or one of those that follow it. */
function addDetails(found: Diagnostic, line: string): void {
  const position = (path = '', row = '', column = '1') => ({ file: ownPath(path), line: +row, column: +column });
  const [, path, row, column = '1', severity] = COMPILER_LINE.exec(line) ?? [];
  found.details ??= { column: Number(column), notes: [], fixIts: [] };
  if (severity === 'note') found.details.notes.push(position(path, row, column));

  const [, file, startRow, startColumn, endRow, endColumn, escaped] = FIX_IT.exec(line) ?? [];
  const text = escaped?.replace(/\\(.)/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
  if (text === undefined) return;
  const [start, end] = [position(file, startRow, startColumn), position(file, endRow, endColumn)];
  found.details.fixIts.push({ start, end, text });
}

/** The names that a student wrote, in place of what the library makes of them. */
export function plainTypes(line: string): string {
  if (!line.includes('::')) return line;
  return line
    .replace(/ \[with .*\](?=')| \{aka '[^']*'\}|\[abi:\w+\]|__cxx11::/g, '')
    .replace(/std::basic_string<char(?:, std::char_traits<char>, std::allocator<char> )?>/g, 'std::string')
    .replace(/std::basic_(\w+stream)<char(?:, std::char_traits<char> )?>/g, 'std::$1')
    .replace(/, std::allocator<(?:[^<>]|<[^<>]*>)*> /g, '');
}

/**
 * Moves a fault inside the system's templates to the line among `files` that used them, and completes a path that a
 * compiler in a subfolder reported.
 */
export function placeAmong(found: Diagnostic, files: Files): Diagnostic {
  const paths = [...files.keys()];
  const complete = (at: Location): Location => {
    const end = `/${at.file.replace(/^(\.\.\/)+/, '')}`;
    const [only, other] = files.has(at.file) ? [] : paths.filter((path) => `/${path}`.endsWith(end));
    return only && !other ? { ...at, file: only } : at;
  };
  if (!found.at) return found;
  const places = [found.at, ...(found.via ?? [])].map(complete);
  const [at = found.at, ...via] = places.filter(({ file }) => files.has(file));
  const isFromLibrary = at !== places[0] && at !== found.at && found.at.file.includes('/c++/');
  return { ...found, at, via, cause: isFromLibrary ? { kind: 'inside-library' } : found.cause };
}

/** A header's fault is reported once for each file that includes it. */
export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const seen = new Set<string>();
  return diagnostics.filter((found) => {
    // One misuse of a template fails in many places inside it.
    const key = found.cause && found.at ? `${found.at.file}:${found.at.line}: ${found.severity}` : describe(found);
    return !seen.has(key) && seen.add(key);
  });
}

function parseLine(line: string): Diagnostic | undefined {
  // An echoed line of source starts with a space, and might say anything.
  if (/^\s|^\d+ \|/.test(line)) return undefined;
  const [, file = '', number, , severity, message = ''] = COMPILER_LINE.exec(line) ?? [];
  if (severity && !/note/i.test(severity)) {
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
    const files = new Set([...line.matchAll(/([\w.+-]+\.(?:[ch](?:pp|xx)?|cc|hh)):/g)].map((match) => match[1]));
    const firstDefinedIn = Number(/; (\d+)\.o:/.exec(line)?.[1] ?? 0);
    const where = files.size > 0 ? `, in ${[...files].sort().join(' and ')}` : '';
    return {
      severity: 'error',
      message: `multiple definition of '${duplicateName}'${where}`,
      duplicateName,
      firstDefinedIn,
    };
  }
  const linkerWarning = /\): warning: (.*)/.exec(line)?.[1];
  return linkerWarning ? { severity: 'warning', message: linkerWarning } : undefined;
}

export const isError = ({ severity }: Pick<Diagnostic, 'severity'>): boolean => severity === 'error';

/** One line, as the compiler would print it. */
export function describe({ at, severity, message, cause }: Diagnostic): string {
  return `${at ? `${at.file}:${at.line}: ` : ''}${severity}: ${shorten(message, 300) || cause?.kind}`;
}

/** `count` is how many there are, where these are only the first. */
export function describeAll(diagnostics: readonly Diagnostic[], count = diagnostics.length): string {
  const lines = Array.from({ length: count }, (_, index) => (diagnostics[index] ? describe(diagnostics[index]) : '…'));
  return excerpt(lines.join('\n'), MOST_SHOWN, 400);
}
