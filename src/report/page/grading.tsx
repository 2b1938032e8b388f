/** One case at a time: the work, and beside it the evidence and the keys that decide. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { groupBy } from '../../core/group.js';
import type { Detail, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { type Case, cellOf, studentOf, studentsOf } from './cases.js';
import { Causes, Finding, ItemFold, Levels, Question, Repair } from './finding.js';
import { Button, Card, count, isSameCredit, levelName, StudentLink, Total, useDetail, useKeys } from './parts.js';
import { decide, detailOf, go, isEditable, save, send, state } from './store.js';
import { Work } from './work.js';

interface Props {
  title: string;
  cases: Case[];
  /** From the address. */
  wanted: { item?: string; student?: StudentView };
  /** The first step of each case's address. */
  view: 'queue' | 'item' | 'audit';
  /** Where to go after the last case. */
  end: string;
}

const MOST_COMMENTS = 6;
const NO_MARKS = { files: [], originals: [] };

export function Grading({ title, cases, wanted, view, end }: Props) {
  const addressOf = (each: Case) => address(view, each.item.id, studentOf(each));
  const row = wanted.student ? state.view.students.indexOf(wanted.student) : -1;
  const found = cases.findIndex(({ item, rows }) => item.id === wanted.item && rows.includes(row));
  const position = Math.max(0, found);
  const current = cases[position] as Case;
  const [previous, next] = [cases[position - 1], cases[position + 1]];
  const [student, cell, { item }] = [studentOf(current), cellOf(current), current];
  const detail = useDetail(student);
  const own = detail?.items[item.id];
  const decided = useMemo(() => cases.filter((each) => cellOf(each).isDecided).length, [cases, state.view]);

  useEffect(() => {
    for (const each of cases.slice(position + 1, position + 3)) detailOf(studentOf(each).name).catch(() => undefined);
  }, [current]);
  useKeys({ j: next && (() => go(addressOf(next))), k: previous && (() => go(addressOf(previous))) });

  return (
    <div>
      <header class="row heading">
        <div>
          <p class="quiet">
            {title} · {position + 1} of {cases.length.toLocaleString('en')}
            {isEditable && `, ${decided} decided`}
          </p>
          <h1>
            {item.number} {item.title} <span class="quiet">{count(item.worth, 'point')}</span>
          </h1>
        </div>
        <nav aria-label="Cases" class="row">
          {isEditable && item.gradedBy === 'model' && cell.state !== 'blind' && (
            <a class="button" href={address('teach', item.id)}>
              Teach the model
            </a>
          )}
          {previous && (
            <a class="button" href={addressOf(previous)}>
              <kbd>k</kbd> Previous
            </a>
          )}
          {next && (
            <a class="button" href={addressOf(next)}>
              <kbd>j</kbd> Next
            </a>
          )}
        </nav>
      </header>
      {isEditable && <progress value={decided} max={cases.length} aria-label="Decided" />}
      <div class="panes">
        {detail ? (
          <Work key={`${item.id} ${student.name}`} student={student} detail={detail} marks={own ?? NO_MARKS} />
        ) : (
          <div class="card work" />
        )}
        <div>
          <Card label="The finding">
            <h2 aria-live="polite">
              {cell.state === 'blind' ? labelOf(student) : <StudentLink student={student} />}{' '}
              <small>
                <Total student={student} />
              </small>
            </h2>
            {current.rows.length > 1 && (
              <p class="quiet">
                {count(current.rows.length - 1, 'other submission')} {current.rows.length > 2 ? 'have' : 'has'}{' '}
                identical work on this item{isEditable && ', and will get the same decision'}.
              </p>
            )}
            <Question item={item} />
            <Causes cell={cell} />
            {own && <Finding item={item} cell={cell} detail={own} />}
          </Card>
          {isEditable && (
            <Decision
              key={`${item.id} ${student.name}`}
              current={current}
              advice={own?.advice}
              after={next ? addressOf(next) : end}
              here={addressOf(current)}
            />
          )}
          {detail && <Tests student={student} detail={detail} skipped={item.id} />}
        </div>
      </div>
    </div>
  );
}

