/** overrides.yaml, beside the rubric: a list of staff's decisions. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Criterion } from './assignment.js';
import { fraction, text } from './fields.js';
import { suggest, validate } from './problems.js';
import { parseYaml } from './rubric-file.js';

export const OVERRIDES_FILE = 'overrides.yaml';

export const Override = z.strictObject({
  submission: text,
  item: text.optional(),
  credit: fraction.optional(),
  waive_late: z.boolean().optional(),
  /** Points added to the total. */
  adjust: z.number().optional(),
  /** For staff. */
  note: text,
  /** For the student. */
  feedback: text.optional(),
  by: text.optional(),
  at: text.refine((time) => !Number.isNaN(Date.parse(time)), 'must be a time such as 2026-03-01T14:00Z').optional(),
  /** The hash of the work that it was made for. */
  work: text
    .toLowerCase()
    .regex(/^[\da-f]{12,64}$/, 'must be the hash that `rubricate explain` shows')
    .optional(),
});
export type Override = z.infer<typeof Override>;

type Items = readonly Pick<Criterion, 'items'>[];

export async function readOverrides(folder: string, criteria: Items): Promise<Override[]> {
  const path = join(folder, OVERRIDES_FILE);
  return (await fs.pathExists(path)) ? parseOverrides(path, await fs.readFile(path), criteria) : [];
}

/** One for each entry of the file, in its order. */
export function parseOverrides(path: string, bytes: Buffer, criteria: Items): Override[] {
  const { data, reject } = parseYaml(path, bytes);
  const { valid: entries = [], problems } = validate(z.array(Override), data ?? []);
  const ids = criteria.flatMap(({ items }) => items.map(({ id }) => id));
  const undated = new Set<string>();
  const overrides = entries.map((entry, index) => {
    const complain = (cause: string) => problems.push({ place: [index], cause });
    const { submission, credit, waive_late, adjust, at } = entry;
    const item = entry.item === undefined || ids.includes(entry.item) ? entry.item : numbered(criteria, entry.item);
    const subject = `${bareName(submission)} ${item}`;
    if (entry.item && !item) {
      const hint = /^[\d.]+$/.test(entry.item) ? '' : suggest(entry.item, ids);
      complain(`no item has the id "${entry.item}".${hint}`);
    } else if ((item === undefined) !== (credit === undefined) || (item ?? waive_late ?? adjust) === undefined) {
      complain('an override needs "item" and "credit", or "adjust", or "waive_late".');
    } else if (item && !at && undated.has(subject)) {
      complain(`"${item}" is overridden twice for ${submission}. Remove one, or give the later one an "at".`);
    }
    if (!at) undated.add(subject);
    return { ...entry, item };
  });
  if (problems.length > 0) throw reject(problems);
  return overrides;
}

/** Students and staff see an item's number, such as 2.1, and not its id. */
function numbered(criteria: Items, number: string): string | undefined {
  const [, criterion, position] = /^(\d+)\.(\d+)$/.exec(number) ?? [];
  return criteria[Number(criterion) - 1]?.items[Number(position) - 1]?.id;
}

/** Gradescope's pages and its CSV give the bare number. */
export const bareName = (name: string): string =>
  name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/^submission_/, '');
export const isSameSubmission = (a: string, b: string): boolean => bareName(a) === bareName(b);
