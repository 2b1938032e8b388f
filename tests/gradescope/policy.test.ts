import { expect, test } from 'vitest';
import { grade, gradeIn, program, rubricOf, workspace, write } from '../support/cli.js';
import { endpoint, failure, verdict } from '../support/endpoint.js';

const RUNS = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
const args = ['--metadata', 'metadata.json'];

test.each([
  ['within the grace', '2026-03-01T00:10:00Z', {}, {}, 10],
  ['just after it', '2026-03-01T00:16:00Z', {}, {}, 9],
  ['on the third day', '2026-03-03T01:00:00Z', {}, {}, 7],
  ['a month on', '2026-04-01T00:00:00Z', {}, {}, 0],
  ['within an extension', '2026-03-03T01:00:00Z', { due_date: '2026-03-02T20:00:00-08:00' }, {}, 10],
  [
    'with a waiver',
    '2026-03-03T01:00:00Z',
    {},
    { 'overrides.yaml': [{ submission: 7, waive_late: true, note: 'Ill.' }] },
    10,
  ],
])('a submission %s', async (_, created_at, own, files, score) => {
  const metadata = {
    id: 7,
    created_at,
    assignment: { due_date: '2026-03-01T00:00:00Z' },
    users: [{ assignment: own }],
  };
  const rubric = { policy: { late: { per_day: 0.1, grace_minutes: 15 } } };
  const { results } = await grade([RUNS], program('puts("hi");'), {
    rubric,
    args,
    files: { 'metadata.json': metadata, ...files },
  });
  expect(results.score).toBe(score);
  expect(results.output.includes('taken off')).toBe(score < 10);
});

/** Submits at a given hour, as Gradescope would: with the results of the latest submission alone. */
async function student(applies_to) {
  const server = await endpoint(({ prompt }) =>
    prompt.includes('outage') ? failure(413, {}) : verdict(prompt.includes('good_work') ? 'met' : 'unmet'),
  );
  const items = [RUNS, { id: 'names', kind: 'judge', ask: 'Names fit.' }];
  const folder = await workspace({
    'rubric.yaml': rubricOf(items, { policy: { submissions: { max: 2, per_hours: 10, applies_to } } }),
  });
  let previous_submissions = [];
  return async (hour, says, name) => {
    const created_at = new Date(Date.UTC(2026, 2, 1, hour)).toISOString();
    await write(folder, {
      'metadata.json': { created_at, previous_submissions },
      'submission/main.c': program(`int ${name} = ${hour}; puts("${says}");`),
    });
    const { results } = await gradeIn(folder, { args, env: server.env });
    previous_submissions = [{ submission_time: created_at, results }];
    return results;
  };
}

test('a cap keeps the last complete grade, does not count our failures, and lifts with time', async () => {
  const submit = await student('all');
  await submit(1, 'no', 'x');
  await submit(2, 'hi', 'outage');
  expect((await submit(3, 'hi', 'x')).score).toBe(5);
  const capped = await submit(4, 'hi', 'good_work');
  expect([capped.score, capped.output]).toEqual([
    5,
    expect.stringMatching(/2 graded submissions in 10 hours.*again in 420 minutes/),
  ]);
  expect([(await submit(5, 'no', 'x')).score, (await submit(12, 'hi', 'good_work')).score]).toEqual([5, 10]);
});

test('a cap on the model still runs the tests', async () => {
  const submit = await student('model');
  await submit(1, 'no', 'x');
  await submit(2, 'no', 'good_work');
  const capped = await submit(3, 'hi', 'x');
  expect([capped.score, capped.output]).toEqual([10, expect.stringContaining('2 model-graded submissions')]);
  expect((await submit(11, 'hi', 'x')).score).toBe(5);
});
