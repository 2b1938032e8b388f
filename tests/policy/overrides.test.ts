import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { course, EXPORT, ITEMS, SETTINGS, work } from '../support/class.js';
import { gradeIn, rubricOf, write } from '../support/cli.js';

const OVERRIDE = { submission: 3, item: 'names', credit: 0.5, note: 'Fair enough.' };
const read = (folder, path) => fs.readFile(join(folder, path), 'utf8');

test('an override outlasts regrades, is never asked about, and lapses with the work, in a clone too', async () => {
  const { folder, regrade, rows, run, server } = await course(EXPORT, {
    files: { 'overrides.yaml': [OVERRIDE, { ...OVERRIDE, submission: 'gone' }] },
  });
  await regrade();
  expect((await regrade('--model', 'other')).stdout).toContain('The overrides for gone have lapsed');
  expect([(await rows())[2].total, server.requests.filter(({ prompt }) => prompt.includes('number_3'))]).toEqual([
    '2.5',
    [],
  ]);
  expect((await run('explain', 'run/submission_3/audit.json')).stdout).toContain('Fair enough.');
  expect(await read(folder, 'run/submission_3/results.json')).not.toContain('Fair enough.');

  await write(folder, { 'class/submission_3/main.c': work(9) });
  for (const name of ['.rubricate', 'run']) await fs.remove(join(folder, name));
  await regrade();
  const { total, review } = (await rows())[2];
  expect([total, review]).toEqual(['0', expect.stringContaining('has lapsed')]);

  await write(folder, { 'overrides.yaml': [{ ...OVERRIDE, work: /[\da-f]{64}/.exec(review)[0] }] });
  await run('rescore', 'run');
  expect((await rows())[2].total).toBe('2.5');
});

test('an override holds when the rubric reads other files, or the upload gains one that is not graded', async () => {
  const { folder, regrade, rows } = await course(EXPORT, { files: { 'overrides.yaml': [OVERRIDE] } });
  await regrade();
  await write(folder, { 'class/submission_3/a.out': 'left by a TA' });
  await regrade();
  expect((await rows())[2]).toMatchObject({ names: '2.5', review: '' });

  await fs.remove(join(folder, 'class/submission_3/a.out'));
  const rubric = rubricOf(ITEMS, SETTINGS);
  for (const level of ['-O1', '-O2'])
    rubric.criteria.push({
      name: level,
      points: 1,
      build: { flags: [level] },
      items: [{ id: `o${level}`, kind: 'compile' }],
    });
  await write(folder, { 'rubric.yaml': rubric });
  await regrade();
  expect((await rows())[2]).toMatchObject({ names: '2.5', review: '' });
});

test('an overruled verdict leaves no trace for the student, who reads what staff wrote', async () => {
  const { folder, regrade, run } = await course(1, { rubric: { feedback: { summary: true } } });
  await regrade();
  expect(await read(folder, 'run/s0/results.json')).toMatch(/scripted comment[\s\S]*Verdict: unmet/);
  await write(folder, {
    'overrides.yaml': [
      { submission: 's0', item: 'names', credit: 1, note: 'Private.', feedback: 'Clear names.' },
      { submission: 's0', adjust: -2, note: 'Private.', feedback: 'No header comment.' },
    ],
  });
  await run('rescore', 'run');
  const results = await read(folder, 'run/s0/results.json');
  expect(results).not.toMatch(/unmet|scripted|Private/);
  expect(results).toMatch(/"score": 8,[\s\S]*took 2 points off your total. No header comment.[\s\S]*Clear names/);
});

test('the file keeps what was typed, an item may go by its number, and the later decision counts', async () => {
  const lines = [
    '\ufeff# From the meeting',
    '- submission: 007  # the spy',
    '  item: 1.2',
    '  credit: 0.50',
    '  note: 010',
    '- { submission: "007", item: runs, credit: 0, note: Later., at: 2026-03-02T10:00Z }',
    '- { submission: "007", item: runs, credit: 1, note: Earlier., at: 2026-03-01T10:00Z }',
  ];
  const { folder, server } = await course(
    { '007/main.c': work(2) },
    { files: { 'overrides.yaml': lines.join('\r\n') } },
  );
  expect((await gradeIn(folder, { path: 'class/007', env: server.env })).results.score).toBe(2.5);
  const text = await read(folder, 'overrides.yaml');
  expect(text).toMatch(
    /# From the meeting\r\n- submission: 007 # the spy\r\n {2}work: \w+\r\n {2}item: names\r\n {2}credit: 0.50\r\n {2}note: 010\r\n/,
  );
  expect(new Set(parse(text).map((entry) => entry.work)).size).toBe(1);
});

test.each([['class/jane.doe'], ['class/jane.doe/'], ['class/jane.doe.c']])('%s is named jane.doe', async (path) => {
  const overrides = [
    { ...OVERRIDE, submission: 'jane.doe' },
    { submission: 'jane', adjust: 1, note: 'Another student.' },
  ];
  const { folder } = await course(
    { 'jane.doe/main.c': work(2), 'jane.doe.c': work(2) },
    { files: { 'overrides.yaml': overrides } },
  );
  expect((await gradeIn(folder, { path })).results.score).toBe(7.5);
});

test.each([
  ['{ submission: s0, item: nmes, credit: 1, note: x }', /:1: no item has the id "nmes". Did you mean "names"\?/],
  ['{ submission: s0, item: 2.2, credit: 1, note: x }', /:1: no item has the id "2.2".$/],
  ['{ submission: s0, note: x }', /:1: an override needs "item" and "credit", or "adjust"/],
  ['{ submission: s0, adjust: 1, note: x, work: 12 }', /:1: "work" must be the hash/],
])('the override %s gets its line and cause', async (line, message) => {
  const { regrade } = await course(1, { files: { 'overrides.yaml': `- ${line}\n` } });
  expect((await regrade()).stderr).toMatch(message);
});
