/** All that is said at a line of the student's code, as data. The listing and the review page both show these. */
import { type Assignment, isJudged } from '../assignment/assignment.js';
import { groupBy } from '../core/group.js';
import type { LineComment } from '../core/line-comment.js';
import { placeOf } from '../core/measurement.js';
import { listOf } from '../core/text.js';
import type { Grade } from '../policy/finalize.js';
import { type DistinctFault, distinctFaults, isFromCompiler, placeIn, readItems } from './distinct-faults.js';
import { adviceOn, messageOf } from './measured/compiler.js';
import { isRunFault, tellFault } from './measured/faults.js';
import { traceComments } from './measured/traces.js';
import { sentences } from './measured/words.js';
import { START_HERE, startOf } from './start-here.js';

export { COMMENT_LABELS, type LineComment } from '../core/line-comment.js';

/** By file and line. They rest on the visible items alone. */
export function commentsOn(assignment: Assignment, grade: Grade): LineComment[] {
  const start = startOf(assignment, grade);
  const found = [
    ...(start?.repaired?.repair.edits ?? []).map(({ file, line }, _, { length }): LineComment => {
      const change = length > 1 ? 'Small changes, one of them on this line, make' : 'A small change on this line makes';
      const items = start?.repaired?.items.map(({ id }) => id) ?? [];
      return { file, line, kind: 'fault', text: `${change} all the tests that you can see pass.`, items };
    }),
    ...distinctFaults(assignment, grade).flatMap((fault) => onFault(fault, fault === start?.fault)),
    ...advice(assignment, grade),
  ];
  const inOrder = (a: LineComment, b: LineComment) => a.file.localeCompare(b.file, 'en') || a.line - b.line;
  // A message may be about one of the course's files, which the student is not shown.
  const own = found.filter(({ file, line }) => grade.record.sources.has(file) && line > 0);
  return [...merged(own.sort(inOrder)), ...fromStaff(grade)].sort(inOrder);
}

function onFault({ example, occurrences }: DistinctFault, isStart: boolean): LineComment[] {
  const { fault, trace, failed } = example;
  const items = [...new Set(occurrences.map(({ scored }) => scored.item.id))];
  const pointer = isStart && `See "${START_HERE}".`;
  const at = placeIn(fault);
  if (at && isFromCompiler(fault)) {
    const said = messageOf(fault).replace(/ \[-[Wf][^\]]*\]$/, '');
    const text = sentences(`${said}${/[.?]$/.test(said) ? '' : '.'}`, pointer || adviceOn(fault));
    return [{ ...at, kind: fault.kind, text, items }];
  }
  const event = trace?.event;
  const isFault = event?.kind === 'fault' || event?.kind === 'unset' || (event?.kind === 'looped' && event.repeats);
  const traced = (trace ? traceComments(trace) : []).map(
    ({ at, text }): LineComment => ({ ...at, kind: isFault ? 'fault' : 'clue', text, items }),
  );
  if (!at) return traced;
  // The comment's own place tells where it is.
  const [told] = tellFault(isRunFault(fault) ? { ...fault, at: undefined } : fault, { source: {} });
  const brief = told.replace(`${placeOf(at)}: `, '');
  const kind = failed || isRunFault(fault) ? 'fault' : fault.kind === 'most-work' ? 'clue' : 'rule';
  const isHere = ({ file, line }: LineComment) => file === at.file && line === at.line;
  const text = sentences(brief, ...traced.filter(isHere).map(({ text }) => text), kind === 'fault' && pointer);
  return [{ ...at, kind, text, items }, ...traced.filter((comment) => !isHere(comment))];
}

/** The model's, at the first line of each quote, where an item falls short. */
function advice(assignment: Assignment, grade: Grade): LineComment[] {
  return readItems(grade).flatMap(({ item, finding: { judgment, fraction } }) => {
    const isGiven = isJudged(item) && item.feedback && assignment.feedback.advice;
    if (!isGiven || !judgment?.advice || fraction === 1) return [];
    const text = `${item.title}. ${judgment.advice}`;
    return judgment.evidence.map(
      ({ file, line }): LineComment => ({ file, line, kind: 'advice', text, items: [item.id] }),
    );
  });
}

const fromStaff = ({ comments }: Grade) =>
  comments.map(({ file, line, feedback }): LineComment => ({ file, line, kind: 'staff', text: feedback, items: [] }));

/** The same words at several lines of a file stand once, at the first. */
function merged(comments: readonly LineComment[]): LineComment[] {
  return [...groupBy(comments, ({ file, kind, text }) => JSON.stringify([file, kind, text])).values()].map((same) => {
    const first = same[0] as LineComment;
    const others = [...new Set(same.map(({ line }) => String(line)))].slice(1);
    const also = others.length > 0 && `(Also at line${others.length > 1 ? 's' : ''} ${listOf(others)}.)`;
    return { ...first, text: sentences(first.text, also), items: [...new Set(same.flatMap(({ items }) => items))] };
  });
}
