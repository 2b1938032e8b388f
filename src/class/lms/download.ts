/** The bulk downloads of Canvas and Moodle, in which a file's name says whose it is. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Assignment } from '../../assignment/assignment.js';
import { groupBy } from '../../core/group.js';
import { restoreNames } from './handed-in-again.js';

/** Whom a download names: a student, or a group. */
export const Sender = z.object({
  system: z.enum(['Canvas', 'Moodle']),
  /** As the sheet has it. Canvas's anonymous students and Moodle's default group have none. */
  id: z.string().optional(),
  /** None, where marking is anonymous. */
  name: z.string().optional(),
  isLate: z.boolean().optional(),
  /** The path in a zip under which the system gives a page back to them, if it can. */
  page: z.string().optional(),
});
export type Sender = z.infer<typeof Sender>;

/** A file or a folder at the top of a download. */
interface Part {
  entry: string;
  /** Whether the work was late is no part of it, since an extension changes that. */
  submission: string;
  sender: Sender;
  /** As it was handed in. It is empty for a folder that holds the files. */
  file: string;
  /** Canvas's number for the file. A later file has a higher one. */
  number?: number;
}

export interface Downloaded {
  name: string;
  path: string;
  sender: Sender;
}

/** A text entry or a link has no number, and its name is fixed. */
const CANVAS =
  /^(?<who>(?<anonymousLate>LATE_)?(?<anonymous>anon_[A-Za-z\d]+)|(?<name>.+?)(?<late>_LATE|_late)?_(?<id>[1-9]\d*))_(?:(?<number>[1-9]\d*)_|(?=(?:text|link)\.html$))(?<file>.+)$/s;
/** Before version 4.1, a folder's name ends in one. */
const MOODLE = /^(?<who>(?<name>.+?)(?:_(?<id>\d+))?)_assignsubmission_[a-z\d]+(?:_(?<file>.*))?$/s;

function canvasPart(entry: string): Part | undefined {
  const { who, anonymousLate, anonymous, name, late, id, number, file } = CANVAS.exec(entry)?.groups ?? {};
  if (!file) return undefined;
  // Canvas takes a file back only under the number of one that the student handed in.
  const page = number && `${who}_${number}_feedback.html`;
  const sender = { system: 'Canvas' as const, id, name, isLate: Boolean(late ?? anonymousLate), page };
  return { entry, submission: anonymous ?? `${name}_${id}`, sender, file, number: Number(number ?? 0) };
}

function moodlePart(entry: string): Part | undefined {
  const { who, name, id, file = '' } = MOODLE.exec(entry)?.groups ?? {};
  if (!who) return undefined;
  // Every version takes the flat form, and reads the id after the first `_`.
  const page = [name?.replaceAll('_', ' '), id, 'assignsubmission_file_feedback.html'].filter(Boolean).join('_');
  const sender = { system: 'Moodle' as const, id, name, page };
  return { entry, submission: who, sender, file };
}

/** Those of a folder's entries that make it a download: none, if it is an ordinary class. */
export function partsAmong(entries: readonly string[]): Part[] {
  const moodle = entries.flatMap((entry) => moodlePart(entry) ?? []);
  if (moodle.length > 0) {
    // In blind marking everybody has one name, in the course's language.
    const names = new Set(moodle.map(({ sender }) => sender.name));
    const isBlind = names.has('Participant') || (names.size === 1 && new Set(moodle.map(idOf)).size > 1);
    return moodle.map((part) => (isBlind ? { ...part, sender: { ...part.sender, name: undefined } } : part));
  }
  const canvas = entries.flatMap((entry) => canvasPart(entry) ?? []);
  return canvas.length * 2 > entries.length && !isOwnNumbering(canvas) ? canvas : [];
}

const idOf = ({ sender }: Part) => sender.id;

/** As in lab_2_1001_ada.c and lab_2_1002_bob.c. On Canvas an id is one student's, and a class has more than one name. */
function isOwnNumbering(parts: readonly Part[]): boolean {
  const named = parts.filter(idOf);
  const hasSharedId = [...groupBy(named, idOf).values()].some((same) => groupBy(same, nameOf).size > 1);
  const hasOneName = named.length > 1 && groupBy(named, nameOf).size === 1;
  return (
    hasSharedId ||
    (hasOneName && named.every(({ sender }) => /\d$|^(lab|hw|assignment|project)$/i.test(`${sender.name}`)))
  );
}

const nameOf = ({ sender }: Part) => sender.name;

/** Lays each student's files into a folder of `into`, under the names that they were handed in with. */
export async function sortDownload(folder: string, parts: readonly Part[], into: string, assignment: Assignment) {
  const submissions: Downloaded[] = [];
  const superseded: string[] = [];
  for (const [name, own] of groupBy(parts, ({ submission }) => submission)) {
    const latestFirst = own.toSorted((a, b) => (b.number ?? 0) - (a.number ?? 0));
    const { sender } = latestFirst[0] as Part;
    const files = latestFirst.map(({ entry, file }) => ({ path: join(folder, entry), name: file }));
    const target = join(into, name);
    await fs.ensureDir(target);
    const laid = new Set<string>();
    for (const [at, file] of (sender.system === 'Canvas' ? restoreNames(files, assignment) : files).entries()) {
      if (file.name && laid.has(file.name)) superseded.push(`${latestFirst[at]?.entry}`);
      // A student may have named a file "..".
      else await fs.copy(file.path, join(target, isFolderOfFiles(file) ? '' : file.name.replace(/^\.{0,2}$/, '_')));
      laid.add(file.name);
    }
    // A lone file may have any name, since nobody told the student at once that it was wrong.
    const [only, another] = await fs.readdir(target, { withFileTypes: true });
    submissions.push({ name, sender, path: only?.isFile() && !another ? join(target, only.name) : target });
  }
  return { submissions, superseded };
}

const isFolderOfFiles = ({ path, name }: { path: string; name: string }) => !name && fs.lstatSync(path).isDirectory();
