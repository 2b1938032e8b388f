/** The instructor's own sheet: Canvas's gradebook, or Moodle's grading worksheet in any language. */
import fs from 'fs-extra';
import * as z from 'zod';
import { UsageError } from '../../core/errors.js';
import { listOf } from '../../core/text.js';
import { readTable } from '../../documents/table.js';
import { Sender } from './download.js';

const Listed = z.object({
  /** Among the sheet's rows. */
  row: z.int(),
  /** What a download knows them by. */
  id: z.string(),
  /** What staff know them by. */
  label: z.string(),
  person: z.object({ name: z.string(), email: z.string(), id: z.string() }).partial(),
  /** The cells that a folder's name, or Gradescope's email or SID, may equal. */
  marks: z.array(z.string()),
  /** The submissions that are theirs. More than one is a mistake. */
  submissions: z.array(z.string()),
});
export type Listed = z.infer<typeof Listed>;

export const Gradebook = z.object({
  version: z.literal(1),
  system: Sender.shape.system,
  /** From the headings on. Checking each cell of a large one would hold up a review. */
  rows: z.custom<string[][]>(Array.isArray),
  delimiter: z.string(),
  hasBom: z.boolean(),
  hasDecimalComma: z.boolean(),
  /** Where the grades go, and what they are out of. */
  column: z.int(),
  max: z.number().optional(),
  students: z.array(Listed),
});
export type Gradebook = z.infer<typeof Gradebook>;

type Layout = Pick<Gradebook, 'system' | 'rows' | 'hasDecimalComma' | 'column' | 'max' | 'students'>;

interface Wanted {
  path: string;
  /** The rubric's. */
  title?: string;
  /** What the instructor called the column. */
  column?: string;
}

export const folded = (text = ''): string => text.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();
const wordsOf = (text = '') =>
  folded(text)
    .match(/[\p{L}\d]+/gu)
    ?.join(' ');

/** Both systems write two decimals, so the last mark is the decimal one. */
function numberIn(cell = ''): number | undefined {
  const text = folded(cell).replace(/[.,](?=.*[.,])/g, '');
  return /^\d+([.,]\d+)?(e\+?\d+)?$/.test(text) ? Number(text.replace(',', '.')) : undefined;
}

/** Every grade is scaled to it, so one that cannot be read must not pass for none. */
function maximumIn(cell: string, { path }: Wanted): number {
  const max = numberIn(cell);
  if (max === undefined) throw new UsageError(`${path}: the assignment's maximum, "${cell}", is not a number.`);
  return max;
}

export async function readGradebook(wanted: Wanted): Promise<Gradebook> {
  const { path } = wanted;
  const bytes = await fs.readFile(path).catch(() => {
    throw new UsageError(`Cannot read the sheet ${path}.`);
  });
  const { rows, delimiter } = readTable(path, bytes);
  const layout = canvasLayout(rows, wanted) ?? moodleLayout(rows, wanted);
  if (!layout) {
    throw new UsageError(
      `${path} is neither Canvas's gradebook, which has the columns "Student" and "ID", nor the grading worksheet of ` +
        'a Moodle assignment, whose rows start with "Participant" and a number.',
    );
  }
  if (layout.students.length === 0) throw new UsageError(`${path} lists no students.`);
  const [head = []] = layout.rows;
  const long = layout.students.find(({ row }) => layout.rows[row]?.slice(head.length).some((cell) => cell.trim()));
  if (long) throw new UsageError(`${path}: the row of ${long.label} has more cells than there are columns.`);
  // Canvas knows no tabs.
  return { version: 1, ...layout, delimiter: delimiter === ';' ? ';' : ',', hasBom: bytes[0] === 0xef };
}

export const columnOf = (head: readonly string[], ...names: string[]): number =>
  head.findIndex((cell) => names.includes(folded(cell)));
const filled = (cell?: string) => cell?.trim() || undefined;

function canvasLayout(all: string[][], wanted: Wanted): Layout | undefined {
  const start = all.findIndex((row) => columnOf(row, 'id') >= 0 && columnOf(row, 'student', 'lastname') >= 0);
  if (start < 0) return undefined;
  const rows = all.slice(start);
  const [head = []] = rows;
  const cell = (row: readonly string[], heading: string) => filled(row[columnOf(head, heading)]);
  const students = rows.flatMap((cells, row) => {
    // A spreadsheet may have formatted it as a number.
    const id = cell(cells, 'id')?.replace(/[.,]0{1,2}$|\D/g, '');
    if (!id) return [];
    const name = cell(cells, 'student') ?? `${cell(cells, 'lastname') ?? ''}, ${cell(cells, 'firstname') ?? ''}`;
    const [sid, login] = [cell(cells, 'sis user id'), cell(cells, 'sis login id')];
    const person = {
      name: name.split(', ').reverse().join(' '),
      id: sid,
      email: login?.includes('@') ? login : undefined,
    };
    return {
      row,
      id,
      label: `${person.name} (${id})`,
      person,
      marks: [id, sid ?? [], login ?? []].flat(),
      submissions: [],
    };
  });
  const hasGrades = (column: number) => students.some(({ row }) => numberIn(rows[row]?.[column]) !== undefined);
  const column = canvasColumn(head, wanted, hasGrades);
  const max = rows.find((row) => row.some((each) => folded(each) === 'points possible'))?.[column];
  return {
    system: 'Canvas',
    rows,
    students,
    column,
    max: filled(max) ? maximumIn(`${max}`, wanted) : undefined,
    hasDecimalComma: /,\d+\s*$/.test(max ?? ''),
  };
}

