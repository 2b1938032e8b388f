import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { conclusionFrom } from '../../src/review/conclusion.js';
import { byNumber, course, ITEMS, SETTINGS, work } from '../support/class.js';
import { rubricOf } from '../support/cli.js';
import { verdict } from '../support/endpoint.js';
import { deploy } from '../support/gradescope.js';
import { review } from '../support/review.js';

const read = (folder, path) => fs.readFile(join(folder, path), 'utf8');
const refusal = (promise) => promise.then(expect.unreachable, ({ message }) => JSON.parse(message));

test("Accept undoes nobody's work, a stale view is refused, and slips get a sentence", async () => {
  const { folder, regrade, run } = await course({ 'a/main.c': work(3), 'b/main.c': work(3) });
  await regrade();
  const { call, stop } = await review(folder);
  const { version } = await call('class');
  const group = { names: ['a', 'b'], item: 'names' };
  const cells = async () =>
    (await call('class')).whole.students.map(({ cells }) => [cells[1].credit, cells[1].comment, cells[1].isDecided]);

  const correction = { ...group, names: ['b'], credit: 1, feedback: 'Clear.', by: 'Ann' };
  const { reply: first } = await call('decide', { ...correction, seen: { version, tab: 'A' } });
  expect(await refusal(call('decide', { ...group, seen: { version, tab: 'B' } }))).toMatchObject({
    changes: [{ name: 'b', item: 'names', now: 'Ann gave it 100%, with the feedback "Clear.".' }],
  });
  expect((await cells())[0]).toEqual([0, undefined, undefined]);
  await call('decide', group);
  expect(await cells()).toEqual([
    [0, undefined, true],
    [1, 'Clear.', true],
  ]);
  await call('decide', { ...group, credit: 0.5 });
  expect((await refusal(call('undo', { names: ['b'], ids: first.ids }))).changes[0].now).toContain('50%');

  const adjustment = { name: 'a', adjust: 20, note: 'Extra.' };
  expect((await call('adjust', adjustment)).reply.warning).toBe(
    'The total is now 22.5, which is above the maximum of 10.',
  );
  await expect(call('adjust', adjustment)).rejects.toThrow('has made this adjustment already');
  await expect(call('adjust', { ...adjustment, note: ' ' })).rejects.toThrow(/^Give a reason in the note/);
  await expect(call('comment', { name: 'a', file: 'main.c', line: 99, feedback: 'Hm.' })).rejects.toThrow('no line 99');
  await fs.appendFile(join(folder, 'overrides.yaml'), '- { submission: c, adjust: 1, note: Who? }\n');
  expect((await call('class')).warnings).toEqual([expect.stringContaining('no such submission')]);
  await stop();
  expect((await run('rescore', 'run')).stdout).toMatch(/no such submission.*\n.*take a above the maximum of 10/);
});

test('a corrected criterion, a comment and a test credit reach Gradescope, and an example follows its decision', async () => {
  const rubric = { cause: 'It names the cause.', fix: 'It gives a fix.', cost: 'It gives the cost.' };
  const why = { id: 'why', kind: 'text', file: 'answer.md', question: 'Why?', rubric };
  const said = (pass, message) => ({ quote: 'It is', pass, message });
  const criteria = { cause: said(true, 'Well put.'), fix: said(false, 'Mend it.'), cost: said(false, 'How slow?') };
  const upload = { 'main.c': work(1), 'answer.md': 'It is zero.' };
  const { folder, regrade, server } = await course(
    { 'a/main.c': upload['main.c'], 'a/answer.md': upload['answer.md'] },
    {
      script: () => ({ criteria, feedback: 'You gave no fix.' }),
      files: { 'rubric.yaml': rubricOf([ITEMS[0], { ...why, weight: 3 }], SETTINGS) },
    },
  );
  await regrade();
  const { call, stop } = await review(folder);
  const decide = async (rest) => (await call('decide', { names: ['a'], item: 'why', ...rest })).reply;
  const examples = async () => parse(await read(folder, 'rubric.yaml')).criteria[0].items[1].examples;
  await expect(decide({ criteria: { fix: 'fine' } })).rejects.toThrow('"fine" is no verdict on "fix"');

  const first = await decide({ criteria: { fix: 'right' } });
  for (const _ of ['press', 'press']) await call('example', { name: 'a', item: 'why' });
  const [example, ...others] = await examples();
  expect([example, others]).toMatchObject([
    { verdict: 'partly right', criteria: { cause: 'right', fix: 'right', cost: 'wrong' } },
    [],
  ]);
  const second = await decide({ criteria: { cost: 'right' } });
  expect(await examples()).toMatchObject([{ verdict: 'right', criteria: { fix: 'right', cost: 'right' } }]);
  await call('undo', { names: ['a'], ids: second.ids });
  expect(await examples()).toEqual([example]);
  expect((await call('undo', { names: ['a'], ids: first.ids })).reply.warning).toContain('has left the rubric');
  expect([await examples(), await fs.readdir(join(folder, 'examples'))]).toEqual([undefined, []]);

  await decide({ criteria: { fix: 'right' } });
  await call('example', { name: 'a', item: 'why' });
  await decide({ item: 'runs', credit: 0.4 });
  await call('comment', { name: 'a', file: 'main.c', line: 1, feedback: 'Say what this is for.' });
  await stop();
  const { submit } = await deploy(folder, { env: server.env, args: ['--grades', 'run', '--no-check'] });
  const { results } = await submit(upload);
  expect([results.score, server.requests.length]).toEqual([6, 1]);
  expect(results.tests[1].output).toMatch(/✓ cause: Well put.\s+✓ fix\s+✗ cost: How slow\?/);
  expect(results.tests[1].output).not.toMatch(/Mend it|gave no fix/);
  expect(results.output).toContain('Say what this is for.');

  await regrade();
  expect(server.requests[1].prompt).toContain('partly right (cause: right; fix: right; cost: wrong)');
});

