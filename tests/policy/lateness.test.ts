import { expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';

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

test('a late day that spans a change of the clocks shows how it was counted', async () => {
  const metadata = { created_at: '2026-11-01T23:30:00-08:00', assignment: { due_date: '2026-10-31T23:59:00-07:00' } };
  const rubric = { policy: { late: { per_day: 0.1 } } };
  const { results } = await grade([RUNS], program('puts("hi");'), {
    rubric,
    args,
    files: { 'metadata.json': metadata },
  });
  expect(results.output).toMatch(/2 days late.* 24 hours and 31 minutes after it was due. Each 24 hours/);
});
