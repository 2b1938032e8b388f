/** One case at a time: the work, and beside it the evidence and the keys that decide. */
import { useEffect, useLayoutEffect, useMemo } from 'preact/hooks';
import type { Detail, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { type Case, cellOf, isSettled, regrouped, studentOf } from './cases.js';
import { Decision } from './decision.js';
import { Causes, Finding, ItemFold, Question, Repair } from './finding.js';
import { useKeys } from './keys.js';
import { Card, count, Neighbours, StudentLink, Total, useDetail } from './parts.js';
import { linesIn } from './source.js';
import { detailOf, go, isEditable, state } from './store.js';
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

const NO_MARKS = { files: [], originals: [] };

export function Grading({ title, cases: linedUp, wanted, view, end }: Props) {
  const cases = useMemo(() => regrouped(linedUp), [linedUp, state.view]);
  const addressOf = (each: Case) => address(view, each.item.id, studentOf(each));
  const row = wanted.student ? state.view.students.indexOf(wanted.student) : -1;
  const found = cases.findIndex(({ item, rows }) => item.id === wanted.item && rows.includes(row));
  const position = Math.max(0, found);
  const current = cases[position] as Case;
  const [previous, next] = [cases[position - 1], cases[position + 1]];
  const [student, cell, { item }] = [studentOf(current), cellOf(current), current];
  const detail = useDetail(student);
  const own = detail?.items[item.id];
  const decided = useMemo(() => cases.filter((each) => isSettled(cellOf(each))).length, [cases, state.view]);
  const doubtful = useMemo(() => cases.filter(({ isDoubtful }) => isDoubtful).length, [cases]);
  const isOrderedByDoubt = view === 'queue' || (view === 'item' && item.gradedBy === 'model');

  // With the case in the address, it stays on the screen when the cases are lined up anew.
  useLayoutEffect(() => void (found < 0 && go(addressOf(current), true)));
  // On a narrow screen the work is above the buttons, and the next case would be out of sight.
  useLayoutEffect(() => void (matchMedia('(width < 56rem)').matches && scrollTo(0, 0)), [item.id, student.name]);

  useEffect(() => {
    for (const each of cases.slice(position + 1, position + 3)) prepare(each).catch(() => undefined);
  }, [item.id, student.name]);
  const similar = isEditable && view !== 'audit' && address('similar', item.id, student);
  useKeys({ s: similar ? () => go(similar) : undefined });

  return (
    <div>
      <header class="row heading">
        <div>
          <p class="quiet">
            {title} · {position + 1} of {cases.length.toLocaleString('en')}
            {isEditable && `, ${decided} decided`}
            {isOrderedByDoubt && ` · ${doubtful > 0 ? `doubtful up to number ${doubtful}` : 'none is doubtful'}`}
          </p>
          <h1>
            {item.number} {item.title} <span class="quiet">{count(item.worth, 'point')}</span>
          </h1>
        </div>
        <nav aria-label="Cases" class="row">
          {isEditable && item.gradedBy === 'model' && view !== 'audit' && (
            <a class="button" href={address('teach', item.id)}>
              Teach the model
            </a>
          )}
          {similar && (
            <a class="button" href={similar}>
              <kbd>s</kbd> Similar answers
            </a>
          )}
          <Neighbours previous={previous && addressOf(previous)} next={next && addressOf(next)} />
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
            {isOrderedByDoubt && !current.isDoubtful && !cell.isDecided && cell.judged !== undefined && (
              <NoDoubt isFirst={!previous || position === doubtful} hasAny={doubtful > 0} />
            )}
            <Causes student={student} cell={cell} />
            <Question item={item} />
            {own && <Finding student={student} item={item} cell={cell} detail={own} />}
          </Card>
          {isEditable && (
            <Decision
              key={`${item.id} ${student.name}`}
              cases={[current]}
              advice={own?.advice}
              onward={() => go(next ? addressOf(next) : end)}
            />
          )}
          {detail && <Tests student={student} detail={detail} skipped={item.id} />}
        </div>
      </div>
    </div>
  );
}

/** Fetches and colours a case's work before it is needed. */
async function prepare(each: Case): Promise<void> {
  const { sources, items } = await detailOf(studentOf(each).name);
  for (const source of sources) if (items[each.item.id]?.files.includes(source.path)) linesIn(source);
}

function NoDoubt({ isFirst, hasAny }: { isFirst: boolean; hasAny: boolean }) {
  if (!isFirst) return <p class="quiet">Nothing casts doubt on this verdict.</p>;
  return (
    <p class="note full">
      <b>{hasAny ? 'The doubtful verdicts end here.' : 'No verdict is doubtful.'}</b> Nothing casts doubt on this one or
      those after it. <a href={address('audit')}>An audit</a> tells how right they are, without reading them all.
    </p>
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
          {isEditable && (
            <p>
              <a href={address('item', item.id, student)}>Change its credit</a>
            </p>
          )}
        </ItemFold>
      ))}
      <Repair student={student} edits={detail.repair} />
    </Card>
  );
}
