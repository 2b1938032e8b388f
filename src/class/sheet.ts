/** A run's grades.csv and report.html, and what goes back to Canvas or Moodle. */

import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { OVERRIDES_FILE } from '../assignment/overrides.js';
import { modifiedAt, writeAtomically } from '../core/files.js';
import { refuseToOverwrite } from '../core/own-files.js';
import { classPage, embedded } from '../report/class/class-page.js';
import { classView } from '../report/class/class-view.js';
import { gradesCsv } from '../report/class/csv.js';
import { detailOf } from '../report/class/detail.js';
import { type Row, rowOf } from '../report/class/student.js';
import type { Html } from '../report/html.js';
import { blindSampleView, closeBlindSample, readBlindSamples } from './blind-sample.js';
import { updatePage, zipPages } from './lms/pages.js';
import { storedGradebook, writeUpload } from './lms/upload.js';
import { namesIn, readClassFile, studentsIn } from './run.js';

export async function refuseForeignSheet(run: string): Promise<void> {
  await refuseToOverwrite(join(run, 'grades.csv'), 'sheet');
  await refuseToOverwrite(join(run, 'report.html'), 'page');
}

/** As after a review that was killed between a decision and the sheet. */
export function isSheetBehind(run: string, { folder }: Pick<Assignment, 'folder'>): boolean {
  return modifiedAt(join(folder, OVERRIDES_FILE)) > modifiedAt(join(run, 'report.html'));
}

export async function writeCsv(run: string, rows: readonly Row[]): Promise<void> {
  await writeAtomically(join(run, 'grades.csv'), gradesCsv(rows));
  await writeUpload(run, rows);
}

/** For the submissions that the run holds by now. */
export async function writeSheet(
  run: string,
  assignment: Assignment,
  students = studentsIn(run, assignment, namesIn(run)),
): Promise<Row[]> {
  const rows: Row[] = [];
  const details: Html[] = [];
  const hasPages = readClassFile(run)?.senders ?? storedGradebook(run);
  for await (const student of students) {
    if (hasPages) await updatePage(run, assignment, student);
    details.push(embedded(`student-${rows.length}`, detailOf(student, assignment)));
    rows.push(rowOf(student, assignment));
  }
  await writeCsv(run, rows);
  await zipPages(
    run,
    rows.map(({ name }) => name),
  );
  const { view } = classView(assignment, rows);
  const sample = blindSampleView(await closeBlindSample(run, readBlindSamples(run), view), view);
  await writeAtomically(
    join(run, 'report.html'),
    classPage(view.title, [embedded('class', { ...view, sample }), ...details]),
  );
  return rows;
}
