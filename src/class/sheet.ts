/** A run's grades.csv and report.html. */

import { join } from 'node:path';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { OVERRIDES_FILE } from '../assignment/overrides.js';
import { writeAtomically } from '../core/files.js';
import { refuseToOverwrite } from '../core/own-files.js';
import { classPage, embedded } from '../report/class/class-page.js';
import { classView } from '../report/class/class-view.js';
import { gradesCsv } from '../report/class/csv.js';
import { detailOf } from '../report/class/detail.js';
import { type Row, rowOf } from '../report/class/student.js';
import type { Html } from '../report/html.js';
import { blindSampleView, closeBlindSample, readBlindSamples } from './blind-sample.js';
import { namesIn, studentsIn } from './run.js';

export async function refuseForeignSheet(run: string): Promise<void> {
  await refuseToOverwrite(join(run, 'grades.csv'), 'sheet');
  await refuseToOverwrite(join(run, 'report.html'), 'page');
}

/** As after a review that was killed between a decision and the sheet. */
export function isSheetBehind(run: string, { folder }: Pick<Assignment, 'folder'>): boolean {
  const timeOf = (path: string) => fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return timeOf(join(folder, OVERRIDES_FILE)) > timeOf(join(run, 'report.html'));
}

export const writeCsv = (run: string, rows: readonly Row[]) =>
  writeAtomically(join(run, 'grades.csv'), gradesCsv(rows));

/** For the submissions that the run holds by now. */
export async function writeSheet(
  run: string,
  assignment: Assignment,
  students = studentsIn(run, assignment, namesIn(run)),
): Promise<Row[]> {
  const rows: Row[] = [];
  const details: Html[] = [];
  for await (const student of students) {
    details.push(embedded(`student-${rows.length}`, detailOf(student, assignment)));
    rows.push(rowOf(student, assignment));
  }
  await writeCsv(run, rows);
  const { view } = classView(assignment, rows);
  const sample = blindSampleView(await closeBlindSample(run, readBlindSamples(run), view), view);
  await writeAtomically(
    join(run, 'report.html'),
    classPage(view.title, [embedded('class', { ...view, sample }), ...details]),
  );
  return rows;
}
