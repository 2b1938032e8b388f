import { join } from 'node:path';
import fs from 'fs-extra';
import Papa from 'papaparse';
import { program, rubricate, rubricOf, under, workspace } from './cli.js';
import { endpoint, verdict } from './endpoint.js';

export const ITEMS = [
  { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] },
  { id: 'names', kind: 'judge', ask: 'Names are good.' },
];
export const SETTINGS = { model: { price: { input: 10, output: 100 } }, feedback: { summary: false } };

/** Passes the test where its number is even, and the judged item where that is no multiple of 3. */
export const work = (number) =>
  program(`int number_${number} = 0; puts("${number % 2 ? 'no' : 'hi'}"); return number_${number};`);
export const scoreOf = (number) => (number % 2 ? 0 : 5) + (number % 3 ? 5 : 0);
export const byNumber = ({ prompt }) =>
  verdict(Number(/number_(\d+)/.exec(prompt)[1]) % 3 ? 'met' : 'unmet', 'int number_');

export const EXPORT = {
  'submission_metadata.yml': `---
submission_2:
  :submitters:
  - :name: "=HYPERLINK(1)"
    :sid: '00123'
    :email: two@example.edu
  - :name: Zoë <b>Pair</b>
    :sid: 456
    :email: pair@example.edu
  :created_at: 2026-10-02 02:52:07.938335000 Z
  :score: 8.0
  :results:
    output: |
      submission_9: not a key
  :history:
  - :id: 7
    :created_at: 2026-10-03 02:52:07.000000000 Z
    :score: 1.0
  - :id: 1
    :created_at: 2026-10-01 02:52:07.000000000 Z
    :score: 2.0
submission_3:
  :submitters:
  - :name: Third Person
    :sid:
    :email: three@example.edu
  :score: 4.0
`,
  'submission_2/main.c': work(2),
  'submission_3/main.c': `${work(3)}// </script><img src=x onerror="document.title='owned'">\n`,
};

export async function course(submissions, { script = byNumber, rubric = {}, files = {} } = {}) {
  const server = await endpoint(script);
  const numbered = () =>
    Object.fromEntries(Array.from({ length: submissions }, (_, number) => [`s${number}/main.c`, work(number)]));
  const folder = await workspace({
    'rubric.yaml': rubricOf(ITEMS, { ...SETTINGS, ...rubric }),
    ...under('class', typeof submissions === 'number' ? numbered() : submissions),
    ...files,
  });
  const run = (...args) => rubricate(args, { cwd: folder, env: server.env });
  const csv = (out = 'run') => fs.readFile(join(folder, out, 'grades.csv'), 'utf8');
  const rows = async (out) => Papa.parse(await csv(out), { header: true, skipEmptyLines: true }).data;
  return { folder, server, run, csv, rows, regrade: (...args) => run('regrade', 'class', '--out', 'run', ...args) };
}
