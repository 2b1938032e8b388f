/** Corrects one criterion of a written answer. The others keep their verdicts, and their feedback. */
import { useState } from 'preact/hooks';
import type { Cell, ItemView } from '../class/view.js';
import { SaveButton } from './saving.js';

type Criterion = ItemView['criteria'][number];
type Verdicts = Record<string, string>;

const verdictsOf = ({ levels }: Criterion) =>
  levels?.toSorted((a, b) => b.credit - a.credit).map(({ name }) => name) ?? ['right', 'wrong'];

/** `c` and a number choose a criterion. One with two verdicts then flips, and another number chooses among more. */
export function useCriteria(
  item: ItemView,
  cells: Cell[],
  hasKeys: boolean,
  correct: (verdicts: Verdicts, words: string) => void,
) {
  const [choosing, setChoosing] = useState<Criterion | 'criterion'>();
  // Where the model gave no verdicts to keep, staff's are gathered until there is one on each criterion.
  const [gathered, setGathered] = useState<Verdicts>({});
  const hasVerdicts = cells.every(({ criteria }) => criteria);
  function standingOn({ name }: Criterion) {
    const verdicts = new Set(cells.map(({ criteria }) => (hasVerdicts ? criteria : gathered)?.[name]));
    return verdicts.size === 1 ? [...verdicts][0] : undefined;
  }
  function give({ name }: Criterion, verdict: string) {
    setChoosing(undefined);
    if (hasVerdicts) return correct({ [name]: verdict }, `${verdict} on ${name}`);
    const all = { ...gathered, [name]: verdict };
    setGathered(all);
    if (Object.keys(all).length === item.criteria.length) correct(all, 'every criterion');
  }
  function choose(criterion: Criterion) {
    const others = verdictsOf(criterion).filter((verdict) => verdict !== standingOn(criterion));
    if (others.length === 1) give(criterion, others[0] as string);
    else setChoosing(criterion);
  }
  const choices =
    choosing === 'criterion'
      ? item.criteria.map((criterion) => () => choose(criterion))
      : choosing && verdictsOf(choosing).map((verdict) => () => give(choosing, verdict));
  const stop = () => setChoosing(undefined);
  const isOffered = item.criteria.length > 0 && cells.length > 0;
  const keys = choices
    ? { ...Object.fromEntries(choices.map((choice, index) => [index + 1, choice])), c: stop, Escape: stop }
    : { c: isOffered && (() => setChoosing('criterion')) };

  const controls = isOffered && (
    <fieldset class={choosing ? 'criteria choosing' : 'criteria'}>
      <legend aria-live="polite">
        {hasKeys && <kbd>c</kbd>}{' '}
        {choosing
          ? `Press the number of the ${choosing === 'criterion' ? 'criterion' : 'verdict'}, or Esc`
          : hasVerdicts
            ? 'Correct one criterion'
            : 'Or give a verdict on every criterion'}
      </legend>
      {item.criteria.map((criterion, row) => (
        <div key={criterion.name} class="row">
          <b>
            {choosing === 'criterion' && <kbd>{row + 1}</kbd>} {criterion.name}
          </b>
          {verdictsOf(criterion).map((verdict, index) => (
            <SaveButton
              key={verdict}
              aria-label={`${criterion.name}: ${verdict}`}
              aria-pressed={verdict === standingOn(criterion)}
              onClick={() => give(criterion, verdict)}
            >
              {choosing === criterion && <kbd>{index + 1}</kbd>} {verdict}
            </SaveButton>
          ))}
        </div>
      ))}
    </fieldset>
  );
  return { keys, controls, isChoosing: Boolean(choosing) };
}
