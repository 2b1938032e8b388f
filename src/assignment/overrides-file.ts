/** Changes overrides.yaml, keeping its comments, and losing nothing that another process or a person wrote meanwhile. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { lock } from 'proper-lockfile';
import { type Document, isMap, isSeq, parseDocument, type YAMLSeq } from 'yaml';
import { workBoundBy01 } from '../compat/overrides.js';
import { writeAtomically } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import { isSameWork, type WorkHashes, workOf } from '../core/record.js';
import { decodeText } from '../documents/decode.js';
import type { Assignment } from './assignment.js';
import { OVERRIDES_FILE, type Override } from './overrides.js';
import { parseOverrides, readOverrides } from './read-overrides.js';

/** A lock outlives a process that is killed, and is taken over after two seconds. */
const LOCKING = {
  realpath: false,
  stale: 2000,
  retries: { retries: 500, factor: 1, minTimeout: 20 },
  onCompromised() {},
};

export const bytesOfOverrides = (path: string): Buffer =>
  fs.existsSync(path) ? fs.readFileSync(path) : Buffer.alloc(0);

const withLineEndsOf = (bytes: Buffer, text: string) => (bytes.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);

async function whileLocked<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(path, LOCKING);
  return work().finally(() => release().catch(() => undefined));
}

/** `change` may be called again, if an editor saves the file meanwhile: an editor takes no lock. */
export function changeOverrides(folder: string, change: (text: string) => string): Promise<void> {
  const path = join(folder, OVERRIDES_FILE);
  return whileLocked(path, async () => {
    for (;;) {
      const bytes = bytesOfOverrides(path);
      const text = change(decodeText(bytes));
      if (bytes.equals(bytesOfOverrides(path))) return writeAtomically(path, withLineEndsOf(bytes, text));
    }
  });
}

/** Resolves to the whole file. It writes nothing, and resolves to nothing, unless the file still holds `expected`. */
export function appendToOverrides(path: string, expected: Buffer, lines: string): Promise<Buffer | undefined> {
  const isEnded = expected.length === 0 || expected.at(-1) === 0x0a;
  const added = Buffer.from(withLineEndsOf(expected, isEnded ? lines : `\n${lines}`));
  return whileLocked(path, async () => {
    if (!expected.equals(bytesOfOverrides(path))) return undefined;
    try {
      fs.appendFileSync(path, added);
    } catch (error) {
      // Half a line, as on a full disk, would make the whole file unreadable.
      await fs.truncate(path, expected.length).catch(() => undefined);
      throw error;
    }
    return Buffer.concat([expected, added]);
  });
}

/** `entries` holds one node for each of `overrides`. */
export function editOverrides(
  { folder, criteria }: Pick<Assignment, 'folder' | 'criteria'>,
  edit: (entries: YAMLSeq, overrides: Override[], document: Document) => void,
): Promise<void> {
  return changeOverrides(folder, (text) => {
    const overrides = parseOverrides(join(folder, OVERRIDES_FILE), Buffer.from(text), criteria);
    // With every value as text, what a person typed is written back as it was.
    const document: Document = parseDocument(text, { schema: 'failsafe' });
    if (!isSeq(document.contents)) return text;
    edit(document.contents, overrides, document);
    return document.toString({ lineWidth: 0 });
  });
}

/** A waiver is about the time of a submission, and not about its work. */
export const lacksWork = ({ work, item, adjust, file }: Override) =>
  work === undefined && (item ?? adjust ?? file) !== undefined;

/**
 * Writes `work` into the overrides that lack it. `worksOf` gives what is known of a submission: first the work that
 * staff were looking at, and last the work as it is now.
 */
export async function bindOverrides(
  assignment: Assignment,
  worksOf: (submission: string) => Promise<WorkHashes[]>,
): Promise<Assignment> {
  const bindings = new Map<string, string>();
  for (const override of assignment.packed ? [] : assignment.overrides.filter(lacksWork)) {
    const works = await worksOf(override.submission);
    const seen = (await workBoundBy01(assignment.folder, override)) ?? (works[0] && workOf(works[0]));
    const same = works.findLast((work) => seen && isSameWork(seen, work));
    if (seen) bindings.set(hashOf(override), (same && workOf(same)) ?? seen);
  }
  if (bindings.size === 0) return assignment;
  await editOverrides(assignment, (entries, overrides) => {
    for (const [index, override] of overrides.entries()) {
      const [entry, work] = [entries.items[index], bindings.get(hashOf(override))];
      if (!work || !isMap(entry)) continue;
      entry.set('work', work);
      // At the end of a block, git could part it from its entry with a line that another clone has added.
      if (!entry.flow) entry.items.splice(1, 0, ...entry.items.splice(-1));
      // A number would come to mean another item once the rubric gains one.
      if (override.item && entry.has('item')) entry.set('item', override.item);
    }
  });
  return { ...assignment, overrides: await readOverrides(assignment.folder, assignment.criteria) };
}
