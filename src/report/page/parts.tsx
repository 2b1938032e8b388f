/** The small pieces that the views share. */
import type { ComponentChildren, ComponentProps, RenderableProps } from 'preact';
import { useLayoutEffect, useMemo, useReducer, useRef } from 'preact/hooks';
import type { Cell, Detail, ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { useKeys } from './keys.js';
import { maskedDetail } from './names.js';
import { change, detailAtHand, detailOf, go, state } from './store.js';

export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
export const rounded = (number: number) => Math.round(number * 100) / 100;
export const signed = (change?: number) => (change === undefined ? '' : `${change > 0 ? '+' : ''}${change}`);
export const isSameCredit = (a?: number, b?: number) => a !== undefined && b !== undefined && Math.abs(a - b) < 0.005;

export const levelName = ({ levels }: ItemView, credit: number) =>
  levels.find((level) => isSameCredit(level.credit, credit))?.name ?? `${Math.round(credit * 100)}%`;

export const Tag = ({ kind, children }: RenderableProps<{ kind: string }>) => (
  <span class={`tag ${kind}`}>{children}</span>
);

export const Button = (props: ComponentProps<'button'>) => <button type="button" {...props} />;

export const Card = ({ title, label, children }: RenderableProps<{ title?: string; label?: string }>) => (
  <section class="card" aria-label={label}>
    {title && <h2>{title}</h2>}
    {children}
  </section>
);

export const StudentLink = ({ student }: { student: StudentView }) => (
  <a href={address('student', student)}>{labelOf(student)}</a>
);

export function Total({ student }: { student: StudentView }) {
  // The total would give away a verdict that staff are to grade blind.
  if (student.isBlind) return <Tag kind="quiet">in the audit</Tag>;
  return (
    <span>
      {student.score} / {state.view.max} {student.isProvisional && <Tag kind="pending">provisional</Tag>}{' '}
      {student.isOverridden && <Tag kind="staff">overridden</Tag>}
    </span>
  );
}

export function Points({ cell }: { cell: Cell }) {
  if (cell.state === 'blind') return <Tag kind="quiet">in the audit</Tag>;
  if (cell.state === 'pending') return <Tag kind="pending">pending</Tag>;
  return (
    <span>
      {cell.score} {cell.isDecided && <Tag kind="staff">{cell.isOverridden ? 'overridden' : 'by staff'}</Tag>}
      {cell.flags && <Tag kind="short">{cell.hasConflict ? 'in conflict' : 'flagged'}</Tag>}
    </span>
  );
}

/** What each column shows of a row, by its heading. One that is false is left out. */
type Columns<Row> = Record<string, ((row: Row) => ComponentChildren) | false>;

interface TableProps<Row> {
  label: string;
  rows: Row[];
  columns: Columns<Row>;
  empty?: string;
}

export function Table<Row>({ label, empty, ...grid }: TableProps<Row>) {
  if (grid.rows.length === 0) return <p class="quiet">{empty}</p>;
  return (
    <Scroller label={label}>
      <Grid {...grid} head={(heading) => <th scope="col">{heading}</th>} />
    </Scroller>
  );
}

export function Grid<Row>(props: { rows: Row[]; columns: Columns<Row>; head(heading: string): ComponentChildren }) {
  const shown = Object.entries(props.columns).flatMap(([heading, cell]) => (cell ? { heading, cell } : []));
  return (
    <table>
      <thead>
        <tr>{shown.map(({ heading }) => props.head(heading))}</tr>
      </thead>
      <tbody>
        {props.rows.map((row, index) => (
          <tr key={index}>
            {shown.map(({ heading, cell }) => (
              <td key={heading}>{cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const Scroller = ({ label, kind = 'scroll', children }: RenderableProps<{ label: string; kind?: string }>) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
  <section class={kind} aria-label={`${label} (scrolls)`} tabIndex={0}>
    {children}
  </section>
);

/** The addresses of the cases before and after this one. */
export function Neighbours({ previous, next }: { previous?: string; next?: string }) {
  useKeys({ j: next ? () => go(next) : undefined, k: previous ? () => go(previous) : undefined });
  return (
    <>
      {previous && (
        <a class="button" href={previous}>
          <kbd>k</kbd> Previous
        </a>
      )}
      {next && (
        <a class="button" href={next}>
          <kbd>j</kbd> Next
        </a>
      )}
    </>
  );
}

export const Meter = ({ share }: { share: number }) => (
  <span class="meter">
    <progress value={share} aria-hidden /> {Math.round(share * 100)}%
  </span>
);

/** The student's record, once it has come. It follows changes to the student. */
export function useDetail(student: StudentView): Detail | undefined {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  // The old record stays on the screen until the new one has come.
  const shown = useRef<{ name: string; detail?: Detail }>();
  const detail =
    detailAtHand(student.name) ?? (shown.current?.name === student.name ? shown.current.detail : undefined);
  shown.current = { name: student.name, detail };
  useLayoutEffect(() => {
    let isWanted = true;
    detailOf(student.name).then(
      (latest) => isWanted && latest !== shown.current?.detail && redraw(),
      (error) => change({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [student]);
  return useMemo(() => detail && maskedDetail(detail, student), [detail, state.hidesNames]);
}
