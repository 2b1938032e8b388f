/** A run's grades.csv and report.html. */
import { join } from 'node:path';
import { writeAtomically } from '../core/files.js';
import { refuseToOverwrite } from '../core/own-files.js';
import { classPage } from '../report/class/class-page.js';
import { gradesCsv } from '../report/class/csv.js';
import { type Row, rowOf } from '../report/class/student.js';
import { namesIn, studentsIn } from './run.js';

export async function refuseForeignSheet(run: string): Promise<void> {
  await refuseToOverwrite(join(run, 'grades.csv'), 'sheet');
  await refuseToOverwrite(join(run, 'report.html'), 'page');
}

/** For the submissions that the run holds by now. */
export async function writeSheet(run: string, title = 'Regrade'): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const student of studentsIn(run, await namesIn(run))) rows.push(rowOf(student));
  await writeAtomically(join(run, 'grades.csv'), gradesCsv(rows));
  const pieces: string[] = [];
  for await (const piece of classPage(
    title,
    rows,
    studentsIn(
      run,
      rows.map(({ name }) => name),
    ),
  ))
    pieces.push(piece);
  await writeAtomically(join(run, 'report.html'), pieces.join(''));
  return rows;
}
