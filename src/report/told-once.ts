/** Each fault is explained in one place, and wherever else it shows, the student is pointed there. */
import { type Assignment, type Item, isVisible } from '../assignment/assignment.js';
import { placeOf } from '../core/measurement.js';
import type { Grade } from '../policy/finalize.js';
import type { ScoredItem } from '../policy/score.js';
import {
  type DistinctFault,
  distinctFaults,
  isFromCompiler,
  type Occurrence,
  selfContained,
} from './distinct-faults.js';
import { nameCases } from './measured/cases.js';
import type { Additions } from './measured/index.js';
import { START_HERE, startOf } from './start-here.js';

/** Nothing, for a fault that takes no longer to tell than to point to, such as a broken rule. */
function pointerTo({ example }: DistinctFault, isStart: boolean, from: Item): string | undefined {
  const { fault, at, failed, measured, scored } = example;
  if (!isFromCompiler(fault) && !(at && failed?.shown)) return undefined;
  const place = failed && scored.item === from ? nameCases([failed], measured, from) : `item ${scored.number}`;
  return `See ${isStart ? `"${START_HERE}" at the top` : place}${at ? `, about ${placeOf(at)}` : ''}.`;
}

/** A hidden item stands alone. */
export function toldOnce(assignment: Assignment, grade: Grade, { item, finding }: ScoredItem): Additions | undefined {
  if (finding.state !== 'graded') return undefined;
  const inItself = selfContained(assignment, grade.record, item, finding);
  // Past such a cap there is no "Start here" to point to.
  if (!isVisible(item) || grade.cap?.scope === 'all') return inItself;

  const start = startOf(assignment, grade)?.fault;
  const additions = new Map<Occurrence['subject'], ReturnType<Additions>>();
  const causesTold = new Set([start?.example.why]);
  for (const fault of distinctFaults(assignment, grade)) {
    const pointer = pointerTo(fault, fault === start, item);
    for (const { subject, why, points, failed } of fault.occurrences) {
      const isExample = fault !== start && subject === fault.example.subject;
      // An item that lists the compiler's messages explains only its first.
      if (pointer && !isExample && (failed || points > 0 || fault === start)) additions.set(subject, { pointer });
      else if (why && causesTold.has(why)) additions.set(subject, { ...inItself(subject), why: '' });
      else if (failed?.shown) causesTold.add(why);
    }
  }
  return (subject) => additions.get(subject) ?? inItself(subject);
}
