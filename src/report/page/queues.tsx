/** The two ways through the cases: the most doubtful of all first, or one item across the class. */
import { useMemo } from 'preact/hooks';
import type { ItemView, StudentView } from '../class/view.js';
import { address } from './address.js';
import { casesOn, queue, studentOf } from './cases.js';
import { Grading } from './grading.js';
import { state } from './store.js';

/** The order is fixed on arrival, so that a case does not move when it is decided. */
export function Queue({ item, student }: { item?: string; student?: StudentView }) {
  const cases = useMemo(() => {
    const open = queue();
    const isWanted = (each: (typeof open)[number]) =>
      each.item.id === item && each.rows.some((row) => state.view.students[row] === student);
    // An address may name a case that has been decided since.
    const wanted = open.some(isWanted)
      ? []
      : state.view.items
          .filter(({ id }) => id === item)
          .flatMap(casesOn)
          .filter(isWanted);
    return [...wanted, ...open];
  }, [state.loads]);
  if (cases.length === 0) return <Nothing title="Queue">Nothing is left to review.</Nothing>;
  return (
    <Grading
      title="Most doubtful first"
      cases={cases}
      wanted={{ item, student }}
      addressOf={(each) => address('queue', each.item.id, studentOf(each))}
      end={address()}
    />
  );
}

export function ByItem({ item, student }: { item: ItemView; student?: StudentView }) {
  const cases = useMemo(() => casesOn(item), [item, state.loads]);
  if (cases.length === 0) return <Nothing title={item.title}>All of this item's verdicts are in the audit.</Nothing>;
  return (
    <Grading
      title={item.criterion}
      cases={cases}
      wanted={{ item: item.id, student }}
      addressOf={(each) => address('item', item.id, studentOf(each))}
      end={address('items')}
    />
  );
}

export const Nothing = ({ title, children }: { title: string; children: string }) => (
  <>
    <h1>{title}</h1>
    <p class="card">{children}</p>
  </>
);
