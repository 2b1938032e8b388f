import { join } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { byNumber, course, ITEMS, work } from '../support/class.js';
import {
  CLEAN_ENV,
  gradeIn,
  REPOSITORY,
  readOutcome,
  rubricate,
  rubricOf,
  under,
  workspace,
  write,
} from '../support/cli.js';
import { endpoint, verdict } from '../support/endpoint.js';
import { COURSE_FILES, itemsOfEveryKind, scriptForEveryKind, uploadFor } from '../support/every-kind.js';
import { review } from '../support/review.js';

const withIds = (items) => Object.entries(items).map(([id, item]) => ({ id, ...item }));

async function courseOf(items, upload = uploadFor('no', 'x', 1), settings = {}) {
  const server = await endpoint(scriptForEveryKind);
  const folder = await workspace({
    'rubric.yaml': rubricOf(withIds(items), { files: ['main.c'], solution: 'solution', ...settings }),
    ...COURSE_FILES,
    ...under('class/a', upload),
  });
  return { folder, server, env: server.env };
}

/** The command, with other words in every sentence for a student or for the model. */
async function rewordedCommand() {
  const folder = await workspace();
  for (const name of ['native', 'node_modules', 'package.json', 'dist'])
    await fs.symlink(join(REPOSITORY, name), join(folder, name));
  const reword = ({ path }) => ({
    contents: fs
      .readFileSync(path, 'utf8')
      .replace(/(?<=[ '`])(the|your?|not|that)(?! closing)(?= [\w'$])|(?<=\} )passed/gi, '$&~'),
    loader: 'ts',
  });
  const filter = /src\/(report|judge|pipeline|policy|submission)\/.*\.ts$/;
  const outfile = join(folder, 'reworded.js');
  await build({
    entryPoints: [join(REPOSITORY, 'src/cli/main.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    plugins: [{ name: 'reword', setup: ({ onLoad }) => onLoad({ filter }, reword) }],
  });
  return outfile;
}

test('rewording the messages and the prompts changes no stored key', async () => {
  const { mutants: _, ...items } = itemsOfEveryKind([1, 1]);
  const settings = { files: ['main.c', 'absent.h'], repair: true };
  const { folder, server, env } = await courseOf(items, uploadFor('no', 'x', 1), settings);
  const before = await gradeIn(folder, { env, path: 'class/a' });
  const options = { cwd: folder, env: { ...CLEAN_ENV, ...env }, extendEnv: false };
  await execa(process.execPath, [await rewordedCommand(), 'grade', 'class/a', '--out', 'after', '--no-cache'], options);
  const after = await readOutcome(join(folder, 'after'));

  const keysIn = ({ audit }) =>
    [...audit.findings, ...audit.builds, ...audit.repairs, audit.summary].map(({ key }) => key);
  expect(keysIn(after)).toEqual(keysIn(before));
  expect(new Set(keysIn(before)).size).toBe(Object.keys(items).length + 3);
  const reworded = after.results.tests.filter(({ output }) => output.includes('~'));
  expect(reworded.length).toBeGreaterThan(7);
  expect([server.requests.at(-1).prompt, server.summaries.at(-1).prompt]).toEqual(
    Array(2).fill(expect.stringContaining('~')),
  );
});

test('the key that seals a verdict rests on what the student never sees, and is not in results.json', async () => {
  const grades = [];
  for (const when of ['Each is one word.', 'Each is a single word.']) {
    const levels = [
      { name: 'met', credit: 1, when },
      { name: 'unmet', credit: 0 },
    ];
    const items = { judge: { kind: 'judge', ask: 'Names are short.', levels } };
    const { folder, env } = await courseOf(items, uploadFor('no', 'x', 1), { policy: { submissions: { max: 5 } } });
    grades.push(
      await gradeIn(folder, {
        env: { ...env, GRADER_BASE_URL: grades[0]?.audit.model.base_url ?? env.GRADER_BASE_URL },
        path: 'class/a',
      }),
    );
  }
  const [one, other] = grades.map(({ audit }) => audit.findings[0].key);
  // The student reads the same in both, and never sees the level that they did not reach.
  expect(grades[0].items.judge.output).toBe(grades[1].items.judge.output);
  expect(one).not.toBe(other);
  expect(JSON.stringify(grades[0].results)).not.toContain(one.slice(0, 12));
});

test('a memory item follows the weights of the cases that it reruns, in rescore as in grade', async () => {
  const itemsFor = (weights) => {
    const { io, unit, memory } = itemsOfEveryKind(weights);
    return { io, unit, memory: { ...memory, of: ['unit', 'io'] } };
  };
  const { folder, env } = await courseOf(itemsFor([1, 1]), uploadFor('hi', 'x', 0));
  await rubricate(['regrade', 'class', '--out', 'run'], { cwd: folder });
  await write(folder, {
    'rubric.yaml': rubricOf(withIds(itemsFor([1, 7])), { files: ['main.c'], solution: 'solution' }),
  });
  await rubricate(['rescore', 'run'], { cwd: folder });
  const scoresIn = ({ results }) => results.tests.map(({ score }) => score);
  expect(scoresIn(await readOutcome(join(folder, 'run/a')))).toEqual([0.42, 3.33, 1]);
  expect(scoresIn(await gradeIn(folder, { env, path: 'class/a' }))).toEqual([0.42, 3.33, 1]);
});

test('two items that read files of one name each have their own, in review and in an example', async () => {
  const { text } = itemsOfEveryKind([1, 1]);
  const items = ['q1', 'q2'].map((id) => ({ id, ...text, file: `${id}/answer.md` }));
  const submissions = {
    'a/q1/answer.md': 'It is one.',
    'a/q2/answer.md': 'It is two.',
    'b/q1/answer.md': 'It is good.',
  };
  const { folder, regrade, server } = await course(submissions, {
    script: scriptForEveryKind,
    files: { 'rubric.yaml': rubricOf(items) },
  });
  await regrade();
  const { call } = await review(folder, { env: server.env });
  const shown = (await call('student?name=a')).items;
  expect([shown.q1.files, shown.q2.files]).toEqual([['q1/answer.md'], ['q2/answer.md']]);
  await call('decide', { names: ['a'], item: 'q2', credit: 1, note: 'Seen.' });
  const { reply } = await call('example', { name: 'a', item: 'q2' });
  expect(await fs.readFile(join(folder, reply.file), 'utf8')).toBe('It is two.\n');
  // The answer to the first is never graded as the answer to the second.
  expect((await readOutcome(join(folder, 'run/b'))).items.q2).toMatchObject({
    state: 'skipped',
    output: expect.stringContaining('q2/answer.md is missing'),
  });
});

test('a hosted model with "preview" in its name is no preview', async () => {
  const { regrade, rows } = await course(1);
  const { stdout } = await regrade('--model', 'gemini-2.5-flash-preview-05-20');
  expect([(await rows())[0].status, stdout]).toEqual(['graded', expect.not.stringContaining('local model')]);
});

test('with one call for a criterion, the verdicts of a change that was kept stay through a regrade', async () => {
  const items = [...ITEMS, { id: 'loops', kind: 'judge', ask: 'Loops end.' }];
  const script = (request) => {
    const reply = request.prompt.includes('Names are fine.') ? verdict('unmet', 'int number_') : byNumber(request);
    return request.prompt.includes('# Item "') ? { names: byNumber(request), loops: byNumber(request) } : reply;
  };
  const rubric = rubricOf(items, { model: { calls: 'per-criterion' }, feedback: { summary: false } });
  // A name, a comment and an encoding must all come back from the run's own copy of the work.
  const submissions = {
    'a/main.c': work(2),
    'b/hw/main.c': Buffer.from(`// Author: René Example\n${work(4)}`, 'latin1'),
  };
  const { folder, regrade, rows, server } = await course(submissions, { script, files: { 'rubric.yaml': rubric } });
  await regrade();
  const { call, stop } = await review(folder, { env: server.env });
  const edit = { item: 'names', wording: { 'What is asked': 'Names are fine.' }, examples: [] };
  await call('ask', edit);
  await call('keep', edit);
  await stop();
  const [kept, asked] = [await rows(), server.requests.length];
  expect(kept.map(({ names, loops }) => [names, loops])).toEqual(Array(2).fill(['0', '3.33']));
  await fs.remove(join(folder, '.rubricate/answers'));
  await regrade();
  expect([await rows(), server.requests.length]).toEqual([kept, asked]);
});
