import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { cpuQuota } from '../../src/sandbox/capacity.js';
import { CLEAN_ENV, COMMAND, grade, program, readOutcome, rubricOf, workspace } from '../support/cli.js';

test.each([
  [{ 'cpu.max': '50000 100000\n' }, 0.5],
  [{ 'cpu.max': 'max 100000\n' }, Number.POSITIVE_INFINITY],
  [{ 'cpu/cpu.cfs_quota_us': '200000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 2],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, Number.POSITIVE_INFINITY],
])('the quota in %j is %d', async (files, quota) => {
  expect(cpuQuota(await workspace(files))).toBe(quota);
});

test('a correct program that is starved of CPU still passes', async () => {
  const folder = await workspace({
    'rubric.yaml': rubricOf([
      { id: 'runs', kind: 'io', cases: [{ stdout: 'done' }], limits: { time: 0.5, wall: 0.6 } },
    ]),
    'main.c': `#include <time.h>\n${program('while (clock() < CLOCKS_PER_SEC / 4); puts("done");')}`,
  });
  // Three rivals on its one CPU stretch a quarter of a second past the wall limit.
  const rivals = [1, 2, 3].map(() =>
    execa('taskset', ['-c', '0', 'sh', '-c', 'while :; do :; done'], { reject: false, detached: true }),
  );
  onTestFinished(() => {
    for (const rival of rivals) rival.kill('SIGKILL');
  });
  await execa('taskset', ['-c', '0', process.execPath, COMMAND, 'grade', 'main.c', '--out', '.'], {
    cwd: folder,
    env: CLEAN_ENV,
    extendEnv: false,
  });
  expect((await readOutcome(folder)).results.score).toBe(10);
});

test('a private temporary folder fails no program', async () => {
  const { results } = await grade([{ id: 'runs', kind: 'io', cases: [{}] }], program(''), {
    env: { TMPDIR: await workspace() },
  });
  expect(results.score).toBe(10);
});

test("the sandbox's own fault makes items pending, and those that require them", async () => {
  const items = [
    { id: 'builds', kind: 'compile' },
    { id: 'runs', kind: 'io', cases: [{}], requires: ['builds'] },
  ];
  const { results, audit } = await grade(items, program(''), {
    env: { PATH: '/nowhere', XDG_CACHE_HOME: await workspace() },
  });
  expect(results.extra_data.review).toEqual([{ id: 'builds' }, { id: 'runs' }]);
  expect(results.output).toContain('provisional');
  expect(audit.review[0].reason).toContain('gcc is not installed');
});
