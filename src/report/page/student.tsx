/** One student's whole record. */
import { useMemo, useState } from 'preact/hooks';
import type { DecisionView, Detail, ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { needsLook } from './cases.js';
import { Causes, Finding, ItemFold, Question, Repair } from './finding.js';
import { Decision } from './grading.js';
import { Button, Card, levelName, signed, Tag, Total, useDetail } from './parts.js';
import { decide, isEditable, state, takeBack } from './store.js';
import { Work } from './work.js';

export function Student({ student }: { student: StudentView }) {
  const detail = useDetail(student);
  const [chosen, setChosen] = useState<string>();
  const row = state.view.students.indexOf(student);
  const marks = useMemo(() => {
    const items = Object.entries(detail?.items ?? {}).flatMap(([id, item]) => (!chosen || id === chosen ? item : []));
    return {
      evidence: items.flatMap(({ evidence }) => evidence),
      flagged: items.flatMap(({ flagged }) => flagged),
      quotes: items.flatMap(({ quotes }) => quotes),
      place: chosen ? items[0]?.place : undefined,
    };
  }, [detail, chosen]);
  const identity = [student.name, ...student.people.flatMap(({ id, email }) => [id, email])].filter(Boolean);
  function fold(item: ItemView, column: number) {
    const [cell, own] = [student.cells[column], detail?.items[item.id]];
    if (!cell) return null;
    return (
      <ItemFold
        key={item.id}
        heading={`${item.number} ${item.title}`}
        cell={cell}
        worth={item.worth}
        open={needsLook(cell) || undefined}
        onToggle={(event) => setChosen(event.currentTarget.open ? item.id : undefined)}
      >
        {item.gradedBy !== 'runs' && <Question item={item} />}
        <Causes cell={cell} />
        {own && <Finding item={item} cell={cell} detail={own} />}
        {isEditable && cell.state !== 'blind' && (
          <Decision current={{ item, column, rows: [row] }} advice={own?.advice} />
        )}
        <p>
          <a href={address('item', item.id, student)}>See it among the class's</a>
        </p>
      </ItemFold>
    );
  }
  return (
    <div>
      <header class="row heading">
        <div>
          {!state.hidesNames && <p class="quiet">{identity.join(' · ')}</p>}
          <h1>
            {labelOf(student)}{' '}
            <small>
              <Total student={student} />
            </small>
          </h1>
        </div>
      </header>
      {detail && (
        <div class="panes">
          <Work student={student} detail={detail} marks={marks} />
          <div>
            <Card label="Items">
              {[...student.flags, ...detail.notes].map((note) => (
                <p key={note}>{note}</p>
              ))}
              {state.view.items.map(fold)}
              <Repair edits={detail.repair} />
            </Card>
            <Decisions student={student} detail={detail} />
          </div>
        </div>
      )}
    </div>
  );
}

function describe({ item: id, credit = 0, adjust, waive_late }: DecisionView): string {
  const item = state.view.items.find((each) => each.id === id);
  return [
    item && `${item.title}: ${levelName(item, credit)}`,
    adjust !== undefined && `Total: ${signed(adjust)}`,
    waive_late && 'Lateness waived',
  ]
    .filter(Boolean)
    .join('; ');
}

function Decisions({ student: { name }, detail }: { student: StudentView; detail: Detail }) {
  function adjust(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const field = (key: string) => `${new FormData(form).get(key)}`.trim();
    decide(
      'adjust',
      [name],
      { name, adjust: Number(field('adjust')), note: field('note'), feedback: field('feedback') || undefined },
      'Saved: the total is adjusted.',
    );
    form.reset();
  }
  return (
    <Card title="History of decisions" label="Decisions">
      {detail.decisions.length === 0 && <p class="quiet">Staff have decided nothing here.</p>}
      <ol class="list">
        {detail.decisions.map((decision) => {
          const { status, note, feedback, by, at } = decision;
          return (
            <li key={`${at} ${decision.item} ${note}`}>
              <b>{describe(decision)}</b> {status !== 'counts' && <Tag kind="quiet">{status}</Tag>}
              <p class="quiet">{[note, by, at && new Date(at).toLocaleString()].filter(Boolean).join(' · ')}</p>
              {feedback && <blockquote>{feedback}</blockquote>}
              {isEditable && at && <Button onClick={() => takeBack([name], at)}>Take back</Button>}
            </li>
          );
        })}
      </ol>
      {isEditable && (
        <details>
          <summary>Adjust the total</summary>
          <form onSubmit={adjust}>
            <label>
              Points to add, or to take off with a minus <input name="adjust" type="number" step="0.01" required />
            </label>
            <label>
              Note for staff <input name="note" required />
            </label>
            <label>
              Reason for the student <input name="feedback" />
            </label>
            <button type="submit" class="primary">
              Save
            </button>
          </form>
        </details>
      )}
    </Card>
  );
}
