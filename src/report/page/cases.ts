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
  /** There was a reason to look at it, when it was lined up. */
  isDoubtful?: boolean;
}

export const studentsOf = ({ rows }: Case): StudentView[] => rows.flatMap((row) => state.view.students[row] ?? []);
export const studentOf = ({ rows }: Case) => state.view.students[rows[0] ?? 0] as StudentView;
export const cellOf = (each: Case) => studentOf(each).cells[each.column] as Cell;

export const isSettled = (cell: Cell): boolean => Boolean(cell.isDecided && !cell.hasConflict);
export const needsLook = (cell: Cell): boolean =>
  !isSettled(cell) && (cell.state === 'pending' || cell.flags !== undefined);
const isOpen = (cell: Cell) => needsLook(cell) || (!cell.isDecided && cell.judged !== undefined);
const isDoubtful = (cell: Cell) => needsLook(cell) || (!cell.isDecided && cell.doubts !== undefined);

/** Students share a case only while a key would mean the same for each. */
const standingOf = ({ identical, isDecided, credit, comment, criteria, hasConflict }: Cell) =>
  isDecided ? JSON.stringify([identical, credit, comment, criteria, hasConflict]) : identical;

/** A member that somebody has decided otherwise since becomes a case of its own, beside the others. */
export function regrouped(cases: Case[]): Case[] {
  const partsOf = (each: Case) => [
    ...groupBy(each.rows, (row) => standingOf(cellOf({ ...each, rows: [row] }))).values(),
  ];
  const isSplit = (each: Case) => each.rows.length > 1 && partsOf(each).length > 1;
  if (!cases.some(isSplit)) return cases;
  return cases.flatMap((each) => (isSplit(each) ? partsOf(each).map((rows) => ({ ...each, rows })) : each));
}

function casesFor(item: ItemView, isBlind: boolean): Case[] {
  const column = state.view.items.indexOf(item);
  const cells = state.view.students.map((student, row) => ({ row, cell: student.cells[column] as Cell }));
  // The verdict on identical work would give a sampled one away.
  const sampled = new Set(cells.filter(({ cell }) => cell.state === 'blind').map(({ cell }) => cell.identical));
  const shown = cells
    .filter(({ cell }) => sampled.has(cell.identical) === isBlind)
    .sort((a, b) => b.cell.priority - a.cell.priority);
  return [...groupBy(shown, ({ cell }) => standingOf(cell)).values()].map((group) => ({
    item,
    column,
    rows: group.map(({ row }) => row),
    isDoubtful: group.some(({ cell }) => isDoubtful(cell)),
  }));
}

const mostDoubtfulFirst = (cases: Case[]) =>
  cases
    .map((each) => {
      const cell = cellOf(each);
      return { each, cell, tier: cell.hasConflict ? 0 : each.isDoubtful ? 1 : cell.isDecided ? 3 : 2 };
    })
    .sort((a, b) => a.tier - b.tier || b.cell.priority - a.cell.priority || (a.cell.credit ?? 0) - (b.cell.credit ?? 0))
    .map(({ each }) => each);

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
