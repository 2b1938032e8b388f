/** A run on disk: one folder for each submission, complete in itself, so that shards merge by copying. */

import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fs from 'fs-extra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { upgraded } from '../compat/records.js';
import { UsageError } from '../core/errors.js';
import { naturalOrder, readJson } from '../core/files.js';
import { finalize, type Grade } from '../policy/finalize.js';
import { Audit, historyOf, recordOf } from '../report/audit.js';
import type { Student } from '../report/class/student.js';
import { Sender } from './lms/download.js';
import { COPY } from './originals.js';

export const STUDENT_FILE = 'student.json';
export const CLASS_FILE = '.class.json';

const optionalText = z.string().optional();
const StudentFile = z.object({
  version: z.literal(1),
  people: z.array(z.object({ name: optionalText, email: optionalText, id: optionalText })),
  earlier: z.number().optional(),
  first: z.number().optional(),
  sources: z.array(z.tuple([z.string(), z.string()])),
  originals: z.array(z.object({ path: z.string(), copy: z.string().regex(COPY).optional() })).optional(),
});
export type StudentFile = z.infer<typeof StudentFile>;

/** Which class the run is of. A run of the first release has none. */
const ClassFile = z.object({
  version: z.literal(1),
  /** From the run's folder. */
  path: z.string(),
  /** Gradescope's number, where the export's name has it. */
  assignment: optionalText,
  /** A submission that a later export no longer has keeps its folder, but is not among these. */
  names: z.array(z.string()),
  /** By submission, for a download from Canvas or Moodle. */
  senders: z.array(z.tuple([z.string(), Sender])).optional(),
});
export type ClassFile = z.infer<typeof ClassFile>;

/** Nothing, where the file is missing or damaged. */
export function readStored<Schema extends z.ZodType>(schema: Schema, path: string): z.output<Schema> | undefined {
  const data = readJson(path);
  if (Number(Object(data).version) > 1)
    throw new UsageError(`${path} comes from a newer Rubricate. Upgrade to read it.`);
  return schema.safeParse(data).data;
}

export const readClassFile = (run: string) => readStored(ClassFile, join(run, CLASS_FILE));

/** Only with its assignment does an older release's record come with all that today's hold. */
export async function readStudent(run: string, name: string, assignment?: Assignment): Promise<Student | undefined> {
  const audit = readStored(Audit, join(run, name, 'audit.json'));
  if (!audit) return undefined;
  const student = { name, people: [], sources: [], ...readStored(StudentFile, join(run, name, STUDENT_FILE)) };
  return { ...student, audit: await upgraded(audit, student.sources, assignment) };
}

export const gradeOf = (
  assignment: Assignment,
  { audit, name, sources }: Student,
  record = recordOf(audit, sources),
): Grade => finalize(assignment, record, historyOf(audit, name));

/** Those of the run's class, graded or not. */
export function namesIn(run: string): string[] {
  const folders = () => (fs.statSync(run, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(run) : []);
  return (
    readClassFile(run)?.names ??
    folders()
      .filter((name) => fs.existsSync(join(run, name, 'audit.json')))
      .sort(naturalOrder)
  );
}

/** One at a time, so that memory does not grow with the class. */
export async function* studentsIn(
  run: string,
  assignment?: Assignment,
  names?: readonly string[],
): AsyncGenerator<Student> {
  let count = 0;
  for (const name of names ?? namesIn(run)) {
    // Files are read without waiting, so signals and the lock's heartbeat need a turn.
    await setImmediate();
    const student = await readStudent(run, name, assignment);
    if (!student) continue;
    count += 1;
    yield student;
  }
  if (count === 0 && !names) throw new UsageError(`${run} holds no grades. Name the --out folder of a regrade.`);
}
