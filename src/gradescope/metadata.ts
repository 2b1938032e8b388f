/** Gradescope's submission_metadata.json. Its fields vary, so one that is odd counts as absent. */
import fs from 'fs-extra';
import * as z from 'zod';
import { messageOf, UsageError } from '../core/errors.js';
import { decodeText } from '../documents/decode.js';
import type { Person } from '../submission/identity.js';

const optional = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const text = optional(z.union([z.string(), z.number().transform(String)]));
const time = optional(z.string().transform(Date.parse).pipe(z.number()));
const dates = optional(z.object({ due_date: time }));

const File = z.object({
  id: text,
  created_at: time,
  assignment: dates,
  users: z.array(z.object({ name: text, email: text, sid: text, assignment: dates }).catch({})).catch([]),
  previous_submissions: z
    .array(
      z
        .object({
          submission_time: time,
          results: optional(z.looseObject({ extra_data: z.looseObject({ carry: z.unknown() }) })),
          autograder_error: optional(z.boolean()),
        })
        .catch({}),
    )
    .catch([]),
});

export interface Metadata {
  /** As in an export, such as `submission_1002`. */
  name?: string;
  people: Person[];
  /** In milliseconds, with any extension. In a group, the latest counts. */
  due?: number;
  submitted?: number;
  /** The results.json of those before it that the autograder finished, the latest first. */
  earlierResults: unknown[];
  /** What earlier submissions left for this one, the latest first. */
  carries: unknown[];
}

export const NO_METADATA: Metadata = { people: [], earlierResults: [], carries: [] };

export async function readMetadata(path: string): Promise<Metadata> {
  let file: z.output<typeof File>;
  try {
    file = File.parse(JSON.parse(decodeText(await fs.readFile(path))));
  } catch (error) {
    throw new UsageError(
      `Cannot read the metadata ${path}: ${error instanceof z.ZodError ? 'it is not a JSON object' : messageOf(error)}.`,
    );
  }
  const dues = (file.users.length > 0 ? file.users : [{}]).flatMap(
    (user: (typeof file.users)[number]) => user.assignment?.due_date ?? file.assignment?.due_date ?? [],
  );
  const earlier = file.previous_submissions.toSorted((a, b) => (b.submission_time ?? 0) - (a.submission_time ?? 0));
  return {
    name: file.id && `submission_${file.id}`,
    people: file.users.map(({ name, email, sid }) => ({ name, email, id: sid })),
    due: dues.length > 0 ? Math.max(...dues) : undefined,
    submitted: file.created_at,
    earlierResults: earlier.flatMap(({ results, autograder_error, submission_time = 0 }) =>
      results && !autograder_error && submission_time < (file.created_at ?? Number.POSITIVE_INFINITY) ? results : [],
    ),
    carries: earlier.flatMap(({ results }) => results?.extra_data.carry ?? []),
  };
}
