/** The records of a reviewed run inside a zip, found by the work that they are about. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { sha256 } from '../core/hash.js';
import { type History, type SubmissionRecord, WORK_HALF } from '../core/record.js';
import { Audit, historyOf, recordOf } from '../report/audit.js';
import type { Person } from '../submission/identity.js';

export const REVIEWED_FOLDER = '.rubricate/reviewed';
export const REVIEWED_INDEX = `${REVIEWED_FOLDER}/index.json`;

/** Several students may have handed in the same work. The zip holds its own reader, so this needs no version. */
const Index = z.array(z.object({ name: z.string(), work: z.string(), owners: z.array(z.string()), path: z.string() }));
export type Index = z.infer<typeof Index>;

export const ownersOf = (people: readonly Person[]): string[] =>
  people.flatMap(({ email }) => (email ? sha256(email.toLowerCase()) : []));

/** The reviewed record of this work, and the history that the submission then has. */
export async function findReviewed(
  { folder }: Assignment,
  work: string,
  people: readonly Person[],
  history: History,
): Promise<{ record: SubmissionRecord; history: History } | undefined> {
  const index = Index.parse(await fs.readJson(join(folder, REVIEWED_INDEX)));
  // Either half of the hash tells that work is the same.
  const byFiles = index.filter((each) => each.work.slice(0, WORK_HALF) === work.slice(0, WORK_HALF));
  const all =
    byFiles.length > 0 ? byFiles : index.filter((each) => each.work.slice(WORK_HALF) === work.slice(WORK_HALF));
  const owners = ownersOf(people);
  const same = all.find(({ name }) => isSameSubmission(name, history.name ?? ''));
  const own =
    same ??
    all.find((each) => each.owners.some((owner) => owners.includes(owner))) ??
    // A plain folder names no owners, so there the work alone must tell whose it is.
    all.find((each) => all.length === 1 && (each.owners.length === 0 || owners.length === 0));
  const found = own ?? all[0];
  if (!found) return undefined;
  const audit = Audit.parse(await fs.readJson(join(folder, found.path)));
  if (!own) return { record: recordOf(audit), history };

  // The sheet shows what the cap did in the run, so that stands, unless this is a later submission of the same work.
  const { attempts, kept, submitted } = historyOf(audit, own.name);
  const cap = same || submitted === undefined ? { attempts, kept } : {};
  return { record: recordOf(audit), history: { ...history, ...cap, alias: own.name } };
}
