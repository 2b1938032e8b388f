/** The two files that grading a submission leaves. */

import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { updateJson } from '../core/files.js';
import { refuseToOverwrite } from '../core/own-files.js';
import type { Grade } from '../policy/finalize.js';
import { type Audit, auditOf } from '../report/audit.js';
import type { SealedVerdict } from './carry.js';
import { resultsOf } from './results.js';

export async function refuseForeignGradeFiles(folder: string): Promise<void> {
  await refuseToOverwrite(join(folder, 'results.json'), 'results');
  await refuseToOverwrite(join(folder, 'audit.json'), 'audit');
}

export async function writeGradeFiles(
  folder: string,
  assignment: Assignment,
  grade: Grade,
  carried?: readonly SealedVerdict[],
): Promise<{ audit: Audit; hasChanged: boolean }> {
  const audit = auditOf(assignment, grade);
  await updateJson(join(folder, 'results.json'), resultsOf(assignment, grade, carried));
  return { audit, hasChanged: await updateJson(join(folder, 'audit.json'), audit) };
}
