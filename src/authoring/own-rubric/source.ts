/** The instructor's own rubric, as lines of text with their places in its outline. */
import fs from 'fs-extra';
import { UsageError } from '../../core/errors.js';
import { readWholeDocument, UnreadableDocument } from '../../documents/read.js';
import { readTable } from '../../documents/table.js';
import { markOf } from '../../documents/unread.js';

export interface Line {
  text: string;
  /** A line belongs to the nearest one above it that is less deep. */
  depth: number;
  /** Of a table's row. */
  cells?: string[];
  /** It may be several lines, since a PDF does not say where a paragraph ends. */
  isJoined?: boolean;
}

export interface OwnRubric {
  path: string;
  lines: Line[];
}

const DEPTH = { paragraph: 10, list: 11, row: 100 };
const BULLET = /^(\s*)(?:[-*+•◦▪●○■]|\d+[.)]|[a-z][.)])\s/;
const MOST_CHARACTERS = 60_000;

const rowOf = (cells: readonly string[]): Line => {
  const tidy = cells.map((cell) => cell.replace(/\s+|<br\s*\/?>/g, ' ').trim());
  return { text: tidy.join(' | '), depth: DEPTH.row, cells: tidy };
};

function linesIn(paragraph: string, isMarkdown: boolean): Line[] {
  // Word's row is one paragraph, with line breaks in its cells.
  if (!isMarkdown && / \|(\s|$)/.test(paragraph)) return [rowOf(paragraph.split(/ ?\|(?=\s|$)/))];
  const isTable = /^[\s|:-]*-\s*\|[\s|:-]*$/m.test(paragraph);
  return paragraph.split('\n').map((text) => {
    if (isTable && text.includes('|')) return rowOf(text.replace(/^\s*\||\|\s*$/g, '').split(/(?<!\\)\|/));
    const indent = BULLET.exec(text)?.[1];
    return { text: text.trimEnd(), depth: indent === undefined ? DEPTH.paragraph : DEPTH.list + indent.length };
  });
}

export async function readOwnRubric(path: string): Promise<OwnRubric> {
  if (/\.(xlsx?|ods|numbers)$/i.test(path)) throw new UsageError(`${path} is a workbook. Save its sheet as CSV.`);
  const bytes = await fs.readFile(path).catch(() => {
    throw new UsageError(`Cannot read ${path}.`);
  });
  const all = /\.[ct]sv$/i.test(path) ? readTable(path, bytes).rows.map(rowOf) : await linesOfDocument(path, bytes);
  const lines = all.filter(({ text }) => /[\p{L}\d]/u.test(text));
  if (lines.length === 0) throw new UsageError(`${path} holds no text.`);
  if (lines.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS)
    throw new UsageError(
      `${path} has more than ${MOST_CHARACTERS} characters. Copy the rubric into a file of its own.`,
    );
  return { path, lines };
}

async function linesOfDocument(path: string, bytes: Buffer): Promise<Line[]> {
  const parts = await readWholeDocument(path, bytes).catch((error) => {
    throw error instanceof UnreadableDocument ? new UsageError(error.message) : error;
  });
  const lines = parts.flatMap((part): Line | Line[] =>
    part.kind === 'heading'
      ? { text: part.text, depth: part.level }
      : linesIn(part.text.replaceAll(markOf('highlight'), ''), /\.(md|markdown|txt)$/i.test(path)),
  );
  return /\.pdf$/i.test(path) ? lines.map((line) => ({ ...line, isJoined: true })) : lines;
}
