import { join } from 'node:path';
import fc from 'fast-check';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { WITH_GDB } from '../faults/course.js';
import { grade } from '../support/cli.js';
import { cases, HIDDEN, regraded, SAMPLES, sum } from './course.js';

const pair = fc.tuple(fc.nat(9), fc.nat(9));
const rightCase = pair.map(([from, to]) => ({
  stdin: `${from} ${to}`,
  stdout: `Sum: ${to < from ? 0 : ((from + to) * (to - from + 1)) / 2}\n`,
}));
const anyCase = fc.record({ stdin: pair.map((both) => both.join(' ')), stdout: fc.string() });
const hiddenCases = fc.array(fc.oneof(rightCase, anyCase), { minLength: 1, maxLength: 4 });
const slip = fc.constantFrom(['<=', '<'], ['%d %d', '%d,%d'], ['+= i;', '+= i'], ['Sum', 'Total'], ['+= i', '= 1']);

/** Gradescope hides the total along with a hidden test. */
const seen = ({ score, execution_time, tests, ...rest }) => ({
  ...rest,
  tests: tests.filter(({ visibility }) => visibility === 'visible'),
});

test('the hidden cases change nothing that a student can see', async () => {
  const property = fc.asyncProperty(
    slip,
    fc.constantFrom('line', 'fix'),
    hiddenCases,
    hiddenCases,
    async (slip, show, ...both) => {
      const views = [];
      for (const cases of both) {
        const { results } = await grade([SAMPLES, { ...HIDDEN, cases }], sum(...slip), {
          rubric: { repair: { credit: 0.5, show } },
        });
        views.push(seen(results));
      }
      expect(views[0]).toEqual(views[1]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 6, endOnFailure: true });
});

test('nor do faults that only they reach, in the values, the listing or what has changed since last time', async () => {
  // Each line is at fault for some inputs, and the visible cases reach only the first.
  const faulty = sum(
    'for (',
    'if (from == 3) total = 60 / (to - 5);\nif (from < 3 && to > 4) total = *(int *) 0;\nif (from > 7) total = to;\nfor (',
  );
  const views = [];
  let metadata = {};
  for (const [seed, stdin] of ['3 5', '1 9', '8 9'].entries()) {
    const cases = [{ stdin, stdout: 'SECRET' }, ...fc.sample(rightCase, { seed, numRuns: 1 })];
    const items = [
      SAMPLES,
      { ...HIDDEN, cases },
      { id: 'memory', kind: 'memory', of: ['hidden'], visibility: 'hidden' },
      { id: 'rule', kind: 'rule', forbid: ['scanf'], visibility: 'after_published' },
    ];
    const options = { files: { 'metadata.json': metadata }, args: ['--metadata', 'metadata.json'], env: WITH_GDB };
    const { results, audit } = await grade(items, faulty, options);
    views.push({ ...seen(results), comments: audit.comments, hidden: results.tests[1].output });
    metadata = { previous_submissions: [{ results }] };
  }
  const [first, { hidden, ...second }, { hidden: other, ...third }] = views;
  expect([hidden, other]).toEqual([expect.stringContaining('main.c:6'), expect.stringContaining('SECRET')]);
  expect(second).toEqual(third);
  expect(second.extra_data).toEqual(first.extra_data);
  expect(second.output).toMatch(/^Start here: At main\.c:5 [\s\S]*The values there[\s\S]*as in your last submission/);
  expect(second.comments.map(({ line }) => line)).toEqual([5]);
});

test('nor do they change the inputs on which the solution confirms a repair', async () => {
  const asked = [];
  for (const hidden of [HIDDEN.cases, cases({ '-900 900': 'Sum: 0' })]) {
    const course = await regraded(
      [SAMPLES, { ...HIDDEN, cases: hidden }],
      { slip: sum('<=', '<') },
      {
        rubric: { solution: 'solution.c' },
        files: { 'solution.c': sum() },
      },
    );
    asked.push((await fs.readJson(join(course.folder, '.rubricate/witness.json'))).answers['further cases 1'].seen);
  }
  expect(asked[0].length).toBeGreaterThan(5);
  expect(asked[1]).toEqual(asked[0]);
});

test('a search that the deadline cuts short is pending, and takes nothing away', async () => {
  // Every mutant is slow as well, and the student's own run is not.
  const slow = sum('<=', '<', 'stdio.h>', 'stdio.h>\n#include <poll.h>', 'int from', 'poll(0, 0, 400);\nint from');
  const cases = [...SAMPLES.cases.slice(0, 1), ...HIDDEN.cases.slice(1)];
  const graded = (credit) =>
    grade([{ ...SAMPLES, cases }], slow, { rubric: { repair: { credit } }, env: { GRADER_DEADLINE: '10' } });
  const [atStake, free] = await Promise.all([graded(0.5), graded(0)]);
  expect(atStake.items.samples).toMatchObject({ state: 'pending', score: 5 });
  expect(atStake.audit.review).toMatchObject([{ id: 'samples', reason: expect.stringContaining('deadline') }]);
  expect(free.items.samples).toMatchObject({ state: 'graded', score: 5 });
});
