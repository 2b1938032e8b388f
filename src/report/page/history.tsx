/** What staff have decided for one student, and the form that adjusts the total. */
import { useState } from 'preact/hooks';
import type { DecisionView, Detail, StudentView } from '../class/view.js';
import { useDraft } from './drafts.js';
import { masked } from './names.js';
import { Card, levelName, rounded, signed, Tag } from './parts.js';
import { Outcome, SaveButton, save, takeBack } from './saving.js';
import { detailOf, isEditable, state } from './store.js';

function describe(
  { item: id, credit, criteria = {}, file, line, adjust, waive_late }: DecisionView,
  student: StudentView,
) {
  const item = state.view.items.find((each) => each.id === id);
  const verdicts = Object.entries(criteria).map(([name, verdict]) => `${verdict} on ${name}`);
  return [
    item && `${item.title}: ${verdicts.join(', ') || (credit === undefined ? 'feedback' : levelName(item, credit))}`,
    file && `Comment on ${masked(file, [student])}, line ${line}`,
    adjust !== undefined && `Total: ${signed(adjust)}`,
    waive_late && 'Lateness waived',
  ]
    .filter(Boolean)
    .join('; ');
}

export function History({ student, detail: { decisions } }: { student: StudentView; detail: Detail }) {
  const { name } = student;
  /** Replaces all the adjustments of a conflict by the sum of these. Their words are taken as they were before masking. */
  async function settle(ids: string[], replaces: string[]) {
    const kept = (await detailOf(name)).decisions.filter(({ id }) => ids.includes(id));
    const words = (key: 'note' | 'feedback') => [...new Set(kept.flatMap((each) => each[key] ?? []))].join(' ');
    const adjust = rounded(kept.reduce((sum, each) => sum + (each.adjust ?? 0), 0));
    const request = { name, adjust, note: words('note'), feedback: words('feedback') || undefined, replaces };
    save({ at: 'history', action: 'adjust', request, done: () => 'Saved: the conflict is settled.' });
  }
  return (
    <Card title="History of decisions" label="Decisions">
      {decisions.length === 0 && <p class="quiet">Staff have decided nothing here.</p>}
      <Outcome at="history" />
      <ol class="list">
        {decisions.map((decision) => {
          const { id, status, note, feedback, by, at, conflict, adjust } = decision;
          return (
            <li key={id}>
              <b>{describe(decision, student)}</b> {status !== 'counts' && <Tag kind="quiet">{status}</Tag>}{' '}
              {conflict && <Tag kind="short">in conflict</Tag>}
              <p class="quiet">
                {[note, by, at && new Date(at).toLocaleString(), `id ${id}`].filter(Boolean).join(' · ')}
              </p>
              {feedback && <blockquote>{feedback}</blockquote>}
              {isEditable && status !== 'replaced' && status !== 'undone' && (
                <div class="row">
                  <SaveButton onClick={() => takeBack([name], [id], 'history')}>Take back</SaveButton>
                  {conflict && adjust !== undefined && (
                    <>
                      <SaveButton onClick={() => settle([id], conflict)}>Keep only this one</SaveButton>
                      <SaveButton onClick={() => settle(conflict, conflict)}>Keep them all</SaveButton>
                    </>
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {isEditable && <Adjustment student={student} />}
    </Card>
  );
}

function Adjustment({ student: { name, score, isBlind, cells } }: { student: StudentView }) {
  const draft = `adjustment ${JSON.stringify([name, cells[0]?.identical])}`;
  const [typed, setTyped] = useDraft(draft);
  const fields: Record<'adjust' | 'note' | 'feedback', string> = {
    adjust: '',
    note: '',
    feedback: '',
    ...JSON.parse(typed ?? '{}'),
  };
  const [lacksNote, setLacksNote] = useState(false);
  const [wasTyped] = useState(typed !== undefined);
  const bind = (key: keyof typeof fields) => ({
    value: fields[key],
    onInput: ({ currentTarget }: { currentTarget: HTMLInputElement }) =>
      setTyped(JSON.stringify({ ...fields, [key]: currentTarget.value })),
  });
  const { max } = state.view;
  const adjust = Number(fields.adjust);
  const total = rounded(score + adjust);
  const isOdd = Math.abs(adjust) > max || (!isBlind && adjust !== 0 && (adjust > 0 ? total > max : total < 0));
  function submit(event: SubmitEvent) {
    event.preventDefault();
    setLacksNote(!fields.note.trim());
    const request = { name, adjust, note: fields.note, feedback: fields.feedback.trim() || undefined };
    if (fields.note.trim())
      save({ at: 'adjust', action: 'adjust', request, draft, done: () => 'Saved: the total is adjusted.' });
  }
  return (
    <details open={wasTyped || undefined}>
      <summary>Adjust the total</summary>
      <form onSubmit={submit}>
        <label>
          Points to add, or to take off with a minus <input type="number" step="0.01" required {...bind('adjust')} />
        </label>
        <div role="status">
          {isOdd && (
            <p class="note pending">
              {signed(adjust)} would take the total {adjust > 0 ? `above the maximum of ${max}` : 'below 0'}
              {!isBlind && `, from ${score} to ${total}`}. These are points, not a percentage.
            </p>
          )}
        </div>
        <label>
          Note for staff <input {...bind('note')} aria-required />
        </label>
        {lacksNote && !fields.note.trim() && (
          <p class="note short" role="alert">
            Not saved. The note is blank: say why the total changes. Only staff see it.
          </p>
        )}
        <label>
          Reason for the student <input {...bind('feedback')} />
        </label>
        <SaveButton type="submit" class="primary">
          {isOdd ? 'Save anyway' : 'Save'}
        </SaveButton>
        <Outcome at="adjust" />
      </form>
    </details>
  );
}
