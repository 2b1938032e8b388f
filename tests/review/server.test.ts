import { request } from 'node:http';
import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { byNumber, course, ITEMS, work } from '../support/class.js';
import { rubricOf, write } from '../support/cli.js';
import { verdict } from '../support/endpoint.js';
import { review } from '../support/review.js';

const decision = (name, credit = 1, rest = {}) => ({ names: [name], item: 'names', credit, note: 'Seen.', ...rest });
const read = (folder, path) => fs.readFile(join(folder, path), 'utf8');

test('it listens on loopback, and answers only its own page with the token', async () => {
  const { folder, regrade } = await course(1);
  await regrade();
  const { address } = await review(folder);
  const { origin, search, port } = new URL(address);
  const statusOf = (path, headers = {}, body) =>
    new Promise((resolve) =>
      request(origin + path, { headers, method: body ? 'POST' : 'GET' }, (response) =>
        resolve(response.resume().statusCode),
      ).end(body),
    );
  const body = JSON.stringify(decision('s0'));
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect([
    await statusOf(`/${search}`),
    await statusOf('/'),
    await statusOf('/class?token=guess'),
    await statusOf(`/class${search}`, { host: `elsewhere.example:${port}` }),
    await statusOf(`/decide${search}`, { origin: 'https://elsewhere.example' }, body),
    await statusOf(`/student${search}&name=../run/s0`),
    await statusOf(`/decide${search}`, {}, '{"names": '),
    await statusOf(`/decide${search}`, {}, JSON.stringify(decision('s0', 2))),
  ]).toEqual([200, 403, 403, 403, 403, 400, 400, 400]);
  expect(await fs.pathExists(join(folder, 'overrides.yaml'))).toBe(false);
});

test.each([
  ['a list in brackets', '# Kept.\n[{ submission: s5, adjust: 1, note: Hand. }]\n'],
  ['an indented list from Windows', '\ufeff# Kept.\r\n  - submission: s5\r\n    adjust: 1\r\n    note: Hand.'],
])('two servers, a hand edit and a kill lose no decision in %s', async (_, text) => {
  const { folder, regrade, run, rows } = await course(6, { files: { 'overrides.yaml': text } });
  await regrade();
  const servers = [await review(folder), await review(folder)];
  const feedback = 'Line one: "a" # b\n\u2028\u0085 - { two }';
  await Promise.all(
    [0, 1, 2, 3].map((number) => servers[number % 2].call('decide', decision(`s${number}`, 0.5, { feedback }))),
  );

  const good = await read(folder, 'overrides.yaml');
  await write(folder, { 'overrides.yaml': `${good}- { submission: s4, item: nmes` });
  await expect(servers[0].call('decide', decision('s0'))).rejects.toThrow(/Nothing was saved.*overrides.yaml:\d+/);
  await write(folder, { 'overrides.yaml': `${good}- { submission: s4, item: names, credit: 0, note: Hand. }\n` });
  expect((await servers[0].call('class')).whole.students.map(({ score }) => score)).toEqual([7.5, 2.5, 7.5, 2.5, 5, 6]);
  await servers[1].call('decide', decision('s0'));
  await Promise.all(servers.map(({ stop }) => stop('SIGKILL')));

  await run('pack', '--grades', 'run', '--no-check');
  expect((await rows()).map(({ total }) => total)).toEqual(['10', '2.5', '7.5', '2.5', '5', '6']);
  const saved = await read(folder, 'overrides.yaml');
  expect([saved, parse(saved).find((entry) => entry.submission === 's1').feedback]).toEqual([
    expect.stringContaining('# Kept.'),
    feedback,
  ]);
});

test('an undo only adds a line, however its decision was retyped', async () => {
  const at = '2026-03-01T14:00:00.000Z';
  const retyped = `- submission: s1\n# Inside.\n  item: names\n\n  credit: 0\n  note: |\n    - Two.\n  at: ${at}\n`;
  const { folder, regrade } = await course(3);
  await regrade();
  await write(folder, {
    'overrides.yaml': `# Head.\n${retyped}-   { submission: s2,   waive_late: true, note: Ill. }`,
  });
  const { call } = await review(folder);
  const before = await read(folder, 'overrides.yaml');
  const { reply } = await call('decide', decision('s0'));
  await call('undo', { names: ['s1'], at });
  for (const _ of ['click', 'click']) await call('undo', { names: ['s0'], ids: reply.ids });
  expect((await read(folder, 'overrides.yaml')).replace(before, '')).toMatch(
    /^- .*credit: 1.*\n(- .*"Taken back.".* replaces: .*\n){2}$/,
  );
  expect((await call('class')).whole.students.map(({ score }) => score)).toEqual([5, 5, 10]);
});

