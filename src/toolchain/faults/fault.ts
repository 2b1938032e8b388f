import type { Files } from '../../core/files.js';
import { type Location, ownPath } from '../diagnostics.js';

/** A memory error or undefined behaviour, in plain words. */
export interface Fault {
  /** Continues "Your code ...". */
  what: string;
  /** In the student's own files. */
  at?: Location;
}

/** Tells of a fault even where the program has closed its standard error. */
export const FAULT_STATUS = 86;

export function describeFault({ what, at }: Fault): string {
  return at ? `At ${at.file}:${at.line} your code ${what}.` : `Your code ${what}.`;
}

/** The first place in a stack trace that the student wrote. valgrind gives names without their folders. */
export function firstOwnLocation(trace: string, own: Files<Buffer>): Location | undefined {
  for (const [, path = '', line] of trace.matchAll(/(?:^|[\s(])([^\s():]+\.[ch]):(\d+)/gm)) {
    const file = own.has(ownPath(path)) ? ownPath(path) : [...own.keys()].find((name) => name.endsWith(`/${path}`));
    if (file) return { file, line: Number(line) };
  }
  return undefined;
}

const where = (at: Location | undefined) => (at ? ` at ${at.file}:${at.line}` : '');

/** Both tools' findings are worded alike. */
export const WORDING = {
  nullPointer: 'used a NULL pointer',
  badPointer:
    'used a pointer that points at no valid memory: it may be uninitialised, or an index may be far out of range',
  stackOverflow: 'ran out of stack space, through recursion that never ends or a very large local array',
  doubleFree: 'freed the same memory twice',
  badFree: 'called free on a pointer that did not come from malloc',
  divisionByZero: 'divided by zero',
  overlap: 'copied between a source and a destination that overlap',
  leak: (bytes: string) => `allocated memory that is never freed (a leak of ${bytes} bytes)`,
  afterFree: (verb: string, freed?: Location) => `${verb} memory that was already freed${where(freed)}`,
  block: (allocated?: Location) => `the block allocated${where(allocated) || ' for it'}`,
  outside: (verb: string, isBefore: boolean, target: string, bytes?: string | number) =>
    `${verb} ${isBefore ? 'before the start' : 'past the end'} of ${target}${bytes ? `, which has ${bytes} bytes` : ''}`,
};
