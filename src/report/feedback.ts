/** What a student reads, for each item and above them all. */

import { type Assignment, type Criterion, isVisible } from '../assignment/assignment.js';
import { type Block, listing, prose } from '../core/finding.js';
import type { ModelChoice } from '../core/providers.js';
import { plural } from '../core/text.js';
import type { Grading } from '../pipeline/grading.js';
import {
  type Grade,
  type Lateness,
  type ScoredCriterion,
  type ScoredItem,
  scoredItems,
  stateOf,
  total,
} from '../policy/score.js';

type Model = Pick<ModelChoice, 'provider'>;

const NOT_YET = 'This item has not been graded yet, so it has no points and your score is provisional.';
const OUR_FAULT = 'The cause is on our side, not in your work, and the item is listed for the course staff.';

export function itemFeedback(
  { item, finding, worth, ruling }: ScoredItem,
  type: Criterion['type'],
  model: Model,
): Block[] {
  if (ruling) {
    const decision = `The course staff reviewed this item, and gave it ${Math.round(ruling.credit * 1000) / 10}% credit.`;
    return finding.state === 'pending'
      ? [prose(decision)]
      : [prose(`${decision} This is what the autograder had found:`), ...finding.feedback];
  }
  if (finding.state === 'pending') {
    return finding.feedback.length > 0 ? [...finding.feedback, prose(NOT_YET)] : [prose(`${NOT_YET} ${OUR_FAULT}`)];
  }
  const stakes = {
    normal: '',
    bonus: `This is a bonus of up to ${worth}.`,
    penalty: `Missing this item costs up to ${worth}.`,
  };
  const isPreview = model.provider === 'local' && finding.state === 'graded' && finding.judgment;
  const remarks = [
    item.hint && finding.state === 'graded' && finding.fraction < 1 ? `Hint: ${item.hint}` : '',
    stakes[type],
    isPreview ? 'Preview: a small local model gave this verdict, and it may well be wrong.' : '',
  ];
  return [...finding.feedback, ...remarks.filter(Boolean).map(prose)];
}

export function overview(assignment: Assignment, grading: Grading, grade: Grade, model: Model): Block[] {
  const items = scoredItems(grade);
  const subtotals = grade.criteria.flatMap(subtotal);
  const isPreview =
    model.provider === 'local' && items.some(({ finding }) => finding.state === 'graded' && finding.judgment);
  const remarks = [
    grade.lateness && lateNotice(grade.lateness),
    items.some((scored) => stateOf(scored) === 'pending') &&
      'Your score is provisional: some items are pending, and have no points yet.',
    items.some(({ item }) => !isVisible(item)) &&
      'Some items are hidden for now. They count toward your grade, and are not in these subtotals.',
    isPreview &&
      'This is a preview: a small local model judged the work, and its verdicts are not fit for a real grade.',
    assignment.feedback.notice,
  ];
  return [
    ...grading.notes.slice(0, 20).map(prose),
    ...(subtotals.length > 0 ? [listing(assignment.title ?? 'Points', subtotals.join('\n'))] : []),
    // The comment was written to agree with the findings, not with staff's later word.
    ...((!items.some(({ item, ruling }) => ruling && isVisible(item)) && grading.summary?.feedback) || []),
    ...remarks.flatMap((remark) => (remark ? prose(remark) : [])),
  ];
}

function subtotal({ criterion, items }: ScoredCriterion): string[] {
  const visible = items.filter(({ item }) => isVisible(item));
  if (visible.length === 0) return [];
  const { score, max } = total(visible);
  const points = { normal: `${score} / ${max}`, bonus: `+${score} (bonus)`, penalty: `${score} (penalty)` }[
    criterion.type
  ];
  return [
    `${criterion.name}: ${points}${visible.some((scored) => stateOf(scored) === 'pending') ? ', provisional' : ''}`,
  ];
}

export function lateNotice({ days, share, waived }: Lateness): string {
  const outcome =
    waived === undefined
      ? `so ${Math.round(share * 1000) / 10}% of its score is taken off the total`
      : 'and the course staff have waived the penalty';
  return `This submission is ${plural(days, 'day')} late, ${outcome}.`;
}