test('an item for staff is pending until they decide it', async () => {
  const design = { id: 'design', kind: 'staff', ask: 'The design is sound.', requires: ['runs'] };
  const { folder, regrade, rows, server } = await course(2, { files: { 'rubric.yaml': rubricOf([ITEMS[0], design]) } });
  await regrade();
  expect((await rows()).map(({ status }) => status)).toEqual(['provisional', 'graded']);
  const { call } = await review(folder);
  await call('decide', { ...decision('s0'), item: 'design' });
  await expect
    .poll(async () => (await rows())[0], { timeout: 30_000 })
    .toMatchObject({ total: '10', status: 'graded' });
  expect(server.requests).toEqual([]);
  expect(await read(folder, 'run/s0/results.json')).not.toContain('overridden');
});

test('doubt comes from the tests, from nearly identical work and from another run', async () => {
  const script = (request) =>
    request.body.model === 'other' && request.prompt.includes('number_4') ? verdict('unmet') : byNumber(request);
  const extra = (number) => work(number).replace('return 0', `return ${'+0'.repeat(number)}`);
  const submissions = {
    'a/main.c': work(2),
    'b/main.c': work(8),
    'odd/main.c': work(6),
    'fails/main.c': extra(1),
    'other/main.c': extra(4),
    'plain/main.c': extra(10),
  };
  const { folder, regrade, run } = await course(submissions, { script });
  await regrade();
  await run('regrade', 'class', '--out', 'second', '--model', 'other');
  const { students } = (await (await review(folder, { args: ['--against', 'second'] })).call('class')).whole;
  const queue = students
    .sort((a, b) => b.cells[1].priority - a.cells[1].priority)
    .map(({ name, cells }) => `${name}: ${cells[1].doubts ?? ''}`);
  expect(queue.slice(0, 3)).toEqual([
    'odd: The verdict is poor, but the tests pass.,2 nearly identical submissions got another verdict.',
    'other: The run “second” gives it 0%.',
    'fails: The verdict is good, but most tests fail.',
  ]);
  expect(queue.at(-1)).toBe('plain: ');
});

test('a decision becomes a redacted example that no other student reads, and the rubric stays as it was typed', async () => {
  const rubric = `version: 1
feedback: { summary: false }
criteria:
  # The only one.
  - name:   Work
    points: 10
    items:
      - { id: names, kind: judge, comments: true, ask: Names are good. }  # on one line
      - id: why
        kind: text # the question
        file: answer.md
        question: Why?
        rubric: { cause: 010 is octal. }

      - { id: last,   kind: compile }
`;
  const secret = 'The leading zero makes the compiler read every digit in base eight instead of ten';
  const submissions = {
    'a/main.c': `// Author: Quentin Example\n${work(2)}`,
    'a/answer.md': `Name: Quentin Example\n\n${secret}.`,
    'b/main.c': work(4),
    'b/answer.md': 'It is zero.',
  };
  const leak = { criteria: [{ name: 'cause', quote: 'zero', pass: false, message: 'No.' }], feedback: `${secret}.` };
  const script = (request) => (request.prompt.includes('cause') ? leak : byNumber(request));
  const { folder, regrade, rows, server } = await course(submissions, { script, files: { 'rubric.yaml': rubric } });
  await regrade();
  const { call, stop } = await review(folder);
  await expect(call('example', { name: 'a', item: 'names' })).rejects.toThrow('Decide this item first');
  const files = [];
  for (const item of ['names', 'why']) {
    await call('decide', { ...decision('a'), item });
    files.push((await call('example', { name: 'a', item })).reply.file);
  }
  await stop();
  expect(await read(folder, 'rubric.yaml')).toBe(
    rubric
      .replace('good. }', `good., examples: [ { file: ${files[0]}, verdict: "met" } ] }`)
      .replace('octal. }', `octal. }\n        examples:\n          - { file: ${files[1]}, verdict: "right" }`),
  );
  expect((await rows()).map(({ status }) => status)).toEqual(['graded', 'graded']);

  const asked = server.requests.length;
  await regrade();
  const prompts = server.requests
    .slice(asked)
    .map(({ prompt }) => prompt)
    .join();
  expect([prompts.includes(secret), prompts.includes('number_2'), prompts.includes('Quentin')]).toEqual([
    true,
    true,
    false,
  ]);
  expect(await read(folder, 'run/b/results.json')).not.toContain('base eight');
});
