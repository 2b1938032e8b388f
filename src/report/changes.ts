/** Which visible cases now pass, and which have broken, since the student's last submission. */
import { type Block, listing, prose } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import type { MeasuredCase } from '../core/measurement.js';
import type { Outcomes } from '../core/record.js';
import type { Grade } from '../policy/finalize.js';
import { readItems } from './distinct-faults.js';
import { nameCases } from './measured/cases.js';

const labelOf = ({ item, name }: MeasuredCase) => (item ? `${item}/${name}` : name);

/** A case with no name of its own cannot be followed from one submission to the next. */
function measuredItems(grade: Grade) {
  return readItems(grade).flatMap((scored) => {
    const { measured, fraction } = scored.finding;
    if (!measured) return [];
    const cases = measured.headline.kind === 'cases-run' ? measured.cases.filter(({ name }) => name) : [];
    const named = [...groupBy(cases, labelOf)];
    const labelsThat = (pass: boolean) =>
      named.flatMap(([label, same]) => (same.every(({ credit }) => credit === 1) === pass ? label : []));
    const outcome = { id: scored.item.id, credit: fraction, passed: labelsThat(true), failed: labelsThat(false) };
    return { scored, measured, cases: new Map(cases.map((each) => [labelOf(each), each])), outcome };
  });
}

/** For the next submission to compare with. One that was past the cap hands on what it was given. */
export function outcomesOf(grade: Grade): Outcomes | undefined {
  if (grade.cap?.scope === 'all') return grade.history.previous;
  const items = measuredItems(grade).map(({ outcome }) => outcome);
  return items.length > 0 ? { version: 1, items } : undefined;
}

export function changesSinceLast(grade: Grade): Block[] {
  const compared = measuredItems(grade).flatMap((now) => {
    const before = grade.history.previous?.items.find(({ id }) => id === now.outcome.id);
    return before ? { ...now, before } : [];
  });
  const [gained, lost] = [[] as string[], [] as string[]];
  for (const { scored, measured, cases, outcome, before } of compared) {
    const title = `${scored.number} ${scored.item.title}`;
    const named = (labels: readonly string[]) =>
      `${title}: ${nameCases(
        labels.flatMap((label) => cases.get(label) ?? []),
        measured,
        scored.item,
      )}`;
    // Code that does not compile has no cases, and fails them all.
    const failedAll = ({ credit, passed, failed }: typeof outcome) =>
      credit === 0 && passed.length + failed.length === 0;
    const [passedBefore, failedBefore] = [new Set(before.passed), new Set(before.failed)];
    const nowPass = outcome.passed.filter((label) => failedBefore.has(label) || failedAll(before));
    const nowFail = outcome.failed.filter((label) => passedBefore.has(label));
    if (nowPass.length > 0) gained.push(named(nowPass));
    else if (cases.size === 0 && outcome.credit === 1 && before.credit < 1) gained.push(title);
    if (nowFail.length > 0) lost.push(named(nowFail));
    else if (cases.size === 0 && before.credit === 1 && outcome.credit < 1) lost.push(title);
    else if (failedAll(outcome) && passedBefore.size > 0) lost.push(title);
  }
  if (gained.length + lost.length === 0) {
    const isShort = compared.some(({ outcome }) => outcome.credit < 1);
    return isShort ? [prose('The same tests pass and fail as in your last submission.')] : [];
  }
  return [
    ...(gained.length > 0 ? [listing('Since your last submission, these now pass', gained.join('\n'))] : []),
    ...(lost.length > 0 ? [listing('These passed in your last submission, and now fail', lost.join('\n'))] : []),
  ];
}
