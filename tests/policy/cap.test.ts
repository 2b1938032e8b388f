import { expect, test } from 'vitest';
import { rubricOf } from '../support/cli.js';
import { code, NAMES, RUNS, semester } from '../support/semester.js';

const capped = (submissions, items = [RUNS, NAMES], rest = {}) => rubricOf(items, { policy: { submissions }, ...rest });

test('a cap keeps the last complete grade, does not count our failures, and lifts with time', async () => {
  const { upload } = await semester(capped({ max: 2, per_hours: 10 }));
  await upload('a', 1, code('no'));
  await upload('a', 2, code('hi', 'outage'));
  const last = await upload('a', 3, code('hi'));
  const past = await upload('a', 4, code('hi', 'good'));
  expect([past.score, past.tests]).toEqual([5, last.tests]);
  expect(past.output).toMatch(/2 graded submissions in 10 hours.*again in 7 hours\./);
  expect([(await upload('a', 5, code('no'))).score, (await upload('a', 12, code('hi', 'good'))).score]).toEqual([
    5, 10,
  ]);
});

test('the sheet and the zip agree on a capped submission, and rescore follows a cap that is lifted', async () => {
  const term = await semester(capped({ max: 3, per_hours: 24 }));
  for (const hour of [1, 2, 3]) await term.upload('a', hour, code('no', 'good', hour));
  await term.upload('a', 4, code('hi', 'good'));
  await term.exportClass({ withHistory: false });
  await term.run('regrade', 'export', '--out', 'run');
  expect([await term.totals(), (await term.rerun('a', await term.pack('--grades', 'run'))).score]).toEqual([
    { a: 5 },
    5,
  ]);

  await term.write({ 'rubric.yaml': capped(undefined) });
  await term.run('rescore', 'run');
  expect([await term.totals(), (await term.rerun('a', await term.pack('--grades', 'run'))).score]).toEqual([
    { a: 10 },
    10,
  ]);
});

test('a capped submission follows overrides, its own and those of the one that it keeps', async () => {
  const term = await semester(capped({ max: 1 }));
  await term.upload('a', 1, code('no'));
  await term.upload('a', 2, code('hi', 'good'));
  await term.write({
    'overrides.yaml': [
      { submission: 2, item: 'names', credit: 1, note: 'Fine.' },
      { submission: 1, item: 'runs', credit: 0.5, note: 'Nearly.' },
    ],
  });
  expect((await term.rerun('a', await term.pack())).score).toBe(7.5);
});

test('a corrected answer key reaches a capped submission, and an empty upload loses nothing by it', async () => {
  const rubric = (expected) =>
    capped({ max: 1 }, [
      { ...RUNS, cases: [{ stdout: expected }, { exit: 0 }] },
      { ...NAMES, requires: ['runs'] },
    ]);
  const term = await semester(rubric('typo'));
  const later = { same: code('hi', 'good'), edited: code('hi', 'good', 1), empty: '' };
  for (const [student, source] of Object.entries(later)) {
    await term.upload(student, 1, code('hi', 'good'));
    expect((await term.upload(student, 2, source)).score).toBe(2.5);
  }
  await term.write({ 'rubric.yaml': rubric('hi') });
  const scores = [];
  for (const student of Object.keys(later)) scores.push((await term.rerun(student)).score);
  expect(scores).toEqual([10, 10, 2.5]);
  expect((await term.run('explain', 'out/audit.json')).stdout).toContain('has changed since the kept grade');
});

test.each([[['runs']], [[]]])(
  'a cap on the model runs the tests, and keeps no verdict for nothing (requires %j)',
  async (requires) => {
    const { upload, server } = await semester(
      capped({ max: 1, per_hours: 10, applies_to: 'model' }, [RUNS, { ...NAMES, requires }]),
    );
    await upload('a', 1, code('hi', 'good'));
    expect((await upload('a', 2, '')).score).toBe(0);
    const past = await upload('a', 3, code('hi'));
    expect([past.score, past.output, server.requests.length]).toEqual([
      10,
      expect.stringContaining('1 submission with full feedback'),
      1,
    ]);
    expect((await upload('a', 12, code('hi'))).score).toBe(5);
  },
);

test.each([
  ['for the due date', [RUNS, NAMES], { model: { when: 'after_due' } }],
  ['for staff', [RUNS, { ...NAMES, kind: 'staff' }], {}],
])('a cap holds while an item waits %s', async (_, items, rest) => {
  const { upload } = await semester(capped({ max: 1 }, items, rest), { due: '2999-01-01T00:00:00Z' });
  await upload('a', 1, code('no'));
  const { score, tests } = await upload('a', 2, code('hi'));
  expect([score, tests[1].extra_data.state]).toEqual([0, 'pending']);
});

test('a late upload past the cap does not make the kept grade late', async () => {
  const rubric = rubricOf([RUNS], { policy: { submissions: { max: 1 }, late: { per_day: 0.5 } } });
  const { upload } = await semester(rubric, { due: '2026-03-01T02:00:00Z' });
  await upload('a', 1, code('hi'));
  expect((await upload('a', 3, code('hi', 'y'))).score).toBe(10);
});
