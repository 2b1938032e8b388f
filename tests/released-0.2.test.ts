import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { gradeIn, REPOSITORY, rubricate, write } from './support/cli.js';
import { verdict } from './support/endpoint.js';
import { fixture } from './support/fixture.js';
import { deploy } from './support/gradescope.js';
import { review } from './support/review.js';

const PAST_THE_CAP = 'submission_7';
const ON_TIME = '2026-02-28T12:00:00Z';

/** Each scripted reply has a number of its own, so this tells which one an item got. */
const repliesIn = (text = '') => text.match(/scripted (remark|message|comment) \d+/g) ?? [];
const gradeOf = ({ output, tests }) => ({
  comment: repliesIn(output).filter((reply) => reply.includes('comment')),
  ...Object.fromEntries(
    tests.map(({ extra_data: { id, state }, score, output }) => [id, [state, score, ...repliesIn(output)].join(', ')]),
  ),
});
/** The release also called an item for staff "overridden" once they had graded it. */
const seenIn = ({ score, output, tests }) => ({ score, output: output.replaceAll(', overridden', ''), tests });

async function secondRelease(name) {
  const release = await fixture(`v2/${name}`, () => verdict('met', 'return total'));
  const original = join(REPOSITORY, 'tests/fixtures/v2', name);
  const names = (await fs.readJson(join(original, 'run/.class.json'))).names;
  const resultsIn = (folder) => (student) => fs.readJsonSync(join(folder, student, 'results.json'));
  const { requests, summaries } = release.server;
  return {
    ...release,
    names,
    /** Those whose own work was graded on Gradescope. */
    graded: names.filter((each) => each !== PAST_THE_CAP),
    /** As the release wrote them, in `graded` or `run`. */
    stored: (out) => resultsIn(join(original, out)),
    now: (out) => resultsIn(join(release.folder, out)),
    asked: () => [...requests, ...summaries].map(({ prompt }) => prompt),
    async succeed(...args) {
      const { exitCode, stdout, stderr } = await release.run(...args);
      expect(exitCode, stderr).toBe(0);
      return stdout;
    },
    async auditShown() {
      const { call, stop } = await review(release.folder, { env: release.env });
      const { sample } = await call('class');
      await stop();
      return sample;
    },
  };
}

