// What gdb adds to one submission: each is graded from the zip with GRADER_DEBUGGER off and on, on half a CPU and in 750 MB.
// Usage, as root, which it takes to make a cgroup: node bench/debugger.js [ROUNDS]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { median } from 'simple-statistics';
import { buildImage } from './image.js';
import { measure } from './measure.js';

const TARGETS = { medianCpu: 1, mostSeconds: 10, megabytes: 750 };
const rounds = Number(process.argv[2] ?? 3);

const RIGHT = `#include <stdio.h>
int sum_to(int n) {
    int total = 0;
    for (int i = 1; i <= n; i++)
        total += i;
    return total;
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\\n", sum_to(n));
    return 0;
}
`;
const inCpp = (source) =>
  source
    .replace('stdio.h', 'iostream')
    .replace('scanf("%d", &n)', 'std::cin >> n')
    .replace(/printf.*/, "std::cout << sum_to(n) << '\\n';");
const SUBMISSIONS = {
  Passes: { 'main.c': RIGHT },
  'A wrong number': { 'main.c': RIGHT.replace('<=', '<') },
  'No output': { 'main.c': RIGHT.replace(/printf.*/, '') },
  'A crash': { 'main.c': RIGHT.replace('int n;', 'int n = 0;').replace('&n', 'n') },
  'A variable that is never set': {
    'main.c': RIGHT.replace('total = 0', 'total').replace('return total', 'return total + 1'),
  },
  'An endless loop': { 'main.c': RIGHT.replace('i++', '') },
  'A wrong number, in C++': { 'main.cpp': inCpp(RIGHT.replace('<=', '<')) },
  'An endless loop in each of four items, in C++': { 'main.cpp': inCpp(RIGHT.replace('i++', '')), items: 4 },
};

async function imageFor(cwd, isCpp, count) {
  const cases = [3, 10, 100].map((n) => ({ stdin: `${n}\n`, stdout: `${(n * (n + 1)) / 2}\n` }));
  const items = Array.from({ length: count }, (_, index) => ({
    id: `sums-${index}`,
    kind: 'io',
    cases: count > 1 ? cases.slice(0, 1) : cases,
  }));
  const files = [isCpp ? 'main.cpp' : 'main.c'];
  await fs.outputJson(join(cwd, 'rubric.yaml'), {
    version: 1,
    files,
    limits: { time: 0.2 },
    criteria: [{ name: 'Work', points: 10, items }],
  });
  await fs.ensureDir(join(cwd, 'empty'));
  return buildImage(cwd, join(cwd, 'empty'));
}

/** The peak is of all its processes together, and includes the files that they cached. */
async function inSmallContainer([file, args, options], env) {
  const isVersion2 = fs.existsSync('/sys/fs/cgroup/cgroup.controllers');
  const [cpu, memory] = ['cpu/', 'memory/'].map(
    (part) => `/sys/fs/cgroup/${isVersion2 ? '' : part}rubricate-bench-${process.pid}`,
  );
  for (const group of [cpu, memory]) await fs.ensureDir(group);
  try {
    await fs.writeFile(join(cpu, isVersion2 ? 'cpu.max' : 'cpu.cfs_quota_us'), '50000');
    await fs.writeFile(join(memory, isVersion2 ? 'memory.max' : 'memory.limit_in_bytes'), `${TARGETS.megabytes}M`);
    const script = 'echo $$ >"$0/cgroup.procs" && echo $$ >"$1/cgroup.procs" && shift && exec "$@"';
    const used = await measure('sh', ['-c', script, cpu, memory, file, ...args], { env: { ...options.env, ...env } });
    const peak = await fs.readFile(join(memory, isVersion2 ? 'memory.peak' : 'memory.max_usage_in_bytes'));
    return { ...used, megabytes: Number(peak) / 2 ** 20 };
  } finally {
    for (const group of new Set([cpu, memory])) await fs.rmdir(group);
  }
}

const root = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
const images = new Map();
const failing = [];
console.log('| Submission | More CPU | More time on half a CPU | Peak memory |\n|---|---|---|---|');
for (const [name, { items = 1, ...files }] of Object.entries(SUBMISSIONS)) {
  const [[file, source]] = Object.entries(files);
  const cwd = join(root, `${file}-${items}`);
  if (!images.has(cwd)) images.set(cwd, await imageFor(cwd, file.endsWith('.cpp'), items));
  const { runner, checkGraded } = images.get(cwd);
  await fs.outputFile(join(cwd, 'image/submission', file), source);
  const pairs = [];
  for (let round = 0; round < rounds; round += 1) {
    const [off, on] = [
      await inSmallContainer(runner, { GRADER_DEBUGGER: 'off' }),
      await inSmallContainer(runner, { GRADER_DEBUGGER: 'on' }),
    ];
    await checkGraded(source === RIGHT ? 10 : 0);
    // A debugger that gives up would look fast.
    const results = await fs.readFile(join(cwd, 'image/results/results.json'), 'utf8');
    if (source !== RIGHT && !/line \d+ of main|values there/.test(results))
      throw new Error(`${name}: gdb told nothing.`);
    pairs.push({ cpu: on.cpu - off.cpu, seconds: on.seconds - off.seconds, megabytes: on.megabytes });
  }
  const [cpu, seconds, megabytes] = ['cpu', 'seconds', 'megabytes'].map((key) =>
    median(pairs.map((each) => each[key])),
  );
  console.log(`| ${name} | ${cpu.toFixed(2)} s | ${seconds.toFixed(1)} s | ${megabytes.toFixed(0)} MB |`);
  if (source !== RIGHT) failing.push({ cpu, seconds, megabytes });
}
const most = (key) => Math.max(...failing.map((each) => each[key]));
console.log(
  `\nA failing submission pays a median of ${median(failing.map(({ cpu }) => cpu)).toFixed(2)} s of CPU (target ${TARGETS.medianCpu}), ` +
    `at most ${most('seconds').toFixed(1)} s on half a CPU (${TARGETS.mostSeconds}), and ${most('megabytes').toFixed(0)} MB (${TARGETS.megabytes}).`,
);
await fs.remove(root);
