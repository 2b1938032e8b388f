import type { Fault } from '../../checks/kinds.js';
import type { Shown } from '../../checks/shown.js';
import type { Block } from '../../core/finding.js';

/** An entry for each kind: its words, or a function that makes them. */
export type Words<Typed extends { kind: string }, Result, Context = void> = {
  [Kind in Typed['kind']]: Result | ((found: Typed & { kind: Kind }, context: Context) => Result);
};

/** Nothing, for a kind that only a later release knows. */
export function wordsFor<Typed extends { kind: string }, Result, Context>(
  table: Words<Typed, Result, Context>,
  found: { kind: string },
  context: Context,
): Result | undefined {
  const entry: unknown = Object.hasOwn(table, found.kind) ? table[found.kind as Typed['kind']] : undefined;
  return typeof entry === 'function' ? entry(found, context) : (entry as Result | undefined);
}

/** All that stands beside a fault. */
export interface Beside extends Shown {
  cause?: Fault;
  /** The student's lines, by place. */
  source: Record<string, string>;
  /** What the debugger saw, with the line that it was on. */
  traced?: Block[];
  /** The cause, in a TA's words. It takes the place of the usual causes, and is empty where it is told elsewhere. */
  why?: string;
}

/** A fault in a sentence or two, and then in full. */
export type Told = [brief: string, ...details: Block[]];

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');
