/** The file beside the rubric that keeps what the course's own programs did. `pack` writes one into the zip. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { readJson, writeJsonAtomically } from '../core/files.js';

export const WITNESS_FILE = '.rubricate/witness.json';

const Stored = z.object({
  version: z.literal(1),
  answers: z.record(z.string(), z.object({ key: z.string(), seen: z.unknown().optional() })),
});
export type Witness = z.infer<typeof Stored>;

export function readAnswers(folder: string): Witness['answers'] {
  const path = join(folder, WITNESS_FILE);
  return (fs.existsSync(path) && Stored.safeParse(readJson(path)).data?.answers) || {};
}

/** Nothing comes between the reading and the writing, so that two inquiries do not lose each other's answers. */
export const keepAnswers = (folder: string, answers: Witness['answers']): Promise<void> =>
  writeJsonAtomically(join(folder, WITNESS_FILE), { version: 1, answers: { ...readAnswers(folder), ...answers } });
