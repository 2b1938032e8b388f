/** Holds a student's report against the solution's, which says what a whole one holds. */
import type { ScriptTest } from '../../assignment/kinds/script.js';
import { groupBy } from '../../core/group.js';
import type { ReportedTest } from './report.js';

const identityOf = ({ name, number }: ScriptTest) => name || (number ?? '');

/** One result for each test that ran on the solution, and then the student's further failures and points. */
export function heldAgainst(expected: readonly ScriptTest[], reported: readonly ReportedTest[]): ReportedTest[] {
  const left = new Set(reported);
  function taker(keyOf: (test: ScriptTest) => string | number) {
    const waiting = groupBy(left, keyOf);
    return (wanted: ScriptTest) => {
      const found = waiting.get(keyOf(wanted))?.shift();
      if (found) left.delete(found);
      return found;
    };
  }
  const namesakes = expected.map(taker(identityOf));
  // A name may hold a time or a value, or change when the test fails. Such tests are paired in their order.
  const takeNext = taker(({ weight, isSkipped }) => (isSkipped ? 'skipped' : weight));
  const results = expected.flatMap((wanted, index) => {
    const found = namesakes[index] ?? takeNext(wanted);
    return wanted.isSkipped ? [] : resultOf(wanted, found);
  });
  // Passes that the solution's run did not have would let a program print its way to full marks.
  return [...results, ...[...left].filter(({ isSkipped, credit, points }) => !isSkipped && (credit < 1 || points))];
}

function resultOf(wanted: ScriptTest, found: ReportedTest | undefined): ReportedTest {
  if (!found) return { ...wanted, credit: 0, absence: 'reported-for-solution' };
  return {
    ...found,
    name: found.name || wanted.name,
    weight: wanted.weight,
    isHidden: found.isHidden || wanted.isHidden,
    ...(found.isSkipped && { credit: 0, absence: 'skipped' }),
  };
}
