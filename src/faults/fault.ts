import type { Files } from '../core/files.js';
import type { Block, FaultKind } from '../core/finding.js';
import { type Location, ownPath, quoteSource } from '../toolchain/diagnostics.js';

/** A memory error or undefined behaviour, in plain words. */
export interface Fault {
  /** Continues "Your code ...". Stored verdicts are found by it, so never reword it. */
  what: string;
  /** What the student reads instead. */
  plainly?: string;
  /** In the student's own files. */
  at?: Location;
  /** Other lines that take part. */
  also?: Location[];
  kind?: FaultKind;
  /** For staff: why the code may be right after all. */
  doubt?: string;
}

/** Tells of a fault even where the program has closed its standard error. */
export const FAULT_STATUS = 86;

/** In megabytes: room for what fits the usual 8, once an instrument has enlarged every frame. */
export const ROOMY_STACK = 128;

export const placeOf = ({ file, line }: Location): string => `${file}:${line}`;

/** The student's lines that take part, each once. */
export function quoteFault({ at, also = [] }: Fault, own: Files<Buffer>): Block[] {
  const places = new Map([at ?? [], also].flat().map((place) => [placeOf(place), place]));
  return [...places.values()].slice(0, 4).flatMap((place) => quoteSource(place, own));
}

export function describeFault({ what, at }: Fault): string {
  return at ? `At ${placeOf(at)} your code ${what}.` : `Your code ${what}.`;
}

export const explainFault = ({ what, plainly = what, at }: Fault): string => describeFault({ what: plainly, at });

/** The first place in a stack trace that the student wrote. valgrind gives names without their folders. */
export function firstOwnLocation(trace: string, own: Files<Buffer>): Location | undefined {
  for (const [, path = '', line] of trace.matchAll(/(?:^|[\s(])([^\s():]+\.\w{1,3}):(\d+)/gm)) {
    const file = own.has(ownPath(path)) ? ownPath(path) : [...own.keys()].find((name) => name.endsWith(`/${path}`));
    if (file) return { file, line: Number(line) };
  }
  return undefined;
}

const where = (at: Location | undefined) => (at ? ` at ${placeOf(at)}` : '');

/** Both tools' findings are worded alike. */
export const FAULTS = {
  nullPointer: { what: 'used a NULL pointer', kind: 'null-pointer' },
  badPointer: {
    what: 'used a pointer that points at no valid memory: it may be uninitialised, or an index may be far out of range',
  },
  stackOverflow: { what: 'ran out of stack space, through recursion that never ends or a very large local array' },
  doubleFree: { what: 'freed the same memory twice', kind: 'bad-free' },
  badFree: { what: 'called free on a pointer that did not come from malloc', kind: 'bad-free' },
  divisionByZero: { what: 'divided by zero', kind: 'division-by-zero' },
  overlap: { what: 'copied between a source and a destination that overlap' },
  mismatchedFree: {
    what: 'released memory in the wrong way: new goes with delete, new[] with delete[], and malloc with free',
    kind: 'bad-free',
  },
} satisfies Record<string, Fault>;

export const leak = (bytes: string): Fault => ({
  what: `allocated memory that is never freed (a leak of ${bytes} bytes)`,
  kind: 'leak',
});

export const afterFree = (verb: string, freed?: Location): Fault => ({
  what: `${verb} memory that was already freed${where(freed)}`,
  kind: 'use-after-free',
});

export const block = (allocated?: Location): string => `the block allocated${where(allocated) || ' for it'}`;

export const outside = (verb: string, isBefore: boolean, target: string, bytes?: string | number): Fault => ({
  what: `${verb} ${isBefore ? 'before the start' : 'past the end'} of ${target}${bytes ? `, which has ${bytes} bytes` : ''}`,
  kind: 'out-of-bounds',
});
