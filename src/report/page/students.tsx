/** The class as a table. Its search and its order are part of the address. */
import { useState } from 'preact/hooks';
import type { StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { count, Points, Scroller, StudentLink, signed, Total } from './parts.js';
import { go, state } from './store.js';

const FIRST_ROWS = 100;
const collator = new Intl.Collator('en', { numeric: true });
const folded = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

export function Students({ query }: { query: URLSearchParams }) {
  const { items, students } = state.view;
  const [showsAll, setShowsAll] = useState(false);
  const [find, sort, isFalling] = [
    query.get('find') ?? '',
    query.get('sort') ?? 'Student',
    query.get('order') === 'falling',
  ];
  const set = (changes: Record<string, string>) =>
    go(`${address('students')}?${new URLSearchParams({ ...Object.fromEntries(query), ...changes })}`, true);

  const idsOf = ({ people }: StudentView) => people.flatMap(({ id }) => id ?? []).join(', ');
  const columns = [
    { heading: 'Student', order: labelOf, cell: (student: StudentView) => <StudentLink student={student} /> },
    ...(!state.hidesNames && students.some(idsOf) ? [{ heading: 'Id', order: idsOf, cell: idsOf }] : []),
    {
      heading: 'Score',
      order: ({ score }: StudentView) => score,
      cell: (student: StudentView) => <Total student={student} />,
    },
    ...(students.some(({ change }) => change !== undefined)
      ? [
          {
            heading: 'Change',
            order: ({ change = 0 }: StudentView) => change,
            cell: ({ change }: StudentView) => signed(change),
          },
        ]
      : []),
    ...items.map(({ number, title }, column) => ({
      heading: `${number} ${title}`,
      order: ({ cells }: StudentView) => cells[column]?.credit ?? -1,
      cell: ({ cells }: StudentView) => cells[column] && <Points cell={cells[column]} />,
    })),
  ];

  // Each field is searched by itself, and no score is, so that "07" finds s07 alone.
  const fieldsOf = (student: StudentView) => [
    student.slip,
    ...(state.hidesNames ? [labelOf(student)] : [student.name, ...student.people.flatMap(Object.values)]),
  ];
  const order = columns.find(({ heading }) => heading === sort)?.order ?? labelOf;
  const shown = students
    .filter((student) => !find || fieldsOf(student).some((field) => folded(field ?? '').includes(folded(find.trim()))))
    .map((student) => ({ student, value: order(student) }))
    .sort(
      (a, b) =>
        (isFalling ? -1 : 1) *
        (typeof a.value === 'number' ? a.value - Number(b.value) : collator.compare(a.value, `${b.value}`)),
    );

  return (
    <>
      <header class="heading">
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
            placeholder="name, id or submission"
            onInput={(event) => set({ find: event.currentTarget.value })}
          />
        </label>
      </header>
      <Scroller label="Students" kind="card scroll tall">
        <table>
          <thead>
            <tr>
              {columns.map(({ heading }) => (
                <th
                  key={heading}
                  scope="col"
                  aria-sort={heading !== sort ? undefined : isFalling ? 'descending' : 'ascending'}
                >
                  <button
                    type="button"
                    onClick={() => set({ sort: heading, order: heading === sort && !isFalling ? 'falling' : 'rising' })}
                  >
                    {heading}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.slice(0, showsAll ? undefined : FIRST_ROWS).map(({ student }) => (
              <tr key={student.name}>
                {columns.map(({ heading, cell }) => (
                  <td key={heading}>{cell(student)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {!showsAll && shown.length > FIRST_ROWS && (
          <p>
            <button type="button" onClick={() => setShowsAll(true)}>
              Show all {shown.length.toLocaleString('en')}
            </button>
          </p>
        )}
      </Scroller>
    </>
  );
}
