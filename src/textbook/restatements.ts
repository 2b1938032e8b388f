/** What a model has restated in a textbook's terms. It is kept beside the index, since it outlasts any one of those. */
import { join } from 'node:path';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault, messageOf } from '../core/errors.js';
import { readJson, writeJsonAtomically } from '../core/files.js';

const RestatedFile = z.object({ version: z.literal(1), restated: z.array(z.tuple([z.string(), z.string()])) });

/** The assignments of a course share it, as they share the book. */
const pathFor = ({ textbookFolder }: Assignment) => join(textbookFolder, '.rubricate/restated.json');

/** By query. A damaged file counts as empty, since the model can be asked again. */
export const readRestatements = (assignment: Assignment): Map<string, string> =>
  new Map(RestatedFile.safeParse(readJson(pathFor(assignment))).data?.restated);

export const keepRestatement = (assignment: Assignment, query: string, restated: string): Promise<void> =>
  writeJsonAtomically(pathFor(assignment), {
    version: 1,
    restated: [...readRestatements(assignment).set(query, restated)],
  }).catch((error) => {
    throw new GraderFault(`The model's restatement cannot be saved (${messageOf(error)}).`);
  });
