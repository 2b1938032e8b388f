/** A finding in words. */
import { type Assignment, type Item, isJudged, isWritten } from '../assignment/assignment.js';
import { type Block, type Finding, type Graded, type Judgment, listing, prose } from '../core/finding.js';
import { excerpt, listOf } from '../core/text.js';
import { quoted } from '../textbook/passage.js';
import { type Additions, measuredFeedback } from './measured/index.js';
import { noteBlocks } from './notes.js';
import { describeUnread, noticeBlocks } from './notices.js';

/** Without its item, as where the rubric has lost it, a verdict cannot be worded. */
export function feedbackOn(
  assignment: Assignment,
  item: Item | undefined,
  finding: Finding,
  additions?: Additions,
): Block[] {
  const blocks = onOutcome(assignment, item, finding, additions);
  return blocks.length > 0 ? [...onTaken(finding), ...blocks] : [];
}

/** It lets the student see a misreading while there is time to submit again. */
function onTaken({ taken, notices = [] }: Finding): Block[] {
  if (!taken?.firstWords || notices.some(({ kind }) => kind === 'blank-answer' || kind === 'unread-answer')) return [];
  const unread = taken.unread.length > 0 ? ` The autograder could not read ${describeUnread(taken.unread)}.` : '';
  return [prose(`We read your answer as: "${taken.firstWords}"${unread}`)];
}

function onOutcome(assignment: Assignment, item: Item | undefined, finding: Finding, additions?: Additions): Block[] {
  const { notices = [] } = finding;
  const told = noticeBlocks(notices);
  if (notices.length > 1) return [prose(told.map(({ text }) => text).join(' '))];
  if (finding.state !== 'graded' || notices.length > 0) return told;
  const { judgment, reading = [] } = finding;
  if (!judgment)
    return [
      ...measuredFeedback(finding, item, additions).toSpliced(1, 0, ...noteBlocks(assignment, finding)),
      ...readingOn(reading),
    ];
  if (!item || !isJudged(item)) return judgment.advice ? [prose(judgment.advice)] : [];
  const wantsAdvice = item.feedback && assignment.feedback.advice;
  return isWritten(item) ? onAnswer(finding, judgment, wantsAdvice) : onCode(item, finding, judgment, wantsAdvice);
}

const readingOn = (citations: readonly string[]): Block[] =>
  citations.length > 0 ? [prose(`In the textbook: ${quoted(citations)}.`)] : [];

const citedIn = ({ passages }: Judgment) => readingOn(passages.map(({ citation }) => citation));

function onCode(item: Item<'judge'>, finding: Graded, judgment: Judgment, wantsAdvice: boolean): Block[] {
  const when = item.levels.find(({ name }) => name === judgment.verdict)?.when;
  const verdict = [`What we looked for: ${item.ask}`, `Verdict: ${judgment.verdict}.${when ? ` ${when}` : ''}`].map(
    prose,
  );
  const lines = (finding.quoted ?? []).map(({ file, lines }) =>
    listing(file, excerpt(lines.map(([number, text]) => `${String(number).padStart(4)} | ${text}`).join('\n'))),
  );
  if (!wantsAdvice) return verdict;
  return [...verdict, ...(judgment.advice ? [prose(judgment.advice)] : []), ...lines, ...citedIn(judgment)];
}

/** Empty for an answer that is fully right. */
export function adviceOnAnswer({ answer, advice }: Judgment): string {
  if (!answer || (answer.pass && answer.score === 1)) return '';
  const failed = answer.criteria.flatMap(({ name, pass }) => (pass ? [] : `"${name}"`));
  return (
    advice ||
    (failed.length > 0
      ? `Your answer is missing something, or has a mistake, in the part${failed.length > 1 ? 's' : ''} that the rubric calls ${listOf(failed)}.`
      : 'Your answer is not fully correct.')
  );
}

/** The criteria's descriptions are never shown, since they often hold the answer. */
function onAnswer({ fraction }: Graded, judgment: Judgment, wantsAdvice: boolean): Block[] {
  const headline =
    fraction === 1
      ? 'Your answer is right.'
      : `Your answer earns ${fraction > 0 ? 'partial credit' : 'no credit yet'}.`;
  const results = (judgment.answer?.criteria ?? []).map(
    ({ name, pass, verdict, message }) =>
      `${pass ? '✓' : '✗'} ${name}${verdict ? ` (${verdict})` : ''}${wantsAdvice && message ? `: ${message}` : ''}`,
  );
  const advice = wantsAdvice && adviceOnAnswer(judgment);
  return [...[headline, ...results].map(prose), ...(advice ? [prose(advice), ...citedIn(judgment)] : [])];
}
