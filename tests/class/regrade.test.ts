import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, onTestFinished, test, vi } from 'vitest';
import { deadlineIn } from '../../src/core/deadline.js';
import { RateLimiter } from '../../src/model/rate-limiter.js';
import { byNumber, course, EXPORT, ITEMS, SETTINGS, scoreOf, work } from '../support/class.js';
import { CLEAN_ENV, COMMAND, rubricOf, under, write } from '../support/cli.js';
import { failure, verdict } from '../support/endpoint.js';
import { zipOf } from '../support/zip.js';

const totals = (rows) => rows.map(({ total }) => Number(total));
const expected = (count) => Array.from({ length: count }, (_, number) => scoreOf(number));

test("Gradescope's zipped export gives a row for each student, which stays text in a spreadsheet", async () => {
  const files = { 'export.zip': await zipOf(under('assignment_1_export', EXPORT)) };
  const { run, rows, csv, server } = await course({}, { files });
  expect((await run('regrade', 'export.zip', '--out', 'run')).stdout).toContain('2 changed');
  expect(await rows()).toMatchObject([
    {
      submission: 'submission_2',
      name: "'=HYPERLINK(1)",
      sid: '00123',
      total: '10',
      Work: '10',
      runs: '5',
      earlier: '8',
      change: '2',
    },
    { submission: 'submission_2', name: 'Zoë <b>Pair</b>', total: '10' },
    { submission: 'submission_3', sid: '', total: '0', change: '-4' },
  ]);
  expect(await csv()).toMatch(/^\ufeffsubmission,.*\r\n/);
  expect(server.requests.map(({ prompt }) => new Set(prompt.match(/number_\d/g)).size)).toEqual([1, 1]);
});

test('files, zips and folders are all submissions, and a bad one stops nobody', async () => {
  const submissions = {
    'a.c': work(2),
    'b.zip': await zipOf({ 'main.c': work(4) }),
    'c.zip': 'broken',
    'submission_metadata.yml': 'gone:\n  :score: 3\n',
  };
  const { regrade, rows } = await course(submissions, { rubric: { files: ['main.c'] } });
  await regrade();
  expect((await rows()).map((row) => `${row.submission} ${row.total} ${row.status}`)).toEqual([
    'a 10 graded',
    'b 10 graded',
    'c 0 graded',
    'gone 0 provisional',
  ]);
});

test('a run that is killed three times ends as an unbroken one, and pays only for what was in flight', async () => {
  const running = [];
  const signals = { 3: 'SIGKILL', 7: 'SIGINT', 11: 'SIGKILL' };
  const script = (request, count) =>
    signals[count] && running.at(-1).kill(signals[count]) ? 'stall' : byNumber(request);
  const { folder, server, csv, run } = await course(12, { script });
  const env = { ...CLEAN_ENV, ...server.env, TMPDIR: folder };
  for (let start = 0; start < 4; start += 1) {
    running.push(
      execa(process.execPath, [COMMAND, 'regrade', 'class', '--out', 'run', '--jobs', '1'], {
        cwd: folder,
        env,
        extendEnv: false,
        reject: false,
      }),
    );
    expect((await running.at(-1)).failed).toBe(start < 3);
  }
  expect(server.requests).toHaveLength(12 + 3);
  await run('regrade', 'class', '--out', 'unbroken', '--no-cache');
  expect(await csv()).toBe(await csv('unbroken'));
});

test('after an outage or a change, only what that affects is done again', async () => {
  let isDown = true;
  const script = (request) => (isDown && request.prompt.includes('number_1') ? failure(413, {}) : byNumber(request));
  const stamp = { id: 'stamp', kind: 'script', run: 'date +%N', weight: 0 };
  const { folder, regrade, rows, server } = await course(3, {
    script,
    files: { 'rubric.yaml': rubricOf([...ITEMS, stamp], SETTINGS) },
  });
  const stampOf = async () => (await fs.readJson(join(folder, 'run/s0/results.json'))).tests.at(-1).output;
  const callsFor = async (...args) => {
    const before = server.requests.length;
    await fs.remove(join(folder, '.rubricate'));
    await regrade(...args);
    return server.requests.length - before;
  };
  await regrade();
  const first = await stampOf();
  expect((await rows())[1]).toMatchObject({ status: 'provisional', names: '', review: expect.stringContaining('413') });
  isDown = false;
  expect([await callsFor(), totals(await rows())]).toEqual([1, expected(3)]);
  await write(folder, {
    'rubric.yaml': rubricOf(
      [...ITEMS, { id: 'more', kind: 'judge', ask: 'More.' }, { ...stamp, hint: 'New' }],
      SETTINGS,
    ),
  });
  expect([await callsFor(), await callsFor('--model', 'other'), await stampOf()]).toEqual([3, 6, first]);
});

test.each([[0], [1]])('shards counted from %d merge into one run', async (from) => {
  const { folder, run, regrade, rows, server } = await course(5);
  for (const index of [from, from + 1]) {
    await run('regrade', 'class', '--out', `part${index}`, '--shard', `${index}/2`, '--no-cache');
    await fs.copy(join(folder, `part${index}`), join(folder, 'run'));
  }
  await regrade();
  expect([totals(await rows()), server.requests.length]).toEqual([expected(5), 5]);
  expect((await fs.readJson(join(folder, 'run/s0/audit.json'))).cost).toBe(0.003);
});

test('--dry-run asks and writes nothing, and --max-cost stops short of its limit', async () => {
  const { folder, regrade, rows, server } = await course(8);
  expect((await regrade('--dry-run')).stdout).toMatch(
    /8 submissions would take about 8 requests[\s\S]*Cost: about \$0\.2/,
  );
  expect([server.requests.length, await fs.pathExists(join(folder, 'run'))]).toEqual([0, false]);
  expect((await regrade('--max-cost', '0.045')).stdout).toContain('stopped at --max-cost');
  expect(server.requests.length).toBeGreaterThan(0);
  expect(server.requests.length).toBeLessThan(8);
  await regrade();
  expect([totals(await rows()), server.requests.length]).toEqual([expected(8), 8]);
});

test.each([[{ requests: 2 }], [{ tokens: 700 }]])('the rate %j holds the third request for a minute', async (rate) => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const limiter = new RateLimiter(rate);
  const admit = (seconds) => limiter.admit(300, deadlineIn(seconds).signal);
  await Promise.all([admit(60), admit(60)]);
  clock.mockReturnValue(59_000);
  await expect(admit(0.05)).rejects.toThrow();
  clock.mockReturnValue(62_000);
  await expect(admit(60)).resolves.toBeTypeOf('function');
});

test('a regrade names those whose same work now has another score', async () => {
  const script = (request) => (request.body.model === 'harsh' ? verdict('unmet') : byNumber(request));
  const { regrade } = await course(2, { script });
  expect((await regrade()).stdout).not.toContain('another score');
  expect((await regrade('--model', 'harsh')).stdout).toContain('another score than this run gave it before, for s1.');
});
