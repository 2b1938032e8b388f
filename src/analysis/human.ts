/** Human grades: Gradescope's own CSV, or `submission,score` with further columns, as spreadsheets save them. */
import fs from 'fs-extra';
import Papa from 'papaparse';
import { UsageError } from '../core/errors.js';
import { decodeText } from '../documents/decode.js';

export type HumanRow = Awaited<ReturnType<typeof readHumanGrades>>[number];

const HEADING_ROW = /^(?:.*[,;\t])?[" ]*(?:submission(?: id)?|sid|email)[" ]*(?:[,;\t].*)?$/im;
const GRADER = /^(score|grader|rater|marker|human)[ _-]?(\d+|[a-e]|(?<=[ _-])\w+)$/;

export function numberIn(cell = ''): number | undefined {
  const value = cell.trim() === '' ? Number.NaN : Number(cell.replace(',', '.'));
  return Number.isFinite(value) ? value : undefined;
}

export async function readHumanGrades(path: string) {
  const bytes = await fs.readFile(path).catch(() => {
    throw new UsageError(`Cannot read the human grades ${path}.`);
  });
  const whole = decodeText(bytes);
  if (whole.includes('\0')) throw new UsageError(`${path} is not a CSV file. Save the sheet as CSV.`);
  // A title, or Excel's "sep=" line, may stand above the headings.
  const above = whole.slice(0, Math.max(0, whole.search(HEADING_ROW)));
  const text = whole.slice(above.length);
  const firstRow = above.split('\n').length;
  // From the heading alone, since the rows may have decimal commas.
  const delimiter = /^[^\n]*?([,;\t])/.exec(text)?.[1] ?? ',';
  const { data, errors } = Papa.parse<string[]>(text, {
    delimiter,
    transform: (cell) => cell.trim().replace(/^"(.*)"$/, '$1'),
  });
  if (errors[0]) throw new UsageError(`${path}, row ${(errors[0].row ?? 0) + firstRow}: ${errors[0].message}.`);
  const [head = [], ...body] = data;
  const headings = head.map((heading) => heading.toLowerCase().replace(/\s+/g, ' '));

  const named = headings.filter((heading) => GRADER.test(heading));
  const overall = headings.filter((heading) => /^(score|total score|total)$/.test(heading)).slice(0, 1);
  // Beside a first grader's own column, "score" is the graders' mean and not one more.
  const graders =
    named.length > 1 && named.some((heading) => /(1|[ _-]a)$/.test(heading)) ? named : [...overall, ...named];
  if (graders.length === 0 || !headings.some((heading) => /^(submission( id)?|sid|email)$/.test(heading))) {
    throw new UsageError(
      `${path} needs the columns "submission" and "score", or Gradescope's own. It has: ${head.join(', ')}.`,
    );
  }

  return body.flatMap((row, index) => {
    if (row.every((cell) => cell === '')) return [];
    const place = `${path}, row ${firstRow + index + 1}`;
    if (row.slice(headings.length).some(Boolean))
      throw new UsageError(`${place} has more cells than there are columns. Is a decimal comma unquoted?`);
    const cells = new Map(headings.map((heading, column) => [heading, row[column] ?? '']));
    const scores = graders.map((heading) => {
      const cell = cells.get(heading) ?? '';
      if (numberIn(cell) === undefined && !/^(|-|n\/?a)$/i.test(cell))
        throw new UsageError(`${place}: "${cell}" under "${heading}" is not a number.`);
      return /^(missing|ungraded)$/i.test(cells.get('status') ?? '') ? undefined : numberIn(cell);
    });
    const submission = cells.get('submission') ?? cells.get('submission id') ?? '';
    const [sid, email] = [cells.get('sid') ?? '', cells.get('email') ?? ''];
    return {
      /** Where it is, to name it by. */
      label: submission || email || sid || `row ${firstRow + index + 1}`,
      submission,
      sid,
      email,
      /** One for each grader. */
      scores,
      max: numberIn(cells.get('max points')),
      /** By heading, in lower case. */
      cells,
    };
  });
}
