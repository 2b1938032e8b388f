import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import fs from 'fs-extra';
import { classPage } from '../report/class/class-page.js';
import { gradesCsv } from '../report/class/csv.js';
import { type Row, rowOf } from '../report/class/student.js';
import { studentsIn } from './run.js';

/** Writes grades.csv and report.html, for those of `names` that the run holds by now. */
export async function writeOutputs(run: string, names: readonly string[], title: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const student of studentsIn(run, names)) rows.push(rowOf(student));
  // Shards that share a folder may finish together.
  const replace = async (name: string, pieces: Iterable<string> | AsyncIterable<string>) => {
    const draft = join(run, `.${randomUUID()}.tmp`);
    await pipeline(pieces, fs.createWriteStream(draft));
    await fs.rename(draft, join(run, name));
  };
  await replace('grades.csv', [gradesCsv(rows)]);
  await replace(
    'report.html',
    classPage(
      title,
      rows,
      studentsIn(
        run,
        rows.map(({ name }) => name),
      ),
    ),
  );
  return rows;
}
