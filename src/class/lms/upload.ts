/** A run's upload.csv: the instructor's sheet with the grades filled in, for import. */
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fs from 'fs-extra';
import Papa from 'papaparse';
import { UsageError } from '../../core/errors.js';
import { writeAtomically } from '../../core/files.js';
import { toCents } from '../../policy/score.js';
import type { Row } from '../../report/class/student.js';
import { readStored } from '../run.js';
import { Gradebook, type Listed } from './gradebook.js';
import { lockTest } from './worksheet.js';

export const UPLOAD_FILE = 'upload.csv';
/** The sheet as it was given, so that it can be filled in again. */
const GRADEBOOK_FILE = '.gradebook.json';

const ROWS_AT_A_TIME = 100;

export const storedGradebook = (run: string) => readStored(Gradebook, join(run, GRADEBOOK_FILE));

export async function storeGradebook(run: string, gradebook: Gradebook): Promise<void> {
  const [path, upload] = [join(run, GRADEBOOK_FILE), join(run, UPLOAD_FILE)];
  if (fs.existsSync(upload) && !fs.existsSync(path))
    throw new UsageError(
      `${upload} exists, and is not one that Rubricate wrote. Move it, or name another --out folder.`,
    );
  await writeAtomically(path, JSON.stringify(gradebook));
}

/** What became of a student's cell. Without a `grade`, it stays as it was. */
export interface Filled {
  student: Listed;
  outcome: 'graded' | 'capped' | 'provisional' | 'preview' | 'excused' | 'absent' | 'ambiguous' | 'locked' | 'unread';
  grade?: string;
}

export function fill(gradebook: Gradebook, rows: readonly Row[]): Filled[] {
  const { system, column, max, hasDecimalComma } = gradebook;
  const byName = new Map(rows.map((row) => [row.name, row]));
  const isLocked = lockTest(gradebook);
  return gradebook.students.map((student): Filled => {
    const [name, another] = student.submissions;
    if (/^\s*EX\s*$/i.test(gradebook.rows[student.row]?.[column] ?? '')) return { student, outcome: 'excused' };
    if (name === undefined || another !== undefined) return { student, outcome: another ? 'ambiguous' : 'absent' };
    if (isLocked(student)) return { student, outcome: 'locked' };
    const row = byName.get(name);
    // A zero needs proof, and here nobody could tell the student in time to hand in again.
    if (row?.unread === 'all' && !row.items.every(({ isDecided }) => isDecided)) return { student, outcome: 'unread' };
    if (!row || row.isProvisional) return { student, outcome: 'provisional', grade: '' };
    if (row.isPreview) return { student, outcome: 'preview', grade: '' };
    const points = max && row.max > 0 ? toCents((row.score * max) / row.max) : row.score;
    // Moodle would skip the row without a word.
    const isCapped = system === 'Moodle' && max !== undefined && points > max;
    const grade = `${isCapped ? max : points}`.replace('.', hasDecimalComma ? ',' : '.');
    return { student, outcome: isCapped ? 'capped' : 'graded', grade };
  });
}

/** Does nothing for a run that was given no sheet. It works in short steps, so that a review's decision never waits for it. */
export async function writeUpload(run: string, rows: readonly Row[]): Promise<void> {
  await setImmediate();
  const gradebook = storedGradebook(run);
  if (!gradebook) return;
  await setImmediate();
  const { column, delimiter, hasBom } = gradebook;
  for (const { student, grade } of fill(gradebook, rows))
    if (grade !== undefined) (gradebook.rows[student.row] as string[])[column] = grade;
  let text = hasBom ? '\ufeff' : '';
  for (let at = 0; at < gradebook.rows.length; at += ROWS_AT_A_TIME) {
    await setImmediate();
    text += `${Papa.unparse(gradebook.rows.slice(at, at + ROWS_AT_A_TIME), { delimiter })}\r\n`;
  }
  await writeAtomically(join(run, UPLOAD_FILE), text);
}
