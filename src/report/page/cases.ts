/** Lines up what there is to decide. */
import { groupBy } from '../../core/group.js';
import type { Cell, ItemView, StudentView } from '../class/view.js';
import { state } from './store.js';

/** One item of one piece of work, which several students may have handed in. */
export interface Case {
  item: ItemView;
  /** Of the item, among a student's cells. */
  column: number;
  /** Of the students, in the class. */
  rows: number[];
}

export const studentsOf = ({ rows }: Case): StudentView[] => rows.flatMap((row) => state.view.students[row] ?? []);
export const studentOf = ({ rows }: Case) => state.view.students[rows[0] ?? 0] as StudentView;
export const cellOf = (each: Case) => studentOf(each).cells[each.column] as Cell;

export const needsLook = (cell: Cell): boolean =>
  !cell.isDecided && (cell.state === 'pending' || cell.flags !== undefined);
const isOpen = (cell: Cell) => needsLook(cell) || (!cell.isDecided && cell.judged !== undefined);

function casesFor(item: ItemView, isBlind: boolean): Case[] {
  const column = state.view.items.indexOf(item);
  const cells = state.view.students.map((student, row) => ({ row, cell: student.cells[column] as Cell }));
  // The verdict on identical work would give a sampled one away.
  const sampled = new Set(cells.filter(({ cell }) => cell.state === 'blind').map(({ cell }) => cell.identical));
  const shown = cells
    .filter(({ cell }) => sampled.has(cell.identical) === isBlind)
    .sort((a, b) => b.cell.priority - a.cell.priority);
  const groups = groupBy(shown, ({ cell }) =>
    cell.isDecided ? `${cell.identical} ${cell.credit} ${cell.comment}` : cell.identical,
  );
  return [...groups.values()].map((group) => ({ item, column, rows: group.map(({ row }) => row) }));
}

const mostDoubtfulFirst = (cases: Case[]) =>
  cases.sort(
    (a, b) =>
      Number(cellOf(a).isDecided ?? false) - Number(cellOf(b).isDecided ?? false) ||
      cellOf(b).priority - cellOf(a).priority ||
      (cellOf(a).credit ?? 0) - (cellOf(b).credit ?? 0),
  );

export const casesOn = (item: ItemView): Case[] => mostDoubtfulFirst(casesFor(item, false));

export const queue = (): Case[] =>
  mostDoubtfulFirst(state.view.items.flatMap((item) => casesFor(item, false)).filter((each) => isOpen(cellOf(each))));

/** In the order of the items, so that staff keep one question in mind. */
export function sampledCases(): Case[] {
  const isBlind = (row: number, column: number) => Number(state.view.students[row]?.cells[column]?.state === 'blind');
  return state.view.items
    .flatMap((item) => casesFor(item, true))
    .map((each) => ({ ...each, rows: each.rows.toSorted((a, b) => isBlind(b, each.column) - isBlind(a, each.column)) }))
    .filter((each) => cellOf(each).state === 'blind');
}
