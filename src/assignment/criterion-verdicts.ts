/** Verdicts on a written answer's criteria, as staff write them in an override or an example. */
import * as z from 'zod';
import type { CriterionResult } from '../core/finding.js';
import { listOf } from '../core/text.js';
import { type Level, text } from './fields.js';
import { suggest } from './problems.js';

/** By the criterion's name. */
export const Verdicts = z.record(text, z.union([text, z.number().transform(String)]));
export type Verdicts = z.infer<typeof Verdicts>;

type Graded = { name: string; levels?: Level[] };

const RIGHT_OR_WRONG: Level[] = [
  { name: 'right', credit: 1 },
  { name: 'wrong', credit: 0 },
];

export const levelsOn = ({ levels = RIGHT_OR_WRONG }: Graded): Level[] => levels;

export const verdictOn = ({ verdict, pass }: CriterionResult): string => verdict ?? (pass ? 'right' : 'wrong');

export const verdictsIn = (results: readonly CriterionResult[]): Verdicts =>
  Object.fromEntries(results.map((result) => [result.name, verdictOn(result)]));

/** What is wrong with them, if anything. */
export function problemWith(verdicts: Verdicts, criteria: readonly Graded[]): string | undefined {
  if (criteria.length === 0) return 'only a written answer with a "rubric" has criteria.';
  if (Object.keys(verdicts).length === 0) return '"criteria" must name at least one.';
  const quoted = (some: readonly { name: string }[]) => listOf(some.map(({ name }) => `"${name}"`));
  for (const [name, verdict] of Object.entries(verdicts)) {
    const criterion = criteria.find((each) => each.name === name);
    if (!criterion) {
      const names = criteria.map((each) => each.name);
      return `the item has no criterion "${name}".${suggest(name, names) || ` It has ${quoted(criteria)}.`}`;
    }
    if (!levelsOn(criterion).some((level) => level.name === verdict))
      return `"${verdict}" is no verdict on "${name}". Its verdicts are ${quoted(levelsOn(criterion))}.`;
  }
  return undefined;
}
