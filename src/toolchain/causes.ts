/** Mistakes that the compiler's and the program's own messages hide. */
import { blankCommentsAndLiterals } from '../core/c-text.js';
import { type Files, isCFile, isCSource } from '../core/files.js';
import type { Location } from '../core/measurement.js';
import { lineAt } from '../core/text.js';
import { formatOf } from '../documents/format.js';
import { type Diagnostic, isError } from './diagnostics.js';
import { includersOf } from './includes.js';
import type { Project } from './project.js';

/** A main that leaves the exit status to chance. */
export interface ArbitraryStatus {
  kind: 'void-main' | 'main-without-return';
  at: Location;
}

export function arbitraryStatus({ own, program }: Pick<Project, 'own' | 'program'>): ArbitraryStatus | undefined {
  const isC90 = program.flags.some((flag) => /^-(ansi|std=(c|gnu)(89|90))$/.test(flag));
  for (const [path, content] of own) {
    if (!isCSource(path)) continue;
    const code = blankCommentsAndLiterals(String(content));
    const main = /\b(void\s+)?main\s*\([^;{]{0,200}\{/.exec(code);
    if (!main) continue;
    const at = { file: path, line: lineAt(code, main.index) };
    if (main[1]) return { kind: 'void-main', at };
    if (isC90 && !/\b(return\b[^;]*|exit\s*\([^;]*);\s*$/.test(bodyFrom(code, main.index + main[0].length)))
      return { kind: 'main-without-return', at };
  }
  return undefined;
}

function bodyFrom(code: string, start: number): string {
  let depth = 1;
  for (const { 0: brace, index } of code.slice(start).matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return code.slice(Math.max(start, start + index - 1000), start + index);
  }
  return '';
}

export function withCauses(diagnostics: readonly Diagnostic[], own: Files<Buffer>): Diagnostic[] {
  const notSources = notSourcesBehind(diagnostics.filter(isError), own);
  return notSources.length > 0 ? notSources : withSourcesIncluded(diagnostics, own);
}

/** What the compiler makes of a document or a program tells nothing, and nor do the errors that follow from it. */
function notSourcesBehind(errors: readonly Diagnostic[], own: Files<Buffer>): Diagnostic[] {
  const isBlamed = (file: string) =>
    errors.some(({ at, cause }) => at?.file === file || cause?.kind === 'compiler-out-of-time-or-memory');
  return [...own].flatMap(([file, content]) => {
    const format = isCFile(file) && isBlamed(file) && formatOf(content);
    return format ? { severity: 'error', message: '', cause: { kind: 'not-source', file, format } } : [];
  });
}

/** A name is defined twice where one source file includes another. */
function withSourcesIncluded(diagnostics: readonly Diagnostic[], own: Files<Buffer>): Diagnostic[] {
  const isTwice = (found: Diagnostic) => found.duplicateName !== undefined;
  if (!diagnostics.some(isTwice)) return [...diagnostics];
  const included = [...own.keys()].filter(isCSource).flatMap((path) => {
    const [includer] = includersOf(path, own);
    return includer ? [{ path, includer, words: new Set(String(own.get(path)).split(/\W+/)) }] : [];
  });
  return diagnostics.map((found) => {
    const name = /(\w+)(?:\[abi:\w+\])?(?:\(|$)/.exec(found.duplicateName ?? '')?.[1] ?? '';
    const source = isTwice(found) && included.find(({ words }) => words.has(name));
    return source ? { ...found, cause: { kind: 'source-included', file: source.path, by: source.includer } } : found;
  });
}
