/** When two programs make the same mistake. No points depend on it. */
import type { Assignment } from '../assignment/assignment.js';
import { type Mistake, mistakesOn } from '../assignment/mistakes.js';
import type { Finding, Outcome } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { failedCases } from '../core/measurement.js';

/**
 * The same for two programs that pass the same cases of an item, and do the same on each of the others. Nothing, where
 * programs with quite different mistakes would share it.
 */
export function behaviourOf(finding: Outcome): string | undefined {
  if (finding.state !== 'graded' || !finding.measured) return undefined;
  const { cases } = finding.measured;
  const failed = failedCases(finding.measured);
  const passesSome = failed.length < cases.length;
  const tells = failed.some(
    ({ behaviour }) => behaviour?.shows === 'values' || (behaviour?.shows === 'place' && passesSome),
  );
  // As with a prompt and nothing after it, which says no more than an empty output.
  const ignoresInput =
    !passesSome && cases.length > 1 && new Set(failed.map((each) => each.behaviour?.digest)).size === 1;
  return tells && !ignoresInput
    ? hashOf(cases.map(({ credit, behaviour }) => [credit, behaviour?.digest])).slice(0, 24)
    : undefined;
}

export function mistakesIn(assignment: Assignment, finding: Finding): Mistake[] {
  const known = mistakesOn(assignment, finding);
  const behaviour = known.length > 0 && behaviourOf(finding);
  return behaviour ? known.filter((mistake) => mistake.behaviour === behaviour) : [];
}
