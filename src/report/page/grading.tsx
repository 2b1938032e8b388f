/** One case at a time: the work, and beside it the evidence and the keys that decide. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { groupBy } from '../../core/group.js';
import type { Detail, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { type Case, cellOf, studentOf, studentsOf } from './cases.js';
import { Causes, Finding, Repair } from './finding.js';
import { count, isSameCredit, levelName, Points, StudentLink, Total, useDetail, useKeys } from './parts.js';
import { decide, detailOf, go, isEditable, save, send, state } from './store.js';
import { Work } from './work.js';

interface Props {
  title: string;
  cases: Case[];
  /** From the address. */
  wanted: { item?: string; student?: StudentView };
  addressOf(each: Case): string;
  /** Where to go after the last case. */
  end: string;
}

const MOST_COMMENTS = 6;
const NO_MARKS = {};

export function Grading({ title, cases, wanted, addressOf, end }: Props) {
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
    <div class="grading">
      <header class="heading">
        <div>
          <p class="quiet">
            {title} · {position + 1} of {cases.length.toLocaleString('en')}
            {isEditable && `, ${decided} decided`}
          </p>
          <h1>
            {item.number} {item.title} <span class="quiet">{count(item.worth, 'point')}</span>
          </h1>
        </div>
        <nav aria-label="Cases" class="buttons">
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
      <progress value={decided} max={cases.length} aria-label="Decided" hidden={!isEditable} />
      <div class="panes">
        {detail ? (
          <Work sources={detail.sources.filter(({ path }) => own?.files.includes(path))} marks={own ?? NO_MARKS} />
        ) : (
          <div class="card work" />
        )}
        <div class="side">
          <section class="card" aria-label="The finding">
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
            <div class="ask">
              {item.asks.map((ask) => (
                <p key={ask}>{ask}</p>
              ))}
            </div>
            <Causes cell={cell} />
            {own && <Finding item={item} cell={cell} detail={own} />}
          </section>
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

/** `after` is where a decision leads. Without it, the page stays. */
export function Decision({
  current,
  advice,
  here,
  after,
}: {
  current: Case;
  advice?: string;
  here?: string;
  after?: string;
}) {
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
  const makeExample =
    item.gradedBy === 'model' &&
    cell.isDecided &&
    (() =>
      save(
        () => send('example', { name: student.name, item: item.id }),
        'The rubric now has this work as a graded example.',
      ));
  const levelKeys = Object.fromEntries(item.levels.map(({ credit }, index) => [index + 1, () => give(credit)]));
  useKeys(after ? { ...levelKeys, a: accept, e: makeExample, f: () => field.current?.focus() } : {});
  const key = (name: string | number) => after && <kbd>{name}</kbd>;

  const used = groupBy(
    state.view.students.flatMap(({ cells }) => cells[column]?.comment ?? []),
    (comment) => comment,
  );
  const comments = [...used.keys()].sort((a, b) => (used.get(b)?.length ?? 0) - (used.get(a)?.length ?? 0));
  const matching = comments.filter(
    (comment) => comment !== feedback && comment.toLowerCase().includes(feedback.toLowerCase()),
  );
  return (
    <div class={after ? 'card decision' : 'decision'}>
      <div class="levels">
        {accept && (
          <button type="button" class="primary" onClick={accept}>
            {key('a')} Accept
          </button>
        )}
        {item.levels.map(({ name, credit, when }, index) => (
          <button
            key={name}
            type="button"
            title={when}
            aria-pressed={isSameCredit(credit, cell.credit)}
            onClick={() => give(credit)}
          >
            {key(index + 1)} {name}
          </button>
        ))}
      </div>
      {item.levels.some(({ when }) => when) && (
        <dl>
          {item.levels.flatMap(({ name, when }) =>
            when ? [<dt key={name}>{name}</dt>, <dd key={when}>{when}</dd>] : [],
          )}
        </dl>
      )}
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
      <div class="comments">
        {advice && !feedback && (
          <button
            type="button"
            onClick={() => {
              setFeedback(advice);
              field.current?.focus();
            }}
          >
            Edit the model's advice
          </button>
        )}
        {matching.slice(0, MOST_COMMENTS).map((comment) => (
          <button key={comment} type="button" title={comment} onClick={() => setFeedback(comment)}>
            {comment}
          </button>
        ))}
      </div>
      {makeExample && (
        <button type="button" onClick={makeExample}>
          {key('e')} Use as a graded example
        </button>
      )}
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
    <section class="card" aria-label="Tests">
      <h2>Tests</h2>
      {tests.map(({ item, cell }) => (
        <details key={item.id} class={`item ${outcomeOf(cell)}`}>
          <summary>
            {item.title}{' '}
            <span class="points">
              <Points cell={cell} /> / {item.worth}
            </span>
          </summary>
          <pre>{detail.items[item.id]?.feedback}</pre>
        </details>
      ))}
      <Repair edits={detail.repair} />
    </section>
  );
}

export const outcomeOf = ({ credit }: { credit?: number }) =>
  credit === undefined ? 'pending' : credit === 1 ? 'full' : 'short';
