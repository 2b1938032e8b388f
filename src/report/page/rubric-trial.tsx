/** Staff reword an item or add examples, see what that would change, and only then keep it. */
import { useEffect, useState } from 'preact/hooks';
import type { Agreement, Replies } from '../class/review-api.js';
import type { ItemView } from '../class/view.js';
import { address, labelOf, studentAt } from './address.js';
import { casesOn, cellOf, studentOf } from './cases.js';
import { count, isSameCredit, levelName, Table, Tag } from './parts.js';
import { go, save, send } from './store.js';

const MOST_OFFERED = 30;

const agreement = ({ agreed, of }: Agreement) => (of > 0 ? `${agreed} of ${of}` : 'none');

export function RubricTrial({ item }: { item: ItemView }) {
  const [current, setCurrent] = useState<Replies['wording']>();
  const [wording, setWording] = useState<Record<string, string>>({});
  const [examples, setExamples] = useState<string[]>([]);
  const [steps, setSteps] = useState<{
    draft?: string;
    estimate?: Replies['estimate'];
    trial?: Replies['ask'];
    isBusy?: boolean;
  }>({});
  useEffect(() => void send('wording', { item: item.id }).then(setCurrent), [item.id]);
  if (!current) return <h1>Teach the model: {item.title}</h1>;

  const draft = { item: item.id, wording, examples };
  // A cost or a trial is of one draft alone.
  const { estimate, trial, isBusy } = steps.draft === JSON.stringify(draft) ? steps : ({} as typeof steps);
  async function step(work: () => Promise<typeof steps>) {
    const known = { draft: JSON.stringify(draft), estimate };
    setSteps({ ...known, isBusy: true });
    setSteps({ ...known, ...(await work()) });
  }
  const keep = async () =>
    (await save(() => send('keep', draft), 'The rubric and the verdicts are changed.')) && go(address('item', item.id));

  const isCorrection = (each: ReturnType<typeof casesOn>[number]) =>
    Number(!isSameCredit(cellOf(each).credit, cellOf(each).judged));
  const offered = casesOn(item)
    .filter((each) => cellOf(each).isDecided)
    .sort((a, b) => isCorrection(b) - isCorrection(a))
    .slice(0, MOST_OFFERED);
  return (
    <>
      <h1>Teach the model: {item.title}</h1>
      <div class="columns">
        <section class="card" aria-label="The change">
          <h2>Wording</h2>
          {Object.entries(current.wording).map(([label, text]) => (
            <label key={label}>
              {label}{' '}
              <textarea
                rows={3}
                value={wording[label] ?? text}
                onInput={(event) => setWording({ ...wording, [label]: event.currentTarget.value })}
              />
            </label>
          ))}
          <h2>Examples</h2>
          <p class="quiet">
            {offered.length > 0
              ? 'The model sees an example with your verdict and without names. No student ever sees it.'
              : 'Work that you have decided can become an example.'}
          </p>
          {offered.map((each) => {
            const [student, { credit = 0 }] = [studentOf(each), cellOf(each)];
            const isKept = current.examples.includes(student.name);
            const toggle = () =>
              setExamples(
                examples.includes(student.name)
                  ? examples.filter((name) => name !== student.name)
                  : [...examples, student.name],
              );
            return (
              <label key={student.name} class="inline">
                <input
                  type="checkbox"
                  disabled={isKept}
                  checked={isKept || examples.includes(student.name)}
                  onChange={toggle}
                />{' '}
                {labelOf(student)}: {levelName(item, credit)}{' '}
                {isCorrection(each) > 0 && <Tag kind="staff">your correction</Tag>}
              </label>
            );
          })}
        </section>
        <section class="card" aria-label="The trial">
          <h2>Try it on the class</h2>
          {current.obstacle && <p>The model cannot be asked. {current.obstacle}</p>}
          <div class="buttons">
            <button
              type="button"
              disabled={isBusy}
              onClick={() => step(async () => ({ estimate: await send('estimate', draft) }))}
            >
              See the cost
            </button>
            <button
              type="button"
              disabled={isBusy || !estimate || Boolean(current.obstacle)}
              onClick={() => step(async () => ({ trial: await send('ask', draft) }))}
            >
              Ask again
            </button>
            <button type="button" class="primary" disabled={!trial} onClick={keep}>
              Keep the change
            </button>
          </div>
          <div role="status">
            {estimate && (
              <p>
                Asking again takes about {count(estimate.requests, 'request')} and {count(estimate.tokens, 'token')}
                {estimate.cost === undefined
                  ? '. Set model.price in the rubric to see dollars.'
                  : `, or $${estimate.cost.toFixed(estimate.cost < 1 ? 4 : 2)}.`}
              </p>
            )}
            {isBusy && <p class="quiet">Working…</p>}
            {trial && (
              <>
                <p class="claim">{count(trial.flips.length, 'verdict')} would flip.</p>
                <p>
                  {trial.after.of > 0
                    ? `The new verdicts agree with ${agreement(trial.after)} of your decisions, and the old ones with ${agreement(trial.before)}. Examples are left out of both.`
                    : 'Decide some work that is no example, to see whether the new verdicts agree with you.'}{' '}
                  Your decisions stand either way.
                </p>
                {trial.failed > 0 && (
                  <p>
                    The model gave no verdict for {count(trial.failed, 'submission')}. Ask again to try only those.{' '}
                    {trial.failure}
                  </p>
                )}
              </>
            )}
          </div>
          {trial && <Flips item={item} flips={trial.flips} />}
        </section>
      </div>
    </>
  );
}

function Flips({ item, flips }: { item: ItemView; flips: Replies['ask']['flips'] }) {
  const nameOf = (credit?: number) => (credit === undefined ? '–' : levelName(item, credit));
  const rows = flips.map(({ name, from, to, decided, reason }) => {
    const student = studentAt(name);
    return [
      student && (
        <a key="who" target="_blank" rel="noreferrer" href={address('item', item.id, student)}>
          {labelOf(student)}
        </a>
      ),
      nameOf(from),
      nameOf(to),
      nameOf(decided),
      reason,
    ];
  });
  return <Table label="Flips" headings={['Student', 'Old', 'New', 'Yours', 'Why']} rows={rows} />;
}
