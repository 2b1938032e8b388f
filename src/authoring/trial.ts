/** Grades work that the check makes up, or takes from the assignment. */
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Assignment, Item } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import { grade } from '../pipeline/assess.js';
import type { Grading, Services } from '../pipeline/grading.js';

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

export function gradePath(assignment: Assignment, path: string, services: Services): Promise<Grading> {
  return grade(assignment, { path, people: [], isBeforeDue: false }, services);
}

export async function gradeFiles(assignment: Assignment, files: Files<string>, services: Services): Promise<Grading> {
  const folder = await fs.mkdtemp(join(tmpdir(), 'rubricate-check-'));
  try {
    for (const [name, content] of files) await fs.outputFile(join(folder, name), content);
    return await gradePath(assignment, folder, services);
  } finally {
    await fs.remove(folder);
  }
}
