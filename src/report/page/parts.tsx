/** The small pieces that the views share. */
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Cell, Detail, ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { change, detailOf, state } from './store.js';

export const count = (number: number, noun: string) =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
export const rounded = (number: number) => Math.round(number * 100) / 100;
export const signed = (change?: number) => (change === undefined ? '' : `${change > 0 ? '+' : ''}${change}`);
export const isSameCredit = (a?: number, b?: number) => a !== undefined && b !== undefined && Math.abs(a - b) < 0.005;

export const levelName = ({ levels }: ItemView, credit: number) =>
  levels.find((level) => isSameCredit(level.credit, credit))?.name ?? `${Math.round(credit * 100)}%`;

export const Tag = ({ kind, children }: { kind: string; children: ComponentChildren }) => (
  <span class={`tag ${kind}`}>{children}</span>
);

export const StudentLink = ({ student }: { student: StudentView }) => (
  <a href={address('student', student)}>{labelOf(student)}</a>
);

export function Total({ student }: { student: StudentView }) {
  // The total would give away a verdict that staff are to grade blind.
  if (student.cells.some(({ state }) => state === 'blind')) return <Tag kind="quiet">in the audit</Tag>;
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
      {cell.flags && <Tag kind="flag">flagged</Tag>}
    </span>
  );
}

export function Table({
  label,
  headings,
  rows,
  empty,
}: {
  label: string;
  headings: string[];
  rows: ComponentChildren[][];
  empty?: string;
}) {
  if (rows.length === 0) return <p class="quiet">{empty}</p>;
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export const Scroller = ({
  label,
  kind = 'scroll',
  children,
}: {
  label: string;
  kind?: string;
  children: ComponentChildren;
}) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
  <section class={kind} aria-label={`${label} (scrolls)`} tabIndex={0}>
    {children}
  </section>
);

export function Meter({ share }: { share: number }) {
  return (
    <span class="meter">
      <span class="track">
        <span style={{ width: `${share * 100}%` }} />
      </span>{' '}
      {Math.round(share * 100)}%
    </span>
  );
}

/** The student's record, once it has come. It follows changes to the student. */
export function useDetail(student: StudentView): Detail | undefined {
  const [loaded, setLoaded] = useState<{ name: string; detail: Detail }>();
  useLayoutEffect(() => {
    let isWanted = true;
    detailOf(student.name).then(
      (detail) => isWanted && setLoaded({ name: student.name, detail }),
      (error) => change({ error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [student]);
  return loaded?.name === student.name ? loaded.detail : undefined;
}

/** Single keys, outside of text fields. */
export function useKeys(actions: Record<string, (() => void) | false | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const field = (event.target as HTMLElement).closest<HTMLElement>('textarea, select, input:not([type=checkbox])');
      if (field && event.key === 'Escape') field.blur();
      const action = latest.current[event.key];
      if (field || !action || !state.usesKeys || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      // A key that is held down must not decide a row of students unseen.
      if (!event.repeat || /^[jk]$/.test(event.key)) action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