describe.each([
  {
    name: 'sums',
    overridden: ['submission_1', 'submission_2'],
    resubmitted: ['submission_3', 'submission_4'],
    audit: { size: 4, isOutOfDate: false, open: [expect.anything(), expect.anything()] },
  },
  {
    name: 'votes',
    overridden: ['submission_2'],
    resubmitted: ['submission_2'],
    audit: { size: 1, isOutOfDate: false, open: [], result: { differences: 1 } },
  },
])('$name', ({ name, overridden, resubmitted, audit }) => {
  test('rescore gives the same sheet, and the same output to each student', async () => {
    const { names, stored, now, rows, succeed, asked, remove } = await secondRelease(name);
    const sheet = await rows();
    await remove('.rubricate/answers', 'run/grades.csv');
    expect(await succeed('rescore', 'run')).toContain('0 scores changed');
    expect(await rows()).toEqual(sheet);
    expect(names.map(now('run')).map(seenIn)).toEqual(names.map(stored('run')).map(seenIn));
    expect(names.filter((each) => now('run')(each).output.includes('overridden'))).toEqual(overridden);
    expect(asked()).toEqual([]);
  });

  test("its run folder answers a regrade, and the audit's sample holds before and after", async () => {
    const { folder, names, stored, now, read, succeed, asked, remove, auditShown } = await secondRelease(name);
    const metadata = await read('export/submission_metadata.yml');
    await write(folder, { 'export/submission_metadata.yml': metadata.replace(/sealed: .*/g, 'sealed: ""') });
    await remove('.rubricate/answers');
    expect(await auditShown()).toMatchObject(audit);
    const printed = await succeed('regrade', 'export', '--out', 'run');
    expect(asked()).toEqual([]);
    expect(names.map(now('run')).map(gradeOf)).toEqual(names.map(stored('run')).map(gradeOf));
    expect(await auditShown()).toMatchObject(audit);
    if (name !== 'sums') return;
    expect(printed).toContain('any-input-1.in catches 3 submissions, and your tests miss 1 of those.');
    expect(await read('run/suggested-cases/any-input-1.in')).toBe('1\n-1\n');
  });

  test('its answer cache answers', async () => {
    const { graded, stored, now, succeed, asked, remove } = await secondRelease(name);
    await remove('overrides.yaml', 'export/submission_metadata.yml', `export/${PAST_THE_CAP}`);
    await succeed('regrade', 'export', '--out', 'new');
    expect(asked()).toEqual([]);
    expect(graded.map(now('new')).map(gradeOf)).toEqual(graded.map(stored('graded')).map(gradeOf));
  });

  test('its export carries the verdicts and the lateness', async () => {
    const { graded, stored, now, succeed, asked, remove } = await secondRelease(name);
    await remove('overrides.yaml', '.rubricate/answers', `export/${PAST_THE_CAP}`);
    await succeed('regrade', 'export', '--out', 'new');
    expect(asked()).toEqual([]);
    expect(graded.map(now('new')).map(gradeOf)).toEqual(graded.map(stored('graded')).map(gradeOf));
    expect(now('new')('submission_1').score).toBe(stored('graded')('submission_1').score);
  });

  test.each(resubmitted)('the results of %s carry their verdicts to the next submission', async (student) => {
    const { folder, env, stored, asked, remove } = await secondRelease(name);
    await remove('overrides.yaml', '.rubricate/answers');
    const earlier = stored('graded')(student);
    const previous_submissions = [{ submission_time: ON_TIME, results: earlier }];
    await write(folder, { 'next.json': { id: 9, created_at: '2026-03-09T00:00:00Z', previous_submissions } });
    const { results } = await gradeIn(folder, { env, path: `export/${student}`, args: ['--metadata', 'next.json'] });
    expect(asked()).toEqual([]);
    expect(gradeOf(results)).toEqual(gradeOf(earlier));
  });

  test('its run, packed, gives the reviewed grades', async () => {
    const { folder, env, names, stored, read, asked, remove } = await secondRelease(name);
    await remove('.rubricate/answers');
    const { submit } = await deploy(folder, { env, args: ['--grades', 'run', '--no-check'] });
    for (const student of names) {
      const files = await fs.readdir(join(folder, 'export', student));
      const upload = await Promise.all(files.map(async (file) => [file, await read(`export/${student}/${file}`)]));
      const metadata = { id: Number(student.split('_')[1]), created_at: ON_TIME };
      const { results } = await submit(Object.fromEntries(upload), { env, metadata });
      expect(gradeOf(results), student).toEqual(gradeOf(stored('run')(student)));
    }
    expect(asked()).toEqual([]);
  });
});

test('its results count toward the cap, and give the grade that is kept', async () => {
  const { folder, env, stored, asked, remove } = await secondRelease('sums');
  await remove('overrides.yaml', '.rubricate/answers');
  const earlier = stored('graded')(PAST_THE_CAP);
  const previous_submissions = [{ submission_time: ON_TIME, results: earlier }];
  await write(folder, { 'next.json': { id: 9, created_at: '2026-02-28T13:00:00Z', previous_submissions } });
  const { results } = await gradeIn(folder, { env, path: 'export/submission_5', args: ['--metadata', 'next.json'] });
  expect([results.score, gradeOf(results), asked()]).toEqual([18, gradeOf(earlier), []]);
});

test('its audit records explain themselves, its run is compared, and its index is searched', async () => {
  const { succeed } = await secondRelease('sums');
  expect(await succeed('explain', 'graded/submission_1/audit.json', 'names')).toMatch(
    /Sums: 23.4 \/ 34[\s\S]*1 day late[\s\S]*A scripted reason[\s\S]*System prompt/,
  );
  expect(await succeed('explain', 'run/submission_3/audit.json')).toContain('calloc(count + 1, sizeof *values)');
  expect(await succeed('compare', 'run', '--json')).toContain('"n": 4');
  const [passage] = JSON.parse(await succeed('search', 'name', '--json'));
  expect(passage.text).toContain('A good name saves a comment.');
});

/** Those that the first release lacks. */
test.each([
  ['check', 'mutants'],
  ['rescore', 'rubric'],
  ['review', 'rubric provider model base-url port no-open against no-sandbox'],
])('its command %s keeps its flags', async (command, flags) => {
  const { stdout } = await rubricate([command, '--help']);
  expect(stdout.match(/(?<=^ {2}--)[\w-]+/gm)).toEqual(expect.arrayContaining(flags.split(' ')));
});
