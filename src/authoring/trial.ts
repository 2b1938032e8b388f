/** Grades work that the check makes up, or takes from the assignment. */

import { join } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import type { SubmissionRecord } from '../core/record.js';
import { makeScratch } from '../core/scratch.js';
import { assess } from '../pipeline/assess.js';
import type { Services } from '../pipeline/assessment.js';
import { findingsOf } from '../policy/findings.js';

export interface Remark {
  /** A fault fails the check. */
  level: 'ok' | 'warning' | 'fault';
  text: string;
}

export const ok = (text: string): Remark => ({ level: 'ok', text });
export const warning = (text: string): Remark => ({ level: 'warning', text });
export const fault = (text: string): Remark => ({ level: 'fault', text });

export function withItems(assignment: Assignment, items: Item[]): Assignment {
  const feedback = { ...assignment.feedback, summary: false };
  return { ...assignment, feedback, criteria: [{ name: 'Check', points: 1, type: 'normal', items }] };
}

/** Its findings are as they would count, so every item has one. */
export async function gradePath(assignment: Assignment, path: string, services: Services): Promise<SubmissionRecord> {
  const record = await assess(
    { ...assignment, repair: undefined, mistakes: [] },
    { source: path, people: [], history: { attempts: [] } },
    { ...services, usesDebugger: false },
  );
  const findings = itemsOf(assignment).map(findingsOf(assignment, record));
  return { ...record, findings: new Map(findings.map((finding) => [finding.id, finding])) };
}

export async function gradeFiles(assignment: Assignment, files: Files, services: Services) {
  const scratch = await makeScratch();
  try {
    for (const [name, content] of files) await fs.outputFile(join(scratch.path, name), content);
    return await gradePath(assignment, scratch.path, services);
  } finally {
    await scratch.remove();
  }
}
