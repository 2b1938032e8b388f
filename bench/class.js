// What a large class costs after its first regrade. Each submission has 10 cases and one judged item.
// Usage: node bench/class.js [SIZE]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, doubler, doubling, measure } from './measure.js';

const SIZE = Number(process.argv[2] ?? 3000);
const COUNTER = join(import.meta.dirname, 'count-compilations.cjs');

const cwd = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
const { env } = await slowEndpoint();
await doubling(cwd, 10, 1);
// A Gradescope export. Each program is different, so that none is answered from the cache, and so is each name.
const lettersOf = (number) => [...String(number)].map((digit) => 'abcdefghij'[digit]).join('');
const metadata = [];
for (let number = 1; number <= SIZE; number += 1) {
  await fs.outputFile(join(cwd, `class/submission_${number}/main.c`), doubler(`value_${number}`));
  const letters = lettersOf(number);
  metadata.push(`submission_${number}:
  :submitters:
  - :name: Given${letters} Family${letters}
    :sid: '${1_000_000 + number}'
    :email: login${letters}@example.edu
  :created_at: 2026-10-02 02:52:07.938335000 Z
`);
}
await fs.writeFile(join(cwd, 'class/submission_metadata.yml'), metadata.join(''));

async function row(name, ...args) {
  const run = await measure(process.execPath, ['--require', COUNTER, COMMAND, ...args], { cwd, env });
  const compilations = Number(await fs.readFile(join(cwd, 'compilations'), 'utf8'));
  console.log(`| ${name} | ${run.cpu.toFixed(1)} | ${compilations} | ${run.megabytes.toFixed(0)} |`);
  return { ...run, compilations };
}

console.log(`| ${SIZE} submissions | CPU seconds | Compilations | Peak MB |\n|---|---|---|---|`);
const first = await row('The first `regrade`', 'regrade', 'class', '--out', 'run');
if (first.compilations < SIZE) throw new Error('The compilations were not all counted.');
const second = await row('`regrade` of the finished run', 'regrade', 'class', '--out', 'run');
for (const { stdout } of [first, second])
  if (!stdout.includes(' 0 provisional')) throw new Error(`The grading went wrong: ${stdout}`);
await row('`rescore`', 'rescore', 'run');
await row('`pack --grades`', 'pack', '--grades', 'run', '--no-check');
console.log(`\nThe second regrade took ${Math.round((100 * second.cpu) / first.cpu)}% of the first one's CPU.`);
await fs.remove(cwd);
