/** Each student's feedback as a page, and all of them in a zip that Canvas or Moodle hands out. */
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fs from 'fs-extra';
import { ZipFile } from 'yazl';
import type { Assignment } from '../../assignment/assignment.js';
import { UsageError } from '../../core/errors.js';
import { modifiedAt, writeAtomically } from '../../core/files.js';
import { refuseToOverwrite } from '../../core/own-files.js';
import { feedbackPage } from '../../gradescope/preview.js';
import { resultsOf } from '../../gradescope/results.js';
import type { Student } from '../../report/class/student.js';
import { gradeOf, readClassFile } from '../run.js';

export const PAGES_FILE = 'feedback.zip';
const PAGE_FILE = 'feedback.html';

export async function refuseForeignPages(run: string, names: readonly string[]): Promise<void> {
  const zip = join(run, PAGES_FILE);
  if (fs.existsSync(zip) && !readClassFile(run)?.senders)
    throw new UsageError(`${zip} exists, and is not one that Rubricate wrote. Move it, or name another --out folder.`);
  for (const name of names) await refuseToOverwrite(join(run, name, PAGE_FILE), 'page');
}

/** A page that is newer than its grade is left alone, so a review pays only for the students that it changed. */
export async function updatePage(run: string, assignment: Assignment, student: Student): Promise<void> {
  const pathOf = (file: string) => join(run, student.name, file);
  const gradedAt = Math.max(modifiedAt(pathOf('audit.json')), modifiedAt(pathOf('results.json')));
  if (modifiedAt(pathOf(PAGE_FILE)) > gradedAt) return;
  const results = resultsOf(assignment, gradeOf(assignment, student), [], 'html');
  await writeAtomically(pathOf(PAGE_FILE), feedbackPage(assignment.title ?? 'Feedback', results, student.audit));
}

/** Does nothing for a class that came from no download. */
export async function zipPages(run: string, names: readonly string[]): Promise<void> {
  const senders = new Map(readClassFile(run)?.senders);
  if (senders.size === 0) return;
  const zip = new ZipFile();
  for (const name of names) {
    const page = senders.get(name)?.page;
    if (page) zip.addFile(join(run, name, PAGE_FILE), page.replaceAll(/[\\:]/g, ' '), { compressionLevel: 1 });
  }
  zip.on('error', (error) => zip.outputStream.emit('error', error)).end();
  await writeAtomically(join(run, PAGES_FILE), await buffer(zip.outputStream));
}
