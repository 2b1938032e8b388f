/** The two ways through the cases: the most doubtful of all first, or one item across the class. */
import { useMemo } from 'preact/hooks';
import type { ItemView, StudentView } from '../class/view.js';
import { address } from './address.js';
import { type Case, casesOn, queue } from './cases.js';
import { Grading } from './grading.js';
import { count, StudentLink } from './parts.js';
import { state } from './store.js';

/** The order is fixed on arrival, so that a case does not move when it is decided. */
export function Queue({ item, student }: { item?: string; student?: StudentView }) {
  const cases = useMemo(() => {
    const open = queue();
    const isWanted = (each: Case) =>
      each.item.id === item && each.rows.some((row) => state.view.students[row] === student);
    // An address may name a case that has been decided since.
    const named = state.view.items.find(({ id }) => id === item);
    return named && !open.some(isWanted) ? [...casesOn(named).filter(isWanted), ...open] : open;
  }, [state.loads]);
  const totals = state.view.students.filter(({ hasTotalConflict }) => hasTotalConflict);
  return (
    <>
      {totals.length > 0 && (
        <p class="note short row names">
          Staff's adjustments conflict on {count(totals.length, 'total')}:
          {totals.map((each) => (
            <StudentLink key={each.name} student={each} />
          ))}
        </p>
      )}
      {cases.length === 0 ? (
        <Nothing title="Queue">No verdict is left to review.</Nothing>
      ) : (
        <Grading title="Most doubtful first" cases={cases} wanted={{ item, student }} view="queue" end={address()} />
      )}
    </>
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
      view="item"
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
