/** Reviewed grades inside a zip, found by the hash of the work that earned them. */

import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { Finding } from '../core/finding.js';
import { sha256 } from '../core/hash.js';
import type { Ruling } from '../policy/score.js';
import type { Person } from '../submission/identity.js';

export const ReviewedWork = z.object({
  version: z.literal(1),
  /** Several students may have handed in the same work. */
  submissions: z.array(
    z.object({
      name: z.string(),
      owners: z.array(z.string()),
      findings: z.array(Finding),
      rulings: z.record(z.string(), z.object({ credit: z.number(), note: z.string() })),
    }),
  ),
});
export type ReviewedWork = z.infer<typeof ReviewedWork>;

export const replayPath = (submissionHash: string): string => `.rubricate/grades/${submissionHash}.json`;
export const ownersOf = (people: readonly Person[]): string[] =>
  people.flatMap(({ email }) => (email ? sha256(email.toLowerCase()) : []));

export function openReplay({ folder, packed }: Assignment, name: string, people: readonly Person[]) {
  const rulings = new Map<string, Ruling>();
  async function findings(submissionHash: string): Promise<Finding[]> {
    const path = join(folder, replayPath(submissionHash));
    if (!packed || !(await fs.pathExists(path))) return [];
    const { submissions } = ReviewedWork.parse(await fs.readJson(path));
    const owners = ownersOf(people);
    const own =
      submissions.find((each) => isSameSubmission(each.name, name)) ??
      submissions.find((each) => each.owners.some((owner) => owners.includes(owner))) ??
      // A plain folder names no owners, so there the work alone must tell whose it is.
      submissions.find((each) => submissions.length === 1 && (each.owners.length === 0 || owners.length === 0));
    for (const [id, ruling] of Object.entries(own?.rulings ?? {})) rulings.set(id, ruling);
    return (own ?? submissions[0])?.findings.filter(({ id, state }) => state !== 'pending' || rulings.has(id)) ?? [];
  }
  /** `rulings` is filled by `findings`. */
  return { findings, rulings };
}
