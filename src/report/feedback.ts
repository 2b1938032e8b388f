/** What a student reads, for each item and above them all. */

import { type Assignment, type Criterion, isForStaff, isVisible } from '../assignment/assignment.js';
import type { Override } from '../assignment/overrides.js';
import { type Block, judgmentIn, listing, prose } from '../core/finding.js';
import type { Notice } from '../core/notice.js';
import { percent, plural, timeSpan } from '../core/text.js';
import type { Cap } from '../policy/cap.js';
import { correctedFinding } from '../policy/corrections.js';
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
import { changesSinceLast } from './changes.js';
import { codeListing } from './code-listing.js';
import { commentsOn } from './comments.js';
import { feedbackOn } from './finding.js';
import { noteBlocks } from './notes.js';
import { noticeBlocks } from './notices.js';
import { regainedNotice } from './repair.js';
import { otherRepairs, startHere } from './start-here.js';
import { toldOnce } from './told-once.js';

const NOT_YET = 'This item has not been graded yet, so it has no points and your score is provisional.';
const OUR_FAULT = 'The grader could not reach a result that it can trust, so the item is listed for the course staff.';
/** Of which files were used. Any other notice is of a problem with the upload, which comes before any fault in it. */
const CHOICES: Notice['kind'][] = ['used-as', 'preferred', 'used-folder'];

export function itemFeedback(
  assignment: Assignment,
  grade: Grade,
  scored: ScoredItem,
  type: Criterion['type'],
): Block[] {
  const { item, finding, worth, override } = scored;
  const feedback = feedbackOn(assignment, item, finding, toldOnce(assignment, grade, scored));
  if (override) {
    const decision = `The course staff reviewed this item, and gave it ${percent(override.credit ?? 0)} credit.`;
    const corrected = isConfirmed(scored) ? undefined : correctedFinding(item, finding, override);
    const found = corrected ? feedbackOn(assignment, item, corrected) : isConfirmed(scored) ? feedback : [];
    const hint = item.hint && override.credit !== 1 ? [prose(`Hint: ${item.hint}`)] : [];
    const notes = override.credit === 1 ? [] : noteBlocks(assignment, finding);
    const written = override.feedback ? [prose(override.feedback)] : [];
    // Staff's words take the autograder's place, but for the criteria that they have left alone.
    const kept = override.feedback && !override.criteria ? [] : found;
    const regained = [regainedNotice(scored)].filter(Boolean).map(prose);
    return [prose(decision), ...written, ...(kept.length > 0 ? kept : notes), ...regained, ...hint];
  }
  if (finding.state === 'pending') {
    return feedback.length > 0 ? [...feedback, prose(NOT_YET)] : [prose(`${NOT_YET} ${OUR_FAULT}`)];
  }
  const stakes = {
    normal: '',
    bonus: `This is a bonus of up to ${plural(worth, 'point')}.`,
    penalty: `Missing this item costs up to ${plural(worth, 'point')}.`,
  };
  const isPreview = grade.record.model.provider === 'local' && judgmentIn(finding);
  const remarks = [
    regainedNotice(scored),
    item.hint && finding.state === 'graded' && finding.fraction < 1 ? `Hint: ${item.hint}` : '',
    stakes[type],
    isPreview ? 'Preview: a small local model gave this verdict, and it may well be wrong.' : '',
  ];
  return [...feedback, ...remarks.filter(Boolean).map(prose)];
}

export function overview(assignment: Assignment, grade: Grade): Block[] {
  const { model, notices } = grade.record;
  const items = scoredItems(grade);
  const hidden = items.filter(({ item }) => !isVisible(item));
  const subtotals = grade.criteria.flatMap(subtotal);
  const isPreview = model.provider === 'local' && items.some(({ finding }) => judgmentIn(finding));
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
  // Past such a cap, the grade is not about this upload.
  const onUpload = (blocks: Block[]) => (grade.cap?.scope === 'all' ? [] : blocks);
  const told = (areChoices: boolean) =>
    noticeBlocks(notices.filter(({ kind }) => CHOICES.includes(kind) === areChoices)).slice(0, 20);
  const isListed = assignment.feedback.listing && grade.cap?.scope !== 'all';
  return [
    ...(grade.cap ? [prose(capNotice(grade.cap))] : []),
    ...onUpload([...told(false), ...startHere(assignment, grade), ...changesSinceLast(grade), ...told(true)]),
    ...(subtotals.length > 0 ? [listing(assignment.title ?? 'Points', subtotals.join('\n'))] : []),
    ...onUpload(otherRepairs(assignment, grade)),
    ...(grade.summary ? feedbackOn(assignment, undefined, grade.summary) : []),
    ...remarks.flatMap((remark) => (remark ? prose(remark) : [])),
    ...codeListing(commentsOn(assignment, grade), isListed ? grade.record.sources : new Map()),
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
    visible.some((scored) => scored.override && !isForStaff(scored.item) && !isConfirmed(scored)) && 'overridden',
    visible.length < items.length && `leaving out ${plural(items.length - visible.length, 'item')}`,
  ];
  return [`${criterion.name}: ${[points, ...marks].filter(Boolean).join(', ')}`];
}

export function capNotice({ scope, max, window }: Cap): string {
  const used = scope === 'all' ? plural(max, 'graded submission') : `${plural(max, 'submission')} with full feedback`;
  return [
    `You have used your ${used}${window ? ` in ${plural(window.hours, 'hour')}` : ''}.`,
    scope === 'all'
      ? 'This one does not count, and you keep your last complete grade.'
      : 'This one was tested as usual. The items that a language model grades keep your earlier grade.',
    ...(window
      ? [`You can ${scope === 'all' ? 'submit' : 'get full feedback'} again in ${timeSpan(window.minutesLeft)}.`]
      : []),
  ].join(' ');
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
