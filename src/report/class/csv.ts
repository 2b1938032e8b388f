import Papa from 'papaparse';
import { toCents } from '../../policy/score.js';
import type { Person } from '../../submission/identity.js';
import { printable } from '../render.js';
import type { Row, RowItem } from './student.js';

/** One row for each student. The BOM tells Excel that it is UTF-8. */
export function gradesCsv(rows: readonly Row[]): string {
  const items = rows.flatMap((row) => row.items);
  const [criteria, ids] = [
    [...new Set(items.map(({ criterion }) => criterion))],
    [...new Set(items.map(({ id }) => id))],
  ];
  const fixed = ['submission', 'name', 'sid', 'email', 'total', 'max', 'status'];
  const last = ['earlier', 'change', 'review', 'overridden'];
  const distinct = (name: string, kind: string, taken: readonly string[]) =>
    [...fixed, ...last, ...taken].includes(name) ? `${name} (${kind})` : name;
  const fields = [
    ...fixed,
    ...criteria.map((name) => distinct(name, 'criterion', ids)),
    ...ids.map((id) => distinct(id, 'item', [])),
    ...last,
  ];
  // What is pending has no points yet, which is not the same as none.
  const points = (some: readonly RowItem[]) =>
    some.length === 0 || some.some(({ credit }) => credit === undefined)
      ? ''
      : toCents(some.reduce((sum, { score }) => sum + score, 0));

  const data = rows.flatMap((row) =>
    (row.people.length > 0 ? row.people : [{}]).map(({ name = '', id = '', email = '' }: Person) => [
      ...[row.name, name, id, email].map(printable),
      ...[row.score, row.max, row.isProvisional ? 'provisional' : row.isPreview ? 'preview' : 'graded'],
      ...criteria.map((criterion) => points(row.items.filter((item) => item.criterion === criterion))),
      ...ids.map((wanted) => points(row.items.filter((item) => item.id === wanted))),
      ...[row.earlier ?? '', row.change ?? ''],
      printable(
        row.review
          .map((flag) => `${flag.id}: ${flag.reason}`)
          .join(' | ')
          .replace(/\s+/g, ' '),
      ).slice(0, 30_000),
      row.isOverridden ? 'yes' : '',
    ]),
  );
  return `\ufeff${Papa.unparse({ fields, data }, { escapeFormulae: /^\s*[=+\-@]|^[\t\r]/ })}\r\n`;
}
