/** Staff reword an item or add examples, see what that would change, and only then keep it. */
import { useEffect, useState } from 'preact/hooks';
import type { Agreement, Replies } from '../class/review-api.js';
import type { ItemView, StudentView } from '../class/view.js';
import { address, labelOf, studentAt } from './address.js';
import { type Case, casesOn, cellOf, studentOf } from './cases.js';
import { setDraft, useDraft } from './drafts.js';
import { masked, maskedMessage } from './names.js';
import { Button, Card, count, isSameCredit, levelName, Table, Tag } from './parts.js';
import { Outcome, SaveButton, save } from './saving.js';
import { go, post, send, state } from './store.js';

const MOST_OFFERED = 30;

const agreement = ({ agreed, of }: Agreement) => (of > 0 ? `${agreed} of ${of}` : 'none');

export function RubricTrial({ item }: { item: ItemView }) {
  const [current, setCurrent] = useState<Replies['wording']>();
  const draftKey = `wording ${JSON.stringify([item.id, current?.wording])}`;
  const [typed, setTyped] = useDraft(draftKey);
  const wording: Record<string, string> = JSON.parse(typed ?? '{}');
  const [examples, setExamples] = useState<string[]>([]);
  const [steps, setSteps] = useState<{
    draft?: string;
    estimate?: Replies['estimate'];
    trial?: Replies['ask'];
    isBusy?: boolean;
    error?: string;
  }>({});
  useEffect(() => void send('wording', { item: item.id }).then(setCurrent), [item.id]);
  if (!current) return <h1>Teach the model: {item.title}</h1>;

  const draft = { item: item.id, wording, examples };
  // A cost or a trial is of one draft alone.
  const { estimate, trial, isBusy, error } = steps.draft === JSON.stringify(draft) ? steps : ({} as typeof steps);
  async function step(work: () => Promise<typeof steps>) {
    const known = { draft: JSON.stringify(draft), estimate };
    setSteps({ ...known, isBusy: true });
    setSteps({ ...known, ...(await work().catch(({ message }) => ({ error: message }))) });
  }
  async function keep() {
    const done = () => `The rubric and the verdicts are changed${item.sharedFile ? ', for this assignment only' : ''}.`;
    const onward = () => go(address('item', item.id));
    if (await save({ at: 'keep', action: 'keep', request: draft, done, onward })) setDraft(draftKey);
  }

  function isCorrection(each: Case) {
    const { credit, judged = credit } = cellOf(each);
    return Number(!isSameCredit(credit, judged));
  }
  const offered = casesOn(item)
    .filter((each) => cellOf(each).isDecided)
    .sort((a, b) => isCorrection(b) - isCorrection(a))
    .slice(0, MOST_OFFERED);
  return (
    <>
      <h1>Teach the model: {item.title}</h1>
      {item.sharedFile && (
        <p>This item comes from {item.sharedFile}, which stays as it is. A change here is for this assignment only.</p>
      )}
      <div class="columns">
        <Card title="Wording" label="The change">
          {Object.entries(current.wording).map(([label, text]) => (
            <label key={label}>
              {label}{' '}
              <textarea
                rows={3}
                value={wording[label] ?? text}
                onInput={(event) => setTyped(JSON.stringify({ ...wording, [label]: event.currentTarget.value }))}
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
            <Button disabled={isBusy} onClick={() => step(async () => ({ estimate: await post('estimate', draft) }))}>
              See the cost
            </Button>
            <Button
              disabled={isBusy || !estimate || Boolean(current.obstacle)}
              onClick={() => step(async () => ({ trial: await post('ask', draft) }))}
            >
              Ask again
            </Button>
            <SaveButton class="primary" disabled={!trial || Boolean(trial.obstacle)} onClick={keep}>
              Keep the change
            </SaveButton>
          </div>
          <Outcome at="keep" />
          {error && (
            <p class="note short" role="alert">
              {maskedMessage(error)}
            </p>
          )}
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
            {trial && <Result trial={trial} />}
          </div>
          {trial && <Flips item={item} flips={trial.flips} />}
        </Card>
      </div>
    </>
  );
}

function Result({ trial: { flips, before, after, conclusion, failed, failure, obstacle } }: { trial: Replies['ask'] }) {
  return (
    <>
      {failed > 0 && (
        <p class="note short">
          {obstacle ?? `The model gave no verdict on ${count(failed, 'submission')}. Ask again to try only those.`}{' '}
          {maskedMessage(failure ?? '')}
        </p>
      )}
      <p class="claim">
        {failed > 0 && 'Among the others, '}
        {count(flips.length, 'verdict')} would flip.
      </p>
      {after.of > 0 && (
        <p>
          The new verdicts agree with {agreement(after)} of your decisions, and the old ones with {agreement(before)}.
          Examples are left out of both. Your decisions stand either way.
        </p>
      )}
      {conclusion && <p class="note pending">{conclusion}</p>}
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
        Why: ({ name, reason }) =>
          masked(
            reason,
            state.view.students.filter((each) => each.name === name),
          ),
      }}
    />
  );
}
