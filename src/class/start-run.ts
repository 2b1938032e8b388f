/** Makes a folder the run of one class, unless that would overwrite a user's files or another class's grades. */

import { basename, join, relative } from 'node:path';
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { bindOverrides } from '../assignment/overrides-file.js';
import { UsageError } from '../core/errors.js';
import { writeJsonAtomically } from '../core/files.js';
import { isSameWork, workOf } from '../core/record.js';
import { refuseForeignGradeFiles } from '../gradescope/grade-files.js';
import { identify } from '../pipeline/intake.js';
import type { Student } from '../report/class/student.js';
import type { Sender } from './lms/download.js';
import type { Gradebook } from './lms/gradebook.js';
import { refuseForeignPages } from './lms/pages.js';
import { storeGradebook } from './lms/upload.js';
import { recordsNamed } from './rescore.js';
import type { Entry, Roster } from './roster.js';
import { CLASS_FILE, type ClassFile, namesIn, readClassFile, studentsIn } from './run.js';
import { refuseForeignSheet } from './sheet.js';

/** Resolves to the assignment with its new overrides tied to their work. */
export async function startRun(
  run: string,
  assignment: Assignment,
  roster: Roster,
  gradebook?: Gradebook,
): Promise<Assignment> {
  const names = roster.entries.map(({ name }) => name);
  await refuseForeignSheet(run);
  for (const name of names) await refuseForeignGradeFiles(join(run, name));
  const number = /assignment_(\d+)_export/.exec(`${basename(roster.folder)} ${basename(roster.path)}`)?.[1];
  const own: ClassFile = { version: 1, path: relative(run, roster.path), assignment: number, names };
  const senders = roster.entries.flatMap(({ name, sender }) => (sender ? [[name, sender] as [string, Sender]] : []));
  if (senders.length > 0) own.senders = senders;
  if (own.senders || gradebook) await refuseForeignPages(run, names);
  const difference = await findDifference(run, own, assignment, roster.entries);
  if (difference)
    throw new UsageError(`${run} holds the grades of another class: ${difference}. Name another --out folder.`);
  if (gradebook) await storeGradebook(run, gradebook);
  await writeJsonAtomically(join(run, CLASS_FILE), own);
  return bindOverrides(assignment, async (name) => {
    const entry = roster.entries.find((each) => isSameSubmission(each.name, name));
    const now = entry && (await identify(assignment, entry.path).catch(() => undefined));
    return [...(await recordsNamed(run, names, name)), ...(now ? [now] : [])];
  });
}

/** A later export of the same class may have new submissions, changed work and another path. */
async function findDifference(run: string, own: ClassFile, assignment: Assignment, entries: readonly Entry[]) {
  const stored = readClassFile(run);
  if (stored?.assignment && own.assignment && stored.assignment !== own.assignment)
    return `they are for Gradescope's assignment ${stored.assignment}`;

  const byMark = new Map(entries.flatMap((entry) => marksOf(entry).map((mark) => [mark, entry])));
  // A sheet may have said more about who they are, this time or last.
  const downloaded = new Map(entries.flatMap((entry) => (entry.sender ? [[entry.name, entry]] : [])));
  const ids = itemsOf(assignment).map(({ id }) => id);
  const count = { held: 0, shared: 0 };
  let isProven = stored === undefined || stored.path === own.path;
  for await (const student of studentsIn(run, assignment, namesIn(run))) {
    const { audit } = student;
    if (audit.title !== assignment.title && !audit.findings.some(({ id }) => ids.includes(id)))
      return 'they come from a rubric with another title and other items';
    const entry =
      downloaded.get(student.name) ??
      marksOf(student)
        .map((mark) => byMark.get(mark))
        .find(Boolean);
    count.held += 1;
    if (!entry) continue;
    count.shared += 1;
    // Names such as s1 and s2 prove nothing by themselves, and Canvas's are the same in every assignment.
    isProven ||=
      (!entry.sender && entry.people.length > 0 && entry.name === student.name) ||
      (await hasSameWork(assignment, entry, student));
  }
  if (count.shared * 2 < Math.min(count.held, entries.length)) return 'most of its students are not in this one';
  if (count.held > 0 && !isProven)
    return `they come from ${join(run, stored?.path ?? '')}, and none is for the same work`;
  return undefined;
}

function marksOf({ name, people }: Pick<Entry, 'name' | 'people'>): string[] {
  const marks = people.flatMap((person) => person.email?.toLowerCase() ?? person.id ?? person.name ?? []);
  return marks.length > 0 ? marks : [name];
}

async function hasSameWork(assignment: Assignment, { path }: Entry, { audit }: Student): Promise<boolean> {
  const identity = await identify(assignment, path).catch(() => undefined);
  return identity !== undefined && isSameWork(workOf(audit) ?? '-', identity);
}
