import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Criterion } from './assignment.js';
import { bareName, OVERRIDES_FILE, Override } from './overrides.js';
import { suggest, validate } from './problems.js';
import { parseYaml } from './rubric-file.js';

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
