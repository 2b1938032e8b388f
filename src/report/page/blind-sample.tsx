/** Staff grade a random sample blind, and learn how right the other verdicts are. */
import { useMemo, useState } from 'preact/hooks';
import { upperBound } from '../../core/bound.js';
import type { BlindSampleView, StudentView } from '../class/view.js';
import { address } from './address.js';
import { sampledCases } from './cases.js';
import { Grading } from './grading.js';
import { Card, count, Table, Tag } from './parts.js';
import { Outcome, SaveButton, save } from './saving.js';
import { isEditable, state } from './store.js';

const TARGET = 0.05;

/** Rounded up, so that the page never claims more than was shown. */
const atMost = (share: number) => `${Math.ceil(share * 1000 - 1e-9) / 10}%`;

export function Bound({ sample: { size, population, result } }: { sample: BlindSampleView }) {
  if (!result) return null;
  const others = population - size;
  const short = result.items.filter(({ fallsShort }) => fallsShort).map(({ id }) => titleOf(id));
  return (
    <>
      <p class="claim">
        {others > 0
          ? `With 95% confidence, at most ${atMost(result.bound)} of the other ${count(others, 'verdict')} differ from yours.`
          : 'You have graded every verdict yourself.'}
      </p>
      <p>
        You differed from the model on {result.differences} of {count(size, 'sampled verdict')}.{' '}
        {short.length > 0 && `These items fall short: ${short.join(', ')}.`}
      </p>
    </>
  );
}

const titleOf = (id: string) => state.view.items.find((item) => item.id === id)?.title ?? id;

export function BlindSample({ item, student }: { item?: string; student?: StudentView }) {
  const { sample } = state.view;
  const isOpen = Boolean(sample?.open.length);
  const cases = useMemo(sampledCases, [state.loads, isOpen]);
  if (isOpen && cases.length > 0)
    return (
      <Grading
        title="Audit: the model's verdict is hidden"
        cases={cases}
        wanted={{ item, student }}
        view="audit"
        end={address('audit')}
      />
    );
  return (
    <>
      <h1>Audit</h1>
      {sample?.isOutOfDate && (
        <p class="card">Verdicts have changed since the last sample was drawn, so it says nothing about today's.</p>
      )}
      {sample?.result && (
        <Card label="The result">
          <Bound sample={sample} />
          <Table
            label="Audited items"
            rows={sample.result.items}
            columns={{
              Item: ({ id }) => <a href={address('item', id)}>{titleOf(id)}</a>,
              Sampled: ({ sampled }) => sampled,
              Differed: ({ differences }) => differences,
              'Other verdicts': ({ others }) => others.toLocaleString('en'),
              'Of those, at most': ({ bound }) => atMost(bound),
              Finding: ({ fallsShort, sampled }) =>
                fallsShort ? <Tag kind="short">falls short</Tag> : sampled === 0 ? 'not sampled' : 'holds',
            }}
          />
          <p class="quiet">
            An item falls short if you differed on more than {atMost(TARGET)} of its sample. Each bound is exact, and
            holds by itself with 95% confidence.
            {sample.earlier > 0 &&
              ` This is audit number ${sample.earlier + 1}. Drawing samples until one looks good makes the bound too hopeful.`}
          </p>
        </Card>
      )}
      {isEditable && <Start />}
      {!isEditable && !sample?.result && <p class="card">No audit has been finished. Start one in rubricate review.</p>}
    </>
  );
}

function Start() {
  const population = state.view.students
    .flatMap(({ cells }) => cells)
    .filter(({ judged, isDecided }) => judged !== undefined && !isDecided).length;
  const enough = useMemo(() => {
    let size = 1;
    // In a small class, the target would take nearly every verdict.
    while (size < population / 3 && upperBound(0, size, population) > TARGET) size += 1;
    return size;
  }, [population]);
  const [typed, setTyped] = useState<number>();
  const size = Math.max(1, Math.min(population, Math.round(typed ?? enough) || 1));
  if (population === 0) return <p class="card">No verdict of the model's is left to audit.</p>;
  const draw = (event: SubmitEvent) => {
    event.preventDefault();
    save({ at: 'sample', action: 'sample', request: { size }, done: () => `Drew ${count(size, 'verdict')}.` });
  };
  return (
    <form class="card narrow" onSubmit={draw}>
      <h2>Check a random sample</h2>
      <p>
        The model gave {count(population, 'verdict')} that nobody has looked at. Grade some of them without seeing its
        answer, and you learn how many of the rest you would change. Your grades count, as any decision does.
      </p>
      <label>
        Size of the sample{' '}
        <input
          type="number"
          min={1}
          max={population}
          required
          value={typed ?? enough}
          onInput={(event) => setTyped(event.currentTarget.valueAsNumber)}
        />
      </label>
      <p role="status">
        {size < population
          ? `If you agree on all ${size}, at most ${atMost(upperBound(0, size, population))} of the others differ. With one disagreement, at most ${atMost(upperBound(1, size, population))}.`
          : 'That is all of them.'}
      </p>
      <p class="quiet">The size cannot change once the sample is drawn.</p>
      <SaveButton type="submit" class="primary">
        Draw the sample
      </SaveButton>
      <Outcome at="sample" />
    </form>
  );
}
