/** The class as a table. Its search and its order are part of the address. */
import { useState } from 'preact/hooks';
import type { Cell, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { isNamed } from './names.js';
import { Button, count, Grid, Points, Scroller, StudentLink, signed, Total } from './parts.js';
import { go, state } from './store.js';

const FIRST_ROWS = 100;
const collator = new Intl.Collator('en', { numeric: true });

/** A column for each item, by its heading. */
const byItem = <Value,>(of: (cell?: Cell) => Value) =>
  Object.fromEntries(
    state.view.items.map(({ number, title }, at) => [`${number} ${title}`, ({ cells }: StudentView) => of(cells[at])]),
  );

export function Students({ query }: { query: URLSearchParams }) {
  const { students } = state.view;
  const [showsAll, setShowsAll] = useState(false);
  const { find = '', sort = 'Student', order: direction } = Object.fromEntries(query);
  const isFalling = direction === 'falling';
  const set = (changes: Record<string, string>) =>
    go(`${address('students')}?${new URLSearchParams({ ...Object.fromEntries(query), ...changes })}`, true);

  const idsOf = ({ people }: StudentView) => people.flatMap(({ id }) => id ?? []).join(', ');
  const columns = {
    Student: (student: StudentView) => <StudentLink student={student} />,
    Id: !state.hidesNames && students.some(idsOf) && idsOf,
    Score: (student: StudentView) => <Total student={student} />,
    Change: students.some(({ change }) => change !== undefined) && (({ change }: StudentView) => signed(change)),
    ...byItem((cell) => cell && <Points cell={cell} />),
  };
  const orders: Record<string, false | ((student: StudentView) => string | number)> = {
    Id: columns.Id,
    Score: ({ score, isBlind }) => (isBlind ? -1 : score),
    Change: columns.Change && (({ change = 0 }) => change),
    ...byItem((cell) => cell?.credit ?? -1),
  };

  // No score is searched, so that "07" finds s07 alone.
  const holds = (text = '') => text.toLowerCase().includes(find.trim().toLowerCase());
  const isFound = (student: StudentView) =>
    holds(student.slip) || (state.hidesNames ? holds(labelOf(student)) : isNamed(student, find));
  const order = (Object.hasOwn(orders, sort) && orders[sort]) || labelOf;
  const shown = students
    .filter(isFound)
    .map((student) => ({ student, value: order(student) }))
    .sort(
      (a, b) =>
        (isFalling ? -1 : 1) *
        (typeof a.value === 'number' ? a.value - Number(b.value) : collator.compare(a.value, `${b.value}`)),
    );
  const rows = shown.slice(0, showsAll ? undefined : FIRST_ROWS).map(({ student }) => student);
  const head = (heading: string) => (
    <th scope="col" aria-sort={heading !== sort ? undefined : isFalling ? 'descending' : 'ascending'}>
      <Button onClick={() => set({ sort: heading, order: heading === sort && !isFalling ? 'falling' : 'rising' })}>
        {heading}
      </Button>
    </th>
  );

  return (
    <>
      <header class="row heading">
        <h1>
          Students{' '}
          <span class="quiet" role="status">
            {count(shown.length, 'submission')}
          </span>
        </h1>
        <label class="inline">
          Find{' '}
          <input
            type="search"
            value={find}
            placeholder={state.hidesNames ? 'number' : 'name, id or submission'}
            onInput={(event) => set({ find: event.currentTarget.value })}
          />
        </label>
      </header>
      <Scroller label="Students" kind="card scroll tall">
        <Grid rows={rows} columns={columns} head={head} />
        {!showsAll && shown.length > FIRST_ROWS && (
          <p>
            <Button onClick={() => setShowsAll(true)}>Show all {shown.length.toLocaleString('en')}</Button>
          </p>
        )}
      </Scroller>
    </>
  );
}
