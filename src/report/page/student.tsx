/** One student's whole record. */
import { useMemo, useState } from 'preact/hooks';
import type { DecisionView, Detail, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { needsLook } from './cases.js';
import { Causes, Finding, Repair } from './finding.js';
import { Decision, outcomeOf } from './grading.js';
import { levelName, Points, signed, Tag, Total, useDetail } from './parts.js';
import { decide, isEditable, state, takeBack } from './store.js';
import { Work } from './work.js';

export function Student({ student }: { student: StudentView }) {
  const detail = useDetail(student);
  const [chosen, setChosen] = useState<string>();
  const row = state.view.students.indexOf(student);
  const marks = useMemo(() => {
    const items = Object.entries(detail?.items ?? {}).flatMap(([id, item]) => (!chosen || id === chosen ? item : []));
    return { evidence: items.flatMap(({ evidence }) => evidence), flagged: items.flatMap(({ flagged }) => flagged) };
  }, [detail, chosen]);
  const identity = [student.name, ...student.people.flatMap(({ id, email }) => [id, email])].filter(Boolean);
  return (
    <div class="grading">
      <header class="heading">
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
          <Work sources={detail.sources} marks={marks} />
          <div class="side">
            <section class="card" aria-label="Items">
              {[...student.flags, ...detail.notes].map((note) => (
                <p key={note}>{note}</p>
              ))}
              {state.view.items.map((item, column) => {
                const [cell, own] = [student.cells[column], detail.items[item.id]];
                return (
                  cell && (
                    <details
                      key={item.id}
                      class={`item ${outcomeOf(cell)}`}
                      open={needsLook(cell) || undefined}
                      onToggle={(event) => setChosen(event.currentTarget.open ? item.id : undefined)}
                    >
                      <summary>
                        {item.number} {item.title}{' '}
                        <span class="points">
                          <Points cell={cell} /> / {item.worth}
                        </span>
                      </summary>
                      <Causes cell={cell} />
                      {own && <Finding item={item} cell={cell} detail={own} />}
                      {isEditable && cell.state !== 'blind' && (
                        <Decision current={{ item, column, rows: [row] }} advice={own?.advice} />
                      )}
                      <p>
                        <a href={address('item', item.id, student)}>See it among the class's</a>
                      </p>
                    </details>
                  )
                );
              })}
              <Repair edits={detail.repair} />
            </section>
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
    <section class="card" aria-label="Decisions">
      <h2>History of decisions</h2>
      {detail.decisions.length === 0 && <p class="quiet">Staff have decided nothing here.</p>}
      <ol class="history">
        {detail.decisions.map((decision) => {
          const { status, note, feedback, by, at } = decision;
          return (
            <li key={`${at} ${decision.item} ${note}`}>
              <b>{describe(decision)}</b> {status !== 'counts' && <Tag kind="quiet">{status}</Tag>}
              <p class="quiet">{[note, by, at && new Date(at).toLocaleString()].filter(Boolean).join(' · ')}</p>
              {feedback && <blockquote>{feedback}</blockquote>}
              {isEditable && at && (
                <button type="button" onClick={() => takeBack([name], at)}>
                  Take back
                </button>
              )}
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
    </section>
  );
}
