/** Staff reword an item or add examples, see what that would change, and only then keep it. */
import { useEffect, useState } from 'preact/hooks';
import type { Agreement, Replies } from '../class/review-api.js';
import type { ItemView, StudentView } from '../class/view.js';
import { address, labelOf, studentAt } from './address.js';
import { type Case, casesOn, cellOf, studentOf } from './cases.js';
import { Button, Card, count, isSameCredit, levelName, Table, Tag } from './parts.js';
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

  const isCorrection = (each: Case) => Number(!isSameCredit(cellOf(each).credit, cellOf(each).judged));
  const offered = casesOn(item)
    .filter((each) => cellOf(each).isDecided)
    .sort((a, b) => isCorrection(b) - isCorrection(a))
    .slice(0, MOST_OFFERED);
  return (
    <>
      <h1>Teach the model: {item.title}</h1>
      <div class="columns">
        <Card title="Wording" label="The change">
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
            const isChosen = examples.includes(student.name);
            const others = examples.filter((name) => name !== student.name);
            const toggle = () => setExamples(isChosen ? others : [...others, student.name]);
            return (
              <label key={student.name} class="inline">
                <input type="checkbox" disabled={isKept} checked={isKept || isChosen} onChange={toggle} />{' '}
                {labelOf(student)}: {levelName(item, credit)}{' '}
                {isCorrection(each) > 0 && <Tag kind="staff">your correction</Tag>}
              </label>
            );
          })}
        </Card>
        <Card title="Try it on the class" label="The trial">
          {current.obstacle && <p>The model cannot be asked. {current.obstacle}</p>}
          <div class="row">
            <Button disabled={isBusy} onClick={() => step(async () => ({ estimate: await send('estimate', draft) }))}>
              See the cost
            </Button>
            <Button
              disabled={isBusy || !estimate || Boolean(current.obstacle)}
              onClick={() => step(async () => ({ trial: await send('ask', draft) }))}
            >
              Ask again
            </Button>
            <Button class="primary" disabled={!trial} onClick={keep}>
              Keep the change
            </Button>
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
        </Card>
      </div>
    </>
  );
}

function Flips({ item, flips }: { item: ItemView; flips: Replies['ask']['flips'] }) {
  const nameOf = (credit?: number) => (credit === undefined ? '–' : levelName(item, credit));
  const linkTo = (student?: StudentView) =>
    student && (
      <a target="_blank" rel="noreferrer" href={address('item', item.id, student)}>
        {labelOf(student)}
      </a>
    );
  return (
    <Table
      label="Flips"
      rows={flips}
      columns={{
        Student: ({ name }) => linkTo(studentAt(name)),
        Old: ({ from }) => nameOf(from),
        New: ({ to }) => nameOf(to),
        Yours: ({ decided }) => nameOf(decided),
        Why: ({ reason }) => reason,
      }}
    />
  );
}
