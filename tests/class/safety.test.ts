import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { gradeSubmission } from '../../dist/index.js';
import { byNumber, course, EXPORT, work } from '../support/class.js';
import { CLEAN_ENV, COMMAND, rubricate, rubricOf, under, workspace, write } from '../support/cli.js';
import { failure } from '../support/endpoint.js';
import { zipOf } from '../support/zip.js';

test('no submission goes missing, whatever it holds or is called, and an earlier run is none', async () => {
  const files = {
    'a/report.html': '<p>',
    'a/grades.csv': '1',
    'a/main.c': work(2),
    'b.csv/main.c': work(2),
    'grades.csv/main.c': work(2),
  };
  const { run, rows } = await course(files);
  await run('regrade', 'class', '--out', 'class/first');
  const { stderr } = await run('regrade', 'class', '--out', 'run');
  expect((await rows()).map(({ submission }) => submission)).toEqual(['a', 'b.csv', 'grades.csv (submission)']);
  expect(stderr).toContain('Left out first');
});

test('a wrong key is named, and leaves complete grades as they were', async () => {
  let isWrong = false;
  const script = (request) => (isWrong ? failure(401, { message: 'Invalid API Key' }) : byNumber(request));
  const { regrade, csv } = await course(3, { script });
  await regrade();
  const before = await csv();
  isWrong = true;
  const { stdout, exitCode } = await regrade('--no-cache');
  expect(stdout).toMatch(/Graded 0 of 3[\s\S]*401[\s\S]*complete grades of s0, s1 and s2 stay/);
  expect([exitCode, await csv()]).toEqual([1, before]);
});

test.each([
  ['grades.csv', ['regrade', 'class', '--out', '.']],
  ['report.html', ['regrade', 'class', '--out', '.']],
  ['rubric.yaml', ['pack', '--out', 'rubric.yaml']],
  ['export.zip', ['pack', '--out', 'export.zip']],
  ['notes.html', ['grade', 'class/s0', '--html', 'notes.html']],
  ['audit.json', ['grade', 'class/s0', '--out', '.']],
])("the user's own %s is not overwritten by %j", async (name, args) => {
  const own = name.endsWith('.zip') ? await zipOf(EXPORT) : 'Name,SID,Total Score\n';
  const { folder, run } = await course(1, { files: name === 'rubric.yaml' ? {} : { [name]: own } });
  const before = await fs.readFile(join(folder, name));
  const { exitCode, stderr } = await run(...args);
  expect([exitCode, stderr]).toEqual([
    2,
    expect.stringContaining(`${name} exists, and is not one that Rubricate wrote`),
  ]);
  expect(await fs.readFile(join(folder, name))).toEqual(before);
});

test('a run takes a later export of its class, and no other class', async () => {
  const files = {
    ...under('strangers', { 'x/main.c': work(2) }),
    ...under('namesakes', { 's0/main.c': work(7), 's1/main.c': work(8) }),
    ...under('later', { 's0/main.c': work(0), 's2/main.c': work(2) }),
  };
  const { regrade, run, rows } = await course(2, { files });
  await regrade();
  for (const other of ['strangers', 'namesakes'])
    expect((await run('regrade', other, '--out', 'run')).stderr).toContain('run holds the grades of another class');
  await run('regrade', 'later', '--out', 'run');
  await run('rescore', 'run');
  expect((await rows()).map(({ submission }) => submission)).toEqual(['s0', 's2']);
});

test('a second process is refused, unless it is another shard', async () => {
  const others = [];
  const script = async (request, count) => {
    if (count === 1) {
      for (const args of [[], ['--shard', '0/2'], ['--shard', '1/2']]) others.push(await regrade(...args));
      others.push(await run('rescore', 'run'));
    }
    return byNumber(request);
  };
  const { regrade, run, rows } = await course(2, { script });
  await regrade('--shard', '0/2');
  expect(others.map(({ stderr }) => stderr.includes('is already working in run'))).toEqual([true, true, false, true]);
  expect(await rows()).toHaveLength(2);
});

test('Ctrl-C while compiling says so and leaves nothing, and what a kill leaves is cleared', async () => {
  // Each level doubles what the preprocessor has to do.
  const macros = Array.from({ length: 24 }, (_, level) => `#define M${level + 1} M${level} M${level}`);
  const slow = ['#define M0', ...macros, 'M24 M24 M24 M24', work(2)].join('\n');
  const { folder, server } = await course(
    {},
    { files: { 'export.zip': await zipOf({ 'a/main.c': slow, 'b/main.c': slow }) } },
  );
  const temporary = await workspace();
  await fs.chmod(temporary, 0o711);
  const isCompiling = async () =>
    (await fs.readdir(temporary, { recursive: true }).catch(() => [])).some((path) => path.endsWith('work/main.c'));
  async function stopWith(signal) {
    const env = { ...CLEAN_ENV, ...server.env, TMPDIR: temporary };
    const options = { cwd: folder, env, extendEnv: false, reject: false, detached: true };
    const before = await fs.readdir(temporary);
    const child = execa(process.execPath, [COMMAND, 'regrade', 'export.zip', '--out', 'run'], options);
    const isOwn = async () => !(await fs.readdir(temporary)).some((name) => before.includes(name)) && isCompiling();
    await expect.poll(isOwn, { timeout: 60_000 }).toBe(true);
    process.kill(-child.pid, signal);
    return child;
  }
  await stopWith('SIGKILL');
  expect(await fs.readdir(temporary)).not.toEqual([]);
  const { exitCode, stderr } = await stopWith('SIGINT');
  expect([exitCode, stderr, await fs.readdir(temporary)]).toEqual([130, expect.stringContaining('interrupted'), []]);
  expect(await fs.readdir(join(folder, 'run'))).toEqual(['.class.json']);
});

test('the library rejects when its signal aborts, before or during the work', async () => {
  const controller = new AbortController();
  const script = () => {
    controller.abort(new Error('Enough.'));
    return 'stall';
  };
  const { folder, server } = await course(1, { script });
  const options = { rubric: join(folder, 'rubric.yaml'), baseUrl: server.url, signal: controller.signal };
  for (const _ of ['during', 'before'])
    await expect(gradeSubmission(join(folder, 'class/s0'), options)).rejects.toThrow('Enough.');
  expect(server.requests).toHaveLength(1);
});

test('a zip with a key in it is for its owner alone, even in place of one without', async () => {
  const cwd = await workspace();
  await write(cwd, { 'rubric.yaml': rubricOf([{ id: 'builds', kind: 'compile' }]) });
  for (const args of [[], ['--with-key']]) await rubricate(['pack', ...args], { cwd, env: { GROQ_API_KEY: 'secret' } });
  expect((await fs.stat(join(cwd, 'autograder.zip'))).mode & 0o777).toBe(0o600);
});
