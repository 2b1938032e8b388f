/** A CSV file, as a spreadsheet saves it in any country. */
import Papa from 'papaparse';
import { UsageError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import { decodeText } from './decode.js';

const DELIMITERS = [',', ';', '\t'];

/** Papa's own guess is misled by a title above the table, and by commas in the cells of a file with semicolons. */
function regularity(rows: readonly string[][]): number {
  const byWidth = [...groupBy(rows, ({ length }) => length)];
  return Math.max(0, ...byWidth.map(([width, alike]) => (width - 1) * alike.length));
}

export function readTable(name: string, bytes: Buffer): { rows: string[][]; delimiter: string } {
  const text = decodeText(bytes).replace(/^"?sep=.+\n/, '');
  if (text.includes('\0')) throw new UsageError(`${name} is not a CSV file. Save the sheet as CSV.`);
  const { data, errors, meta } = DELIMITERS.map((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, newline: '\n' }),
  ).reduce((best, other) => (regularity(other.data) > regularity(best.data) ? other : best));
  if (errors[0]) throw new UsageError(`${name}, row ${(errors[0].row ?? 0) + 1}: ${errors[0].message}.`);
  return { rows: data.filter((row) => row.some((cell) => cell.trim())), delimiter: meta.delimiter };
}
