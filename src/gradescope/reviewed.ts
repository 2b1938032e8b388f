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

/** Several students may have handed in the same work. The zip holds its own reader, so this needs no version. */
const ReviewedWork = z.array(z.object({ name: z.string(), owners: z.array(z.string()), audit: Audit }));
export type ReviewedWork = z.infer<typeof ReviewedWork>;

/** One for each half of the hash, since either tells that work is the same. */
export const reviewedPaths = (work: string): string[] =>
  [work.slice(0, WORK_HALF), work.slice(WORK_HALF)].map((half) => `${REVIEWED_FOLDER}/${half}.json`);

export const ownersOf = (people: readonly Person[]): string[] =>
  people.flatMap(({ email }) => (email ? sha256(email.toLowerCase()) : []));

/** The reviewed record of this work, and the history that the submission then has. */
export async function findReviewed(
  { folder }: Assignment,
  work: string,
  people: readonly Person[],
  history: History,
): Promise<{ record: SubmissionRecord; history: History } | undefined> {
  const path = reviewedPaths(work).find((each) => fs.existsSync(join(folder, each)));
  const all = path ? ReviewedWork.parse(await fs.readJson(join(folder, path))) : [];
  const owners = ownersOf(people);
  const same = all.find(({ name }) => isSameSubmission(name, history.name ?? ''));
  const own =
    same ??
    all.find((each) => each.owners.some((owner) => owners.includes(owner))) ??
    // A plain folder names no owners, so there the work alone must tell whose it is.
    all.find((each) => all.length === 1 && (each.owners.length === 0 || owners.length === 0));
  if (!own) return all[0] && { record: recordOf(all[0].audit), history };

  // The sheet shows what the cap did in the run, so that stands, unless this is a later submission of the same work.
  const { attempts, kept, submitted } = historyOf(own.audit, own.name);
  const cap = same || submitted === undefined ? { attempts, kept } : {};
  return { record: recordOf(own.audit), history: { ...history, ...cap, alias: own.name } };
}
