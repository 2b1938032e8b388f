/** A run as it graded by itself. Staff's corrections are taken off, since they would flatter the model. */

import { basename, resolve } from 'node:path';
import { studentsIn } from '../class/run.js';
import { blankComments } from '../core/c-text.js';
import { isCFile } from '../core/files.js';
import { type Judgment, judgmentIn } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { toCents } from '../policy/score.js';
import { type AuditedFinding, creditIn, isOpen } from '../report/audit.js';
import { type Row, rowOf, type Student } from '../report/class/student.js';

export interface OwnItem {
  id: string;
  title: string;
  max: number;
  /** Neither, where the run has no grade of its own. */
  credit?: number;
  score?: number;
  judgment?: Judgment;
  isCorrected: boolean;
}

export interface OwnRow extends Pick<Row, 'name' | 'people' | 'model' | 'seconds' | 'cost' | 'first' | 'earlier'> {
  items: OwnItem[];
  /** What lateness leaves of the score. */
  share: number;
  isAdjusted: boolean;
  /** The same for submissions that differ only in spacing and comments. */
  content: string;
}

export interface Run {
  name: string;
  rows: OwnRow[];
}

function ownItem(entry: AuditedFinding): OwnItem {
  const { id, title, max_score: max, worth = max } = entry;
  // The mark on an item for staff corrects nothing, and the total needs it.
  const own = entry.kind === 'staff' ? entry : { ...entry, override: undefined };
  const item = { id, title, max, judgment: judgmentIn(entry), isCorrected: false };
  if (isOpen(own)) return item;
  const correction = creditIn(entry) - creditIn(own);
  // An older record does not say what a bonus or a penalty is worth.
  if (correction !== 0 && entry.worth === undefined && max === 0) return item;
  return { ...item, credit: creditIn(own), score: entry.score - correction * worth, isCorrected: correction !== 0 };
}

function ownRow(student: Student): OwnRow {
  const { name, people, model, seconds, cost, first, earlier } = rowOf(student);
  const { findings, lateness, adjustments = [] } = student.audit;
  const texts = student.sources.map(([file, text]) => (isCFile(file) ? blankComments(text) : text).replace(/\s+/g, ''));
  return {
    ...{ name, people, model, seconds, cost, first, earlier },
    items: findings.map(ownItem),
    share: 1 - (lateness?.share ?? 0),
    isAdjusted: adjustments.length > 0,
    content: texts.length > 0 ? hashOf(texts) : name,
  };
}

export async function readRun(path: string, name = basename(resolve(path))): Promise<Run> {
  const rows: OwnRow[] = [];
  for await (const student of studentsIn(path)) rows.push(ownRow(student));
  return { name, rows };
}

/** The items that most of some run's submissions wait for. Without them there would be nobody to compare. */
export function awaitedItems(runs: readonly Run[]): string[] {
  const awaitedIn = ({ rows }: Run) => {
    const open = rows.flatMap(({ items }) => items.flatMap(({ id, score }) => (score === undefined ? id : [])));
    return [...new Set(open)].filter((id) => open.filter((each) => each === id).length > rows.length / 2);
  };
  return [...new Set(runs.flatMap(awaitedIn))];
}

const sum = (values: readonly number[]) => toCents(values.reduce((all, value) => all + value, 0));

export const maximumWithout = (items: readonly OwnItem[], leftOut: readonly string[]): number =>
  sum(items.flatMap(({ id, max }) => (leftOut.includes(id) ? [] : max)));

/** Nothing, where an item that counts has no grade, or where none counts. */
export function scoreWithout({ items, share }: OwnRow, leftOut: readonly string[]): number | undefined {
  const scores = items.filter(({ id }) => !leftOut.includes(id)).map(({ score }) => score);
  const isWhole = scores.length > 0 && scores.every((score) => score !== undefined);
  return isWhole ? toCents(Math.max(0, sum(scores)) * share) : undefined;
}