test('an audit hides its verdicts to the end and keeps its answers, and a failed trial cannot be kept', async () => {
  let failing = /number_/;
  const script = (request) => {
    if (!request.prompt.includes('Any name')) return byNumber(request);
    return failing.test(request.prompt) ? 'Not JSON.' : verdict('met', 'int number_');
  };
  const { folder, regrade, server } = await course(4, {
    script,
    files: { 'rubric.yaml': rubricOf([ITEMS[1]], SETTINGS) },
  });
  await regrade();
  for (const path of ['s0', 's1', 's2', 's3'].map((name) => join(folder, 'run', name, 'student.json')))
    await fs.writeJson(path, { ...(await fs.readJson(path)), earlier: 3 });
  const { call } = await review(folder, { env: server.env });
  const judged = { s0: 0, s1: 1, s2: 1, s3: 0 };
  const decide = (name, credit) => call('decide', { names: [name], item: 'names', credit });

  await call('sample', { size: 2 });
  const [one, two] = (await call('sample', { size: 2 })).update.sample.open.map(({ name }) => name);
  await expect(decide(one)).rejects.toThrow('no verdict to accept');
  const { update } = await decide(one, 1 - judged[one]);
  const blind = update.whole.students.filter(({ isBlind }) => isBlind);
  expect(blind.map(({ name }) => name).sort()).toEqual([one, two].sort());
  expect(JSON.stringify(blind)).not.toMatch(/"change"|"judged"|"isOverridden":true/);
  expect(blind.find(({ name }) => name === two).score).toBe(0);
  const { result } = (await decide(two, judged[two])).update.sample;
  expect([result.differences, (await decide(one, judged[one])).update.sample.result]).toEqual([1, result]);

  const edit = { item: 'names', wording: { 'What is asked': 'Any name will do.' }, examples: [] };
  await expect(call('ask', edit)).rejects.toThrow('The model gave no verdict at all');
  await expect(call('keep', edit)).rejects.toThrow('Ask again first');
  const undecided = Object.keys(judged).find((name) => ![one, two].includes(name));
  failing = new RegExp(`number_${undecided[1]}`);
  expect((await call('ask', edit)).reply).toMatchObject({
    failed: 1,
    obstacle: expect.stringContaining('would become pending'),
    conclusion: expect.stringContaining('Your 2 decisions cannot tell'),
  });
  await expect(call('keep', edit)).rejects.toThrow('would become pending');
  failing = /never at all/;
  const asked = server.requests.length;
  await call('ask', edit);
  await call('keep', edit);
  const { students } = (await call('keep', edit)).update.whole;
  expect([students.map(({ cells }) => cells[0].judged), server.requests.length]).toEqual([[1, 1, 1, 1], asked + 1]);
});

test.each([
  [5, 0, 'cannot tell'],
  [6, 0, 'for the better'],
  [7, 1, 'cannot tell'],
  [1, 8, 'for the worse'],
  [1050, 1000, 'cannot tell'],
])('%i mended and %i spoilt: %s', (better, worse, words) => {
  const tests = Array.from({ length: better + worse }, (_, at) => ({ before: at >= better, after: at < better }));
  expect(conclusionFrom(tests)).toContain(words);
});
