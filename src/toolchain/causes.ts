/** Mistakes that the compiler's and the program's own messages hide. */
import { blankCommentsAndLiterals } from '../core/c-text.js';
import { type Files, isCSource } from '../core/files.js';
import { lineAt } from '../core/text.js';
import type { Diagnostic } from './diagnostics.js';
import { includersOf } from './includes.js';
import type { Project } from './project.js';

/** Why a program's exit status may be arbitrary, as a sentence for the student. */
export function voidMain({ own, program }: Pick<Project, 'own' | 'program'>): string | undefined {
  const isC90 = program.flags.some((flag) => /^-(ansi|std=(c|gnu)(89|90))$/.test(flag));
  for (const [path, content] of own) {
    if (!isCSource(path)) continue;
    const code = blankCommentsAndLiterals(String(content));
    const main = /\b(void\s+)?main\s*\([^;{]{0,200}\{/.exec(code);
    if (!main) continue;
    const place = `${path}:${lineAt(code, main.index)}`;
    if (main[1])
      return `${place} says "void main", so the exit status can be any number. Write "int main", and end it with "return 0;".`;
    if (isC90 && !/\b(return\b[^;]*|exit\s*\([^;]*);\s*$/.test(bodyFrom(code, main.index + main[0].length)))
      return `main (${place}) ends without a return, so the exit status can be any number. End it with "return 0;".`;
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

/** A name is defined twice where one source file includes another. */
export function withCauses(diagnostics: readonly Diagnostic[], own: Files<Buffer>): Diagnostic[] {
  const isTwice = (found: Diagnostic) => found.duplicateName !== undefined;
  if (!diagnostics.some(isTwice)) return [...diagnostics];
  const included = [...own.keys()].filter(isCSource).flatMap((path) => {
    const [includer] = includersOf(path, own);
    return includer ? [{ path, includer, words: new Set(String(own.get(path)).split(/\W+/)) }] : [];
  });
  return diagnostics.map((found) => {
    const name = /(\w+)(?:\[abi:\w+\])?(?:\(|$)/.exec(found.duplicateName ?? '')?.[1] ?? '';
    const cause = isTwice(found) && included.find(({ words }) => words.has(name));
    if (!cause) return found;
    const { path, includer } = cause;
    const advice = `${includer} has #include "${path}", so ${path} is compiled twice: once by itself, and once as part of ${includer}. Declare its functions in a header, and include that instead.`;
    return { ...found, advice };
  });
}
