/** The one step from a record to a grade. It is pure, and every command calls it, so that they cannot disagree. */
import {
  type Assignment,
  hasCases,
  type Item,
  isForStaff,
  isJudged,
  isVisible,
  itemsOf,
  programsOf,
} from '../assignment/assignment.js';
import type { Override } from '../assignment/overrides.js';
import type { Finding } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import { type Flag, type History, isSameWork, type Origin, type SubmissionRecord, workOf } from '../core/record.js';
import type { Repair } from '../core/repair.js';
import { attemptsBefore, type Cap, capOn, submittedAt } from './cap.js';
import { commentsIn, type StaffComment } from './comments.js';
import { withCredit } from './corrections.js';
import { findingsOf, isUpToDate } from './findings.js';
import { type Lateness, latenessOf } from './lateness.js';
import { overridesFor, TOTAL } from './overrides.js';
import { regained, repairOf } from './repair.js';
import { requiredBy, unmetRequirement } from './requires.js';
import { creditOf, type Decided, isConfirmed, isFailure, type Scores, score, scoredItems, toCents } from './score.js';

export interface Grade extends Scores {
  record: SubmissionRecord;
  history: History;
  lateness?: Lateness;
  adjustments: Override[];
  /** In order of file and line. */
  comments: StaffComment[];
  /** Where the submission is past the cap. */
  cap?: Cap;
  /** The closing comment, where it still agrees with the items. */
  summary?: Finding;
  /** The record's searches that answer to today's rubric. */
  repairs: Repair[];
  /** Every reason for staff to look. */
  review: Flag[];
  /** For the student's next submission: the attempts that count, and whose grade this is, if it can be kept. */
  attempts: number[];
  origin?: Origin;
}

export function finalize(assignment: Assignment, record: SubmissionRecord, history: History): Grade {
  const cap = capOn(assignment, record, history);
  const { holding, lapsed, conflicts } = overridesFor(assignment, history, record);
  const hashes = { rubric: '', submission: cap?.kept.work, work: cap?.kept.work };
  // Staff's word on the submission whose grade is kept comes with that grade.
  const inherited = cap ? overridesFor(assignment, cap.kept, { hashes, partialHashes: [] }).holding : [];
  const decide = decisions(assignment, record, cap);
  const waiting: Flag[] = [];
  const scores = score(assignment.criteria, (item) => {
    const decided = decide(item);
    const overrides = [...holding, ...(decided.kept ? inherited : [])];
    const written = overrides.find((override) => override.item === item.id);
    const override = written && withCredit(item, decided.finding, written);
    if (written && !override) waiting.push({ id: item.id, reason: decided.kept ? KEPT_WHOLE : LACKS_VERDICTS });
    return { ...decided, override };
  });
  const items = scoredItems(scores);

  const onTotal = [...new Set([...holding, ...(cap?.scope === 'all' ? inherited : [])])];
  const earned: Origin = cap?.scope === 'all' ? cap.kept : history;
  const waiver = onTotal.find(({ waive_late }) => waive_late)?.note;
  const lateness = latenessOf(assignment.policy, { ...earned, due: history.due }, waiver);
  const adjustments = onTotal.filter(({ adjust }) => adjust !== undefined);
  const afterLateness = toCents(scores.score * (1 - (lateness?.share ?? 0)));

  const isComplete = !items.some(isFailure);
  const wasAsked = record.exchanges.some(({ reused }) => !reused);
  const counts = !cap && isComplete && (assignment.policy.submissions?.applies_to === 'all' || wasAsked);
  const submitted = submittedAt(history, record);
  const { items: _, ...origin } = cap?.kept ?? { items: [], name: history.name, work: workOf(record), submitted };

  const agreesWithSummary = items
    .filter(({ item }) => isVisible(item) && !isForStaff(item))
    .every(({ item, finding, override, kept, regained }) => {
      const found = record.findings.get(item.id);
      const stands = !override || (isConfirmed({ finding, override, regained }) && !override.feedback);
      return stands && !kept && finding.state === (found?.state ?? 'skipped');
    });
  const settled = new Set(items.flatMap(({ item, override }) => (override ? item.id : [])));
  const { comments, flags: misplaced } = commentsIn(holding, record);
  return {
    ...scores,
    score: Math.max(0, toCents(adjustments.reduce((sum, { adjust = 0 }) => sum + adjust, afterLateness))),
    record,
    history,
    lateness,
    adjustments,
    comments,
    cap,
    summary: agreesWithSummary ? record.summary : undefined,
    repairs: programsOf(assignment).flatMap((program) => repairOf(assignment, record, program) ?? []),
    review: [
      ...items.flatMap(({ finding: { id, review } }) => (review ? { id, reason: review } : [])),
      ...items.flatMap(({ item: { id }, regained }) => (regained?.pending ? { id, reason: regained.pending } : [])),
      ...record.flags,
      ...lapsed,
    ]
      .filter(({ id }) => !settled.has(id))
      .concat(conflicts, waiting, misplaced, outsized(adjustments, scores)),
    attempts: [...attemptsBefore(assignment, history, submitted), ...(counts ? [submitted] : [])],
    origin: cap || isComplete ? origin : undefined,
  };
}

