/** overrides.yaml, beside the rubric: a list of staff's decisions. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Override } from './assignment.js';
import { type Problem, suggest, validate } from './problems.js';
import { parseYaml } from './rubric-file.js';

export const OVERRIDES_FILE = 'overrides.yaml';

const text = z.string().trim().min(1, 'must not be empty');
const Entries = z.array(
  z.strictObject({
    submission: text,
    note: text,
    item: text.optional(),
    credit: z.number().min(0).max(1).optional(),
    waive_late: z.boolean().optional(),
  }),
);

export async function readOverrides(folder: string, itemIds: readonly string[]): Promise<Override[]> {
  const path = join(folder, OVERRIDES_FILE);
  if (!(await fs.pathExists(path))) return [];
  const { data, reject } = parseYaml(path, await fs.readFile(path));
  const { valid: entries = [], problems } = validate(Entries, data ?? []);
  const overrides = entries.flatMap(({ submission, note, item, credit, waive_late }, index): Override[] => {
    const complain = (cause: Problem['cause']) => problems.push({ place: [index], cause });
    if ((item === undefined) !== (credit === undefined) || (item === undefined && waive_late === undefined)) {
      complain('an override needs "item" and "credit", or "waive_late".');
    } else if (item && !itemIds.includes(item)) {
      complain(`no item has the id "${item}".${suggest(item, itemIds)}`);
    } else if (
      item &&
      entries.findIndex((other) => isSameSubmission(other.submission, submission) && other.item === item) < index
    ) {
      complain(`"${item}" is overridden twice for ${submission}.`);
    }
    return [
      ...(item && credit !== undefined ? [{ submission, note, item, credit }] : []),
      ...(waive_late ? [{ submission, note, waive_late }] : []),
    ];
  });
  if (problems.length > 0) throw reject(problems);
  return overrides;
}

/** Gradescope's pages and its CSV give the bare number. */
export const bareName = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/^submission_/, '');
export const isSameSubmission = (a: string, b: string): boolean => bareName(a) === bareName(b);
