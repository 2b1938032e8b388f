/** The two files that grading a submission leaves. */
import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { writeJsonAtomically } from '../core/files.js';
import type { Chat } from '../model/chat.js';
import { type Audit, auditOf } from '../pipeline/audit.js';
import type { Grading } from '../pipeline/grading.js';
import type { Rulings } from '../pipeline/rulings.js';
import { type Lateness, score } from '../policy/score.js';
import type { Format } from '../report/render.js';
import { type Results, resultsOf } from './results.js';

export interface Report {
  results(format?: Format): Results;
  audit(): Audit;
}

export interface ReportContext {
  model: Chat['identity'];
  carries?: readonly unknown[];
  rulings?: Rulings;
  lateness?: Lateness;
  attempts?: number[];
}

export function reportOn(
  assignment: Assignment,
  grading: Grading,
  { model, carries = [], rulings, lateness, attempts }: ReportContext,
): Report {
  const grade = score(assignment.criteria, grading.findings, rulings, lateness);
  return {
    results: (format = assignment.feedback.format) =>
      resultsOf(assignment, grading, grade, { model, format, carries, attempts }),
    audit: () => auditOf(assignment, grading, grade, model),
  };
}

export async function writeReport(report: Report, folder: string): Promise<void> {
  await writeJsonAtomically(join(folder, 'results.json'), report.results());
  await writeJsonAtomically(join(folder, 'audit.json'), report.audit());
}
