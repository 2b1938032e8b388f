/** Which of staff's overrides hold for a submission. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { writeJsonAtomically } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import type { Ruling } from '../policy/score.js';
import type { Grading } from './grading.js';

export type Rulings = ReadonlyMap<string, Ruling>;

const Binding = z.object({ version: z.literal(1), work: z.string() });

/**
 * An override is about the work that staff saw: that of the run they were reading (`seen`), or else the work that it
 * first meets. On other work it lapses, and adds a flag to `grading`.
 */
export async function rulingsFor(
  assignment: Assignment,
  name: string,
  grading: Grading,
  seen?: string,
): Promise<Rulings> {
  const rulings = new Map<string, Ruling>();
  const work = grading.hashes.submission;
  for (const override of assignment.overrides) {
    if (!work || !('item' in override) || !isSameSubmission(override.submission, name)) continue;
    const { item, credit, note } = override;
    const path = join(assignment.folder, '.rubricate/overrides', `${hashOf(override)}.json`);
    const stored = Binding.safeParse(await fs.readJson(path).catch(() => undefined)).data;
    const bound = stored?.work ?? seen ?? work;
    if (!stored) await writeJsonAtomically(path, { version: 1, work: bound });
    if (bound === work) rulings.set(item, { credit, note });
    else
      grading.flags.push({
        id: item,
        reason: `The override "${note}" has lapsed, because the work has changed. Reword its note to renew it.`,
      });
  }
  return rulings;
}
