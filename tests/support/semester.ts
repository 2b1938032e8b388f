import { join } from 'node:path';
import fs from 'fs-extra';
import Papa from 'papaparse';
import { gradeIn, program, rubricate, workspace, write } from './cli.js';
import { endpoint, failure, verdict } from './endpoint.js';
import { deploy } from './gradescope.js';

export const RUNS = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
export const NAMES = { id: 'names', kind: 'judge', ask: 'Names fit.' };

const START = Date.UTC(2026, 2, 1);
export const atHour = (hour) => new Date(START + hour * 3_600_000).toISOString();

/** It prints `says`. The scripted model likes the name `good`, and fails on `outage`. */
export const code = (says, name = 'x', number = 0) =>
  program(`int ${name} = ${number}; puts("${says}"); return ${name} * 0;`);
const byName = ({ prompt }) =>
  prompt.includes('int outage') ? failure(413, {}) : verdict(prompt.includes('int good') ? 'met' : 'unmet');

/** An assignment on Gradescope, which gives each run the results of the student's latest submission alone. */
export async function semester(rubric, { due = atHour(1000), script = byName } = {}) {
  const server = await endpoint(script);
  const { env } = server;
  const folder = await workspace({ 'rubric.yaml': rubric });
  const students = new Map();
  let count = 0;

  const run = (...args) => rubricate(args, { cwd: folder, env });
  const pack = (...args) => deploy(folder, { env, args: ['--no-check', ...args] });
  const active = (student) => students.get(student).at(-1);
  const metadataOf = (student) => ({
    id: active(student).id,
    created_at: active(student).time,
    assignment: { due_date: due },
    users: [{ email: `${student}@example.edu` }],
    previous_submissions: students
      .get(student)
      .slice(-2, -1)
      .map(({ time, results }) => ({ submission_time: time, results })),
  });

  /** With the zip's run_autograder or, without one, with `grade`. */
  async function rerun(student, zip) {
    const { files } = active(student);
    if (zip) return (await zip.submit(files, { metadata: metadataOf(student) })).results;
    await fs.emptyDir(join(folder, 'submission'));
    await write(join(folder, 'submission'), files);
    await write(folder, { 'metadata.json': metadataOf(student) });
    return (await gradeIn(folder, { env, args: ['--metadata', 'metadata.json'] })).results;
  }

  async function upload(student, hour, source, zip) {
    count += 1;
    students.set(student, [
      ...(students.get(student) ?? []),
      { id: count, time: atHour(hour), files: typeof source === 'string' ? { 'main.c': source } : source },
    ]);
    active(student).results = await rerun(student, zip);
    return active(student).results;
  }

  async function exportClass({ withHistory = true } = {}) {
    const entryOf = ({ time, results }) => ({
      ':created_at': time.replace('T', ' ').replace('Z', ' Z'),
      ':score': results.score,
      ':results': results,
    });
    await fs.emptyDir(join(folder, 'export'));
    const metadata = {};
    for (const [student, uploads] of students) {
      const name = `submission_${active(student).id}`;
      await write(join(folder, 'export', name), active(student).files);
      const history = withHistory ? uploads.slice(0, -1).map(entryOf) : [];
      metadata[name] = {
        ':submitters': [{ ':email': `${student}@example.edu` }],
        ...entryOf(active(student)),
        ':history': history,
      };
    }
    await write(folder, { 'export/submission_metadata.yml': metadata });
  }

  async function totals(out = 'run') {
    const { data } = Papa.parse(await fs.readFile(join(folder, out, 'grades.csv'), 'utf8'), {
      header: true,
      skipEmptyLines: true,
    });
    return Object.fromEntries(data.map(({ email, total }) => [email.split('@')[0], Number(total)]));
  }

  return {
    folder,
    server,
    run,
    pack,
    upload,
    rerun,
    exportClass,
    totals,
    active,
    write: (files) => write(folder, files),
  };
}
