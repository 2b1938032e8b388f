/** What a student reads, for each item and above them all. */

import { type Assignment, type Criterion, isVisible } from '../assignment/assignment.js';
import type { Override } from '../assignment/overrides.js';
import { type Block, listing, prose } from '../core/finding.js';
import { percent, plural, timeSpan } from '../core/text.js';
import type { Grade } from '../policy/finalize.js';
import type { Lateness } from '../policy/lateness.js';
import {
  isConfirmed,
  type ScoredCriterion,
  type ScoredItem,
  scoredItems,
  stateOf,
  toCents,
  total,
} from '../policy/score.js';
import { regainedNotice, repairNotice } from './repair.js';

type Model = { provider: string };

const NOT_YET = 'This item has not been graded yet, so it has no points and your score is provisional.';
const OUR_FAULT = 'The cause is on our side, not in your work, and the item is listed for the course staff.';

export function itemFeedback(scored: ScoredItem, type: Criterion['type'], model: Model): Block[] {
  const { item, finding, worth, override } = scored;
  if (override) {
    const decision = `The course staff reviewed this item, and gave it ${percent(override.credit ?? 0)} credit.`;
    const found = isConfirmed(scored) ? finding.feedback : [];
    const hint = item.hint && override.credit !== 1 ? [prose(`Hint: ${item.hint}`)] : [];
    return [prose(decision), ...(override.feedback ? [prose(override.feedback)] : found), ...hint];
  }
  if (finding.state === 'pending') {
    return finding.feedback.length > 0 ? [...finding.feedback, prose(NOT_YET)] : [prose(`${NOT_YET} ${OUR_FAULT}`)];
  }
  const stakes = {
    normal: '',
    bonus: `This is a bonus of up to ${plural(worth, 'point')}.`,
    penalty: `Missing this item costs up to ${plural(worth, 'point')}.`,
  };
  const isPreview = model.provider === 'local' && finding.state === 'graded' && finding.judgment;
  const remarks = [
    regainedNotice(scored),
    item.hint && finding.state === 'graded' && finding.fraction < 1 ? `Hint: ${item.hint}` : '',
    stakes[type],
    isPreview ? 'Preview: a small local model gave this verdict, and it may well be wrong.' : '',
  ];
  return [...finding.feedback, ...remarks.filter(Boolean).map(prose)];
}

export function overview(assignment: Assignment, grade: Grade): Block[] {
  const { model, notes } = grade.record;
  const items = scoredItems(grade);
  const visible = items.filter(({ item }) => isVisible(item));
  const hidden = items.filter(({ item }) => !isVisible(item));
  const subtotals = grade.criteria.flatMap(subtotal);
  const isPreview =
    model.provider === 'local' && items.some(({ finding }) => finding.state === 'graded' && finding.judgment);
  const remarks = [
    grade.lateness && lateNotice(grade.lateness),
    ...grade.adjustments.map(adjustmentNotice),
    items.some((scored) => stateOf(scored) === 'pending') &&
      'Your score is provisional and may change: some items have not been graded yet.',
    hidden.length > 0 &&
      `Some items are hidden at first, and count toward your total too. The subtotals leave out ${plural(hidden.length, 'item')}, worth ${plural(toCents(hidden.reduce((sum, { worth }) => sum + worth, 0)), 'point')}.`,
    isPreview &&
      'This is a preview: a small local model judged the work, and its verdicts are not fit for a real grade.',
    assignment.feedback.notice,
  ];
  return [
    ...(grade.cap ? [prose(grade.cap.notice)] : []),
    // The notes are about this upload's files.
    ...(grade.cap?.scope === 'all' ? [] : notes.slice(0, 20).map(prose)),
    ...(subtotals.length > 0 ? [listing(assignment.title ?? 'Points', subtotals.join('\n'))] : []),
    ...(grade.cap?.scope === 'all' ? [] : repairNotice(grade.repairs, assignment.repair?.show ?? 'none', visible)),
    ...(grade.summary?.feedback ?? []),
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
  const marks = [
    visible.some((scored) => stateOf(scored) === 'pending') && 'provisional',
    visible.some((scored) => scored.override && !isConfirmed(scored)) && 'overridden',
    visible.length < items.length && `leaving out ${plural(items.length - visible.length, 'item')}`,
  ];
  return [`${criterion.name}: ${[points, ...marks].filter(Boolean).join(', ')}`];
}

export function lateNotice({ days, minutes, share, waived }: Lateness): string {
  const counting = minutes
    ? ` It came ${timeSpan(minutes)} after it was due. Each 24 hours, or part of 24 hours, counts as one day.`
    : '';
  const outcome =
    waived === undefined
      ? `so ${percent(share)} of its score is taken off the total`
      : 'and the course staff have waived the penalty';
  return `This submission is ${plural(days, 'day')} late, ${outcome}.${counting}`;
}

export function adjustmentNotice({ adjust = 0, feedback = '' }: Pick<Override, 'adjust' | 'feedback'>): string {
  const change = adjust < 0 ? `took ${plural(-adjust, 'point')} off` : `added ${plural(adjust, 'point')} to`;
  return `The course staff ${change} your total. ${feedback}`.trim();
}
