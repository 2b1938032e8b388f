import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { UsageError } from '../core/errors.js';
import { type Criterion, type Item, isWritten } from './assignment.js';
import { problemWith } from './criterion-verdicts.js';
import { bareName, OVERRIDES_FILE, Override } from './overrides.js';
import { bySubmission, idOf, isComment, isUndo, readLog, subjectOf } from './overrides-log.js';
import { suggest, validate } from './problems.js';
import { parseYaml } from './rubric-file.js';

type Items = readonly Pick<Criterion, 'items'>[];

export async function readOverrides(folder: string, criteria: Items): Promise<Override[]> {
  const path = join(folder, OVERRIDES_FILE);
  return (await fs.pathExists(path)) ? parseOverrides(path, await fs.readFile(path), criteria) : [];
}

/** One for each entry of the file, in its order. */
export function parseOverrides(path: string, bytes: Buffer, criteria: Items): Override[] {
  if (/^<{7} /m.test(bytes.toString('latin1'))) {
    throw new UsageError(
      `${path} has git's marks of a conflict. Keep both sides, and delete the lines that start with <<<<<<<, ======= and >>>>>>>.`,
    );
  }
  const { data, reject } = parseYaml(path, bytes);
  const { valid: entries = [], problems } = validate(z.array(Override), data ?? []);
  const items = criteria.flatMap((criterion) => criterion.items);
  const overrides = entries.map((entry) => {
    const isNamed = entry.item === undefined || items.some(({ id }) => id === entry.item);
    return isNamed ? entry : { ...entry, item: numbered(criteria, entry.item ?? '') ?? entry.item };
  });
  for (const [index, override] of overrides.entries()) {
    const own = bySubmission(overrides).get(bareName(override.submission)) ?? [];
    const misfit = misfitOf(override, items);
    // A line that is no longer in force may speak of an item that the rubric has lost.
    const cause =
      problemOfForm(override) ??
      problemOfIds(override, own) ??
      (misfit && readLog(own).fateOf(override) === 'stands' ? misfit : undefined);
    if (cause) problems.push({ place: [index], cause });
  }
  if (problems.length > 0) throw reject(problems);
  return overrides;
}

function problemOfForm(override: Override): string | undefined {
  const { item, credit, criteria, adjust, waive_late, line, feedback, replaces } = override;
  if (isComment(override) || line !== undefined) {
    if (!isComment(override) || line === undefined || !feedback)
      return 'a comment needs "file", "line" and "feedback".';
    return (item ?? credit ?? criteria ?? adjust ?? waive_late) === undefined
      ? undefined
      : 'a comment gives no points, and belongs to no item. Write that as an override of its own.';
  }
  if ((item === undefined) !== ((credit ?? criteria) === undefined) || (isUndo(override) && !replaces))
    return 'an override needs "item" and "credit", or "adjust", or "waive_late", or "item" and "criteria", or "replaces".';
  if (isUndo(override) && feedback)
    return 'to change the feedback, write the whole decision again beside "replaces". Alone, that is an undo.';
  return undefined;
}

function problemOfIds(override: Override, own: readonly Override[]): string | undefined {
  const { id, submission, replaces = [] } = override;
  if (id && replaces.includes(id)) return 'a line cannot replace itself. Give it another "id", or none.';
  const first = id && own.find((each) => each.id === id);
  if (first && subjectOf(first) !== subjectOf(override))
    return `another decision on ${submission} has the id "${id}". A line that you copy needs none.`;
  // The page makes no slip, so its line has lost its forerunner to an edit. That is a warning, and stops nothing.
  const unknown = id && override.at ? undefined : replaces.find((each) => !own.some((line) => idOf(line) === each));
  return unknown && `no decision on ${submission} has the id "${unknown}".${suggest(unknown, own.map(idOf))}`;
}

function misfitOf({ item: id, criteria }: Override, items: readonly Item[]): string | undefined {
  if (id === undefined) return undefined;
  const item = items.find((each) => each.id === id);
  if (item) return criteria && problemWith(criteria, isWritten(item) ? item.criteria : []);
  const ids = items.map((each) => each.id);
  return `no item has the id "${id}".${/^[\d.]+$/.test(id) ? '' : suggest(id, ids)}`;
}

/** Students and staff see an item's number, such as 2.1, and not its id. */
function numbered(criteria: Items, number: string): string | undefined {
  const [, criterion, position] = /^(\d+)\.(\d+)$/.exec(number) ?? [];
  return criteria[Number(criterion) - 1]?.items[Number(position) - 1]?.id;
}
