/** What the textbook is searched for. All of it is known when indexing, so grading needs no model to search. */
import { type Assignment, type Item, isJudged, isMeasured, isWritten, itemsOf } from '../assignment/assignment.js';
import type { FaultKind } from '../core/finding.js';
import { withTextbookTerms } from './glossary.js';
import { readRestatements } from './restatements.js';

/** It fits any embedding model, however small its context. */
const MOST_CHARACTERS = 1000;
const FEWEST_WORDS = 6;

/** Every rubric speaks of these, and they draw a search to the book's examples about students. */
const FRAMING = /\bthe (student|program|code|submission)(['’]?s)?\b/gi;

export const FAULT_QUERIES: Record<FaultKind, string> = {
  uninitialised: 'An uninitialized local variable has no initial value, so initialize it before use.',
  leak: 'A memory leak: memory allocated with malloc must be released with free.',
  'out-of-bounds': 'Accessing an array element with an index that is out of bounds.',
  'null-pointer': 'Dereferencing a null pointer crashes.',
  'use-after-free': 'A dangling pointer: using memory after it has been freed.',
  'bad-free': 'Call free only once, and only on a pointer that malloc returned.',
  format: 'The conversions in a printf format string, such as %d and %s, must match the types of the arguments.',
  overflow: 'Overflow with signed integers: the result does not fit in an int.',
  'division-by-zero': 'Integer division by zero.',
  'missing-return': 'A function that is not void must return a value with a return statement.',
  undeclared: 'Declare a function with a prototype, or include its header, before calling it.',
};

export function queryOf(text: string): string {
  const subject = text.replace(FRAMING, '');
  const compact = (/\p{L}/u.test(subject) ? subject : text).replace(/\s+/g, ' ').trim();
  // Through bytes, so that half of a surrogate pair, which servers refuse, is replaced.
  return withTextbookTerms(Buffer.from(compact.slice(0, MOST_CHARACTERS)).toString());
}

/** None for an item that no model judges, that pins its passages, or whose prompt is the instructor's own. */
export function queryOfItem(item: Item): string | undefined {
  if (item.read || !isJudged(item)) return undefined;
  if (!isWritten(item)) {
    // Levels mostly say how much of it there is, which blurs a subject that `ask` has stated.
    const levels = item.ask.split(/\s+/).length < FEWEST_WORDS ? item.levels : [];
    return queryOf([item.ask, ...levels.flatMap(({ when }) => when ?? [])].join(' '));
  }
  if (item.prompt !== undefined) return undefined;
  return queryOf([item.question ?? '', ...item.criteria.map(({ ask }) => ask)].join(' '));
}

export const itemQueriesOf = (assignment: Assignment): string[] =>
  itemsOf(assignment).flatMap((item) => queryOfItem(item) || []);

/** By query, what is searched for in its place. */
export function restatedOf(assignment: Assignment, queries = itemQueriesOf(assignment)): Map<string, string> {
  const all = readRestatements(assignment);
  return new Map(queries.flatMap((query) => (all.has(query) ? [[query, queryOf(`${all.get(query)}`)]] : [])));
}

export function queriesOf(assignment: Assignment): string[] {
  const restated = restatedOf(assignment);
  const faults = itemsOf(assignment).some(isMeasured) ? Object.values(FAULT_QUERIES) : [];
  return [...new Set([...itemQueriesOf(assignment).map((query) => restated.get(query) ?? query), ...faults])];
}

export const pinsOf = (assignment: Assignment): string[] => [
  ...new Set(itemsOf(assignment).flatMap(({ read }) => read ?? [])),
];

/** Otherwise the index only adds citations to faults, and nothing should fail for the lack of it. */
export const needsTextbook = (assignment: Assignment): boolean =>
  assignment.textbook !== undefined && itemsOf(assignment).some((item) => isJudged(item) || item.read?.length);