interface DecisionProps {
  current: Case;
  advice?: string;
  here?: string;
  /** Where a decision leads. Without it, the page stays. */
  after?: string;
}

export function Decision({ current, advice, here, after }: DecisionProps) {
  const [student, cell, { item, column }] = [studentOf(current), cellOf(current), current];
  const [feedback, setFeedback] = useState(cell.comment ?? '');
  const field = useRef<HTMLTextAreaElement>(null);
  const names = studentsOf(current).map(({ name }) => name);

  function give(credit: number) {
    const note =
      cell.state === 'blind'
        ? 'Graded blind, for the audit.'
        : cell.state === 'pending'
          ? 'Graded in review.'
          : isSameCredit(credit, cell.credit)
            ? 'Confirmed in review.'
            : 'Changed in review.';
    const who = names.length > 1 ? count(names.length, 'submission') : labelOf(student);
    if (here) go(here, true);
    decide(
      'decide',
      names,
      { names, item: item.id, credit, note, feedback: feedback.trim() || undefined },
      `Saved: ${levelName(item, credit)} for ${who}.`,
    );
    if (after) go(after);
  }
  const accept = cell.credit !== undefined && (() => give(cell.credit ?? 0));
  const saveExample = () => send('example', { name: student.name, item: item.id });
  const makeExample =
    item.gradedBy === 'model' &&
    cell.isDecided &&
    (() => save(saveExample, 'The rubric now has this work as a graded example.'));
  const edit = (text: string) => {
    setFeedback(text);
    field.current?.focus();
  };
  const levelKeys = Object.fromEntries(item.levels.map(({ credit }, index) => [index + 1, () => give(credit)]));
  useKeys(after ? { ...levelKeys, a: accept, e: makeExample, f: () => field.current?.focus() } : {});
  const key = (name: string | number) => after && <kbd>{name}</kbd>;

  const used = groupBy(state.view.students, ({ cells }) => cells[column]?.comment);
  const comments = [...used].sort(([, a], [, b]) => b.length - a.length).flatMap(([comment]) => comment ?? []);
  const matching = comments.filter(
    (comment) => comment !== feedback && comment.toLowerCase().includes(feedback.toLowerCase()),
  );
  return (
    <div class={after ? 'card decision' : 'decision'}>
      <div class="row">
        {accept && (
          <Button class="primary" onClick={accept}>
            {key('a')} Accept
          </Button>
        )}
        {item.levels.map(({ name, credit, when }, index) => (
          <Button key={name} title={when} aria-pressed={isSameCredit(credit, cell.credit)} onClick={() => give(credit)}>
            {key(index + 1)} {name}
          </Button>
        ))}
      </div>
      <Levels levels={item.levels} />
      <label>
        {key('f')} Feedback for the student
        <textarea
          ref={field}
          rows={2}
          value={feedback}
          onInput={(event) => setFeedback(event.currentTarget.value)}
          placeholder="Optional. It is saved with your verdict, in place of the autograder's."
        />
      </label>
      <div class="row comments">
        {advice && !feedback && <Button onClick={() => edit(advice)}>Edit the model's advice</Button>}
        {matching.slice(0, MOST_COMMENTS).map((comment) => (
          <Button key={comment} title={comment} onClick={() => setFeedback(comment)}>
            {comment}
          </Button>
        ))}
      </div>
      {makeExample && <Button onClick={makeExample}>{key('e')} Use as a graded example</Button>}
    </div>
  );
}

function Tests({ student, detail, skipped }: { student: StudentView; detail: Detail; skipped: string }) {
  const tests = state.view.items.flatMap((item, column) => {
    const cell = student.cells[column];
    return cell && item.gradedBy === 'runs' && item.id !== skipped ? { item, cell } : [];
  });
  if (tests.length === 0 && !detail.repair) return null;
  return (
    <Card title="Tests" label="Tests">
      {tests.map(({ item, cell }) => (
        <ItemFold key={item.id} heading={item.title} cell={cell} worth={item.worth}>
          <pre>{detail.items[item.id]?.feedback}</pre>
        </ItemFold>
      ))}
      <Repair edits={detail.repair} />
    </Card>
  );
}
