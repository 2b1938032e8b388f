/** A run on disk: one folder for each submission, complete in itself, so that shards merge by copying. */
import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { UsageError } from '../core/errors.js';
import { naturalOrder } from '../core/files.js';
import { Audit } from '../pipeline/audit.js';
import type { Student } from '../report/class/student.js';

export const STUDENT_FILE = 'student.json';

const optionalText = z.string().optional();
const StudentFile = z.object({
  version: z.literal(1),
  people: z.array(z.object({ name: optionalText, email: optionalText, id: optionalText })),
  earlier: z.number().optional(),
  first: z.number().optional(),
  sources: z.array(z.tuple([z.string(), z.string()])),
});
export type StudentFile = z.infer<typeof StudentFile>;

export async function readAudit(folder: string): Promise<Audit | undefined> {
  const path = join(folder, 'audit.json');
  const data = await fs.readJson(path).catch(() => undefined);
  if (z.object({ version: z.number().gt(1) }).safeParse(data).success)
    throw new UsageError(`${path} comes from a newer Rubricate. Upgrade to read it.`);
  return Audit.safeParse(data).data;
}

/** One at a time, so that memory does not grow with the class. `names` default to all that the run holds. */
export async function* studentsIn(run: string, names?: readonly string[]): AsyncGenerator<Student> {
  const held = names ?? (await fs.readdir(run).catch((): string[] => [])).sort(naturalOrder);
  let count = 0;
  for (const name of held) {
    const audit = await readAudit(join(run, name));
    if (!audit) continue;
    const stored = StudentFile.safeParse(await fs.readJson(join(run, name, STUDENT_FILE)).catch(() => undefined)).data;
    count += 1;
    yield { name, audit, people: [], sources: [], ...stored };
  }
  if (count === 0 && !names) throw new UsageError(`${run} holds no grades. Name the --out folder of a regrade.`);
}