const LACKS_VERDICTS =
  'An override corrects some criteria, but the others have no verdict yet, so it does not count. Decide them all.';
const KEPT_WHOLE =
  'An override corrects some criteria, but the submission is past the cap and keeps an earlier credit whole. Decide them all.';

/** More than the whole assignment is worth is a slip, such as a percentage given for points. */
function outsized(adjustments: readonly Override[], { max }: Scores): Flag[] {
  const sum = toCents(adjustments.reduce((all, { adjust = 0 }) => all + adjust, 0));
  const reason = `The total is adjusted by ${sum > 0 ? '+' : ''}${sum} points, which is more than the maximum of ${max}.`;
  return Math.abs(sum) > max ? [{ id: TOTAL, reason }] : [];
}

const CHANGED_SINCE =
  'The submission is past the cap, and this item has changed since the kept grade was given. That work is not at hand, ' +
  "so the item has the better of the kept credit and this submission's.";

function decisions(assignment: Assignment, record: SubmissionRecord, cap?: Cap): (item: Item) => Decided {
  const ownFinding = findingsOf(assignment, record);
  const decide = onceEach((item: Item): Decided => {
    const own = { finding: ownFinding(item), regained: regained(assignment, record, item, ownFinding(item)) };
    const earlier = cap?.keptFor(item);
    if (!cap || !earlier || (cap.scope === 'model' && needsNoVerdict(own.finding))) return own;

    const unmet = unmetRequirement(itemsOf(assignment), item, (required) => decide(required).finding);
    if (unmet && earlier.finding.state === 'graded') return { finding: { ...unmet, id: item.id, key: '' } };
    const kept = { finding: earlier.finding, kept: earlier.entry };
    if (!earlier.isOutOfDate) return kept;
    if (own.finding.state === 'pending' || (cap.kept.work && isSameWork(cap.kept.work, record))) return own;
    const better = creditOf(own) >= creditOf(kept) ? own : kept;
    return { ...better, finding: { ...better.finding, review: CHANGED_SINCE } };
  });
  return decide;
}

/** There was nothing to ask about: a missing file, a blank answer, or an unmet `requires`. */
const needsNoVerdict = (finding: Finding) =>
  finding.state === 'graded' ? !finding.judgment : Boolean(finding.notices?.length);

/** The items whose findings `finalize` would not use, and which therefore need not be run or asked about. */
export function settledItems(assignment: Assignment, record: SubmissionRecord, history: History): Set<string> {
  const items = itemsOf(assignment);
  const cap = capOn(assignment, record, history);
  const { holding } = overridesFor(assignment, history, record);
  // `requires` reads a test's own result, so an overridden test still runs.
  // Criteria that staff have left alone keep the model's verdicts and words.
  const isDecided = ({ id }: Item) => holding.some((each) => each.item === id && !each.criteria);
  const isSettled = (item: Item) => cap?.keptFor(item)?.isOutOfDate === false || (isJudged(item) && isDecided(item));
  const open = items.filter((item) => !isSettled(item) && !isForStaff(item));
  // The model is told of the tests' results.
  const needed: Item[] = open.some(isJudged) ? items.filter((item) => !isJudged(item)) : [];
  // Whether a repair is looked for depends on the visible tests.
  if (assignment.repair && open.some(hasCases))
    needed.push(...items.filter((item) => hasCases(item) && isVisible(item)));
  needed.push(...open.flatMap((item) => requiredBy(items, item)));
  return new Set(items.filter((item) => isSettled(item) && !needed.includes(item)).map(({ id }) => id));
}

/** The credit that the item's last verdict gave, where this submission got no verdict of its own. */
export function lastVerdict(
  assignment: Assignment,
  { history }: Grade,
  { item, finding, kept }: Decided & { item: Item },
) {
  const entry = history.kept?.items.find(({ id }) => id === item.id);
  const isHandedOn = isJudged(item) && !kept && needsNoVerdict(finding) && entry && isUpToDate(assignment, entry);
  return isHandedOn ? (entry.judged ?? entry.credit) : undefined;
}