/** Canvas takes a column with these words for a total of its own. */
const RESERVED = /(Current|Final|Override) (Score|Points|Grade)/;

/** An assignment's heading is its title and its number. A wrong guess would overwrite another assignment's grades. */
function canvasColumn(head: readonly string[], wanted: Wanted, hasGrades: (column: number) => boolean): number {
  const titled = head.flatMap((heading, column) => {
    const [, title, number] = /^(.*)\((\d+)\)\s*$/s.exec(heading.normalize('NFKC')) ?? [];
    return title ? { column, heading, title, number, reserved: RESERVED.exec(title)?.[0] } : [];
  });
  const columns = titled.filter(({ reserved }) => !reserved);
  const name = wordsOf(wanted.column ?? wanted.title);
  const named = titled.filter(
    ({ heading, title, number }) => name && [heading, title, number].map(wordsOf).includes(name),
  );
  const isFree =
    wanted.column === undefined && columns.length === 1 && !columns.some(({ column }) => hasGrades(column));
  const [found, another] = isFree ? columns : named;
  if (found?.reserved && !another)
    throw new UsageError(
      `Canvas imports no column with "${found.reserved}" in its heading, so it would pass over "${found.heading.trim()}". ` +
        'Rename the assignment in Canvas, and export the gradebook again.',
    );
  if (found && !another) return found.column;
  if (columns.length === 0)
    throw new UsageError(`${wanted.path} has no assignment. Publish it in Canvas, and export the gradebook again.`);
  const choices = (another ? named : columns).map(({ heading }) => `"${heading.trim()}"`);
  if (wanted.column !== undefined && !found)
    throw new UsageError(`${wanted.path} has no assignment "${wanted.column}". It has ${listOf(choices, 50)}.`);
  throw new UsageError(
    `Which column of ${wanted.path} is ${wanted.column ?? wanted.title ?? 'this assignment'}? Name it with --column. ` +
      `It has ${listOf(choices, 50)}.`,
  );
}

const PARTICIPANT = /^\s*(\p{L}[\p{L}\p{M}\s/*:()_.-]*)(\d+)\s*$/u;

/** The headings are translated, but the order is not: the identifier is first, and the maximum follows the grade. */
function moodleLayout(all: string[][], wanted: Wanted): Layout | undefined {
  const english = all.findIndex((row) => columnOf(row, 'identifier') >= 0);
  const idColumn = english < 0 ? 0 : columnOf(all[english] ?? [], 'identifier');
  const identifierIn = (row: readonly string[]) => PARTICIPANT.exec(row[idColumn] ?? '');
  const start = english < 0 ? all.findIndex((row) => identifierIn(row) && row.filter(filled).length > 3) - 1 : english;
  const rows = all.slice(start);
  const [head = []] = rows;
  const body = rows.flatMap((cells, row) => (row > 0 && identifierIn(cells) ? { cells, row } : []));
  const first = body[0]?.cells;
  if (start < 0 || !first || columnOf(head, 'username', 'submission') >= 0) return undefined;

  const isMaximum = (column: number) =>
    body.every(({ cells }) => numberIn(cells[column]) && cells[column] === first[column]) &&
    body.every(({ cells }) => !filled(cells[column - 1]) || numberIn(cells[column - 1]) !== undefined);
  const maxColumn = english < 0 ? head.findLastIndex((_, at) => isMaximum(at)) : columnOf(head, 'maximum grade');
  if (maxColumn < 0 && english < 0 && head.length < 5) return undefined;
  if (maxColumn < 0)
    throw new UsageError(
      `${wanted.path} has no maximum grade. In Moodle, the assignment's grade must be of the type "Point".`,
    );
  const column = wanted.column
    ? columnOf(head, folded(wanted.column))
    : english < 0
      ? maxColumn - 1
      : columnOf(head, 'grade');
  if (column < 0)
    throw new UsageError(`${wanted.path} has no column "${wanted.column ?? 'Grade'}". Name it with --column.`);

  // A blind sheet has the status there, which students share.
  const hasNames = new Set(body.map(({ cells }) => cells[1])).size * 2 > body.length && column > 2;
  const nameColumn = english < 0 ? (hasNames ? 1 : -1) : columnOf(head, 'full name');
  const students = body.map(({ cells, row }) => {
    const [identifier = '', , id = ''] = identifierIn(cells) ?? [];
    const details = cells.filter(
      (cell, at) => filled(cell) && (english >= 0 || at < column) && ![column, maxColumn].includes(at),
    );
    const name = filled(cells[nameColumn]);
    const email = details.find((cell) => /^\s*\S+@\S+\s*$/.test(cell))?.trim();
    const person = { name, email, id: filled(cells[columnOf(head, 'id number')]) };
    return { row, id, label: name ? `${name} (${id})` : identifier.trim(), person, marks: details, submissions: [] };
  });
  // Moodle reads a point in every language, and a comma only in its own.
  const hasDecimalComma = english < 0 && /,\d+\s*$/.test(first[maxColumn] ?? '');
  return { system: 'Moodle', rows, students, column, max: maximumIn(first[maxColumn] ?? '', wanted), hasDecimalComma };
}
