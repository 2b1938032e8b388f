import { join } from 'node:path';
import fc from 'fast-check';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { KINDS } from '../../src/assignment/kinds/index.js';
import { COURSE_FILES, itemsOfEveryKind, scriptForEveryKind, uploadFor } from '../support/every-kind.js';
import { atHour, NAMES, RUNS, semester } from '../support/semester.js';

const perhaps = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 4 });
const worth = fc.record({
  credit: fc.constantFrom(0, 0.5, 1),
  points: fc.tuple(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 5 })),
  weights: fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 4, maxLength: 4 }),
  type: fc.constantFrom('normal', 'bonus', 'penalty'),
  unmet: fc.constantFrom(0, 0.25),
  late: perhaps(fc.record({ per_day: fc.constantFrom(0.1, 0.25), grace_minutes: fc.constantFrom(0, 600) })),
});
const shape = fc.record({
  requires: fc.subarray(['runs']),
  visibility: fc.constantFrom('visible', 'hidden'),
  submissions: perhaps(
    fc.record({
      max: fc.constantFrom(1, 2),
      per_hours: fc.constantFrom(undefined, 30),
      applies_to: fc.constantFrom('all', 'model'),
    }),
  ),
});
const upload = fc.record({
  wait: fc.integer({ min: 1, max: 25 }),
  source: fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .tuple(fc.constantFrom('hi', 'no', 'Hi'), fc.constantFrom('good', 'x'), fc.nat(9))
        .map((parts) => uploadFor(...parts)),
    },
    { weight: 1, arbitrary: fc.constantFrom('', 'int main(') },
  ),
});
const override = fc.oneof(
  fc.record({ item: fc.constantFrom('runs', 'names', 'io'), credit: fc.constantFrom(0, 0.5, 1) }),
  fc.record({ adjust: fc.constantFrom(-2, 1.5) }),
  fc.constant({ waive_late: true }),
);
const student = fc.record({ uploads: fc.array(upload, { minLength: 2, maxLength: 3 }), override: perhaps(override) });
const course = fc.record({
  shape,
  before: worth,
  after: worth,
  students: fc.tuple(student, student),
  withHistory: fc.boolean(),
});

/** Each course has some of the kinds, since the slow ones would take minutes in all five. */
const KINDS_BY_COURSE = [
  ['io', 'compile', 'text'],
  ['io', 'memory', 'staff'],
  ['io', 'unit', 'judge', 'growth'],
  ['io', 'probe', 'script', 'rule', 'lint'],
  ['io', 'mutants'],
];

test('the courses have every kind of item', () => {
  expect(new Set(KINDS_BY_COURSE.flat())).toEqual(new Set(Object.keys(KINDS)));
});

function rubricFor(kinds, { requires, visibility, submissions }, { points, weights, type, unmet, late, credit }) {
  const levels = [
    { name: 'met', credit: 1 },
    { name: 'unmet', credit: unmet },
  ];
  const items = itemsOfEveryKind(weights.slice(2), unmet);
  return {
    version: 1,
    files: ['main.c'],
    solution: 'solution',
    repair: { credit },
    policy: { late, submissions },
    criteria: [
      {
        name: 'Work',
        points: points[0],
        items: [
          { ...RUNS, weight: weights[0] },
          { ...NAMES, weight: weights[1], requires, visibility, levels },
        ],
      },
      { name: 'More', points: points[1], type, items: kinds.map((id) => ({ id, ...items[id], visibility: 'hidden' })) },
    ],
  };
}

const pointsIn = ({ score, tests }) => [score, ...tests.map((entry) => `${entry.score} ${entry.extra_data.state}`)];

test.each(fc.sample(course, { seed: 10, numRuns: 5 }).map((each, index) => [index, each]))(
  'run_autograder, grade, regrade, rescore and a reviewed zip give one grade: course %d',
  async (index, { shape, before, after, students, withHistory }) => {
    const kinds = KINDS_BY_COURSE[index];
    const term = await semester(rubricFor(kinds, shape, before), { due: atHour(20), script: scriptForEveryKind });
    await term.write(COURSE_FILES);
    const names = students.map((_, index) => `s${index}`);
    const each = async (results) => {
      const all = [];
      for (const name of names) all.push(pointsIn(await results(name)));
      return all;
    };
    const inRun = (out) =>
      each((name) => fs.readJson(join(term.folder, out, `submission_${term.active(name).id}/results.json`)));

    const zip = await term.pack();
    for (const [index, { uploads }] of students.entries()) {
      let hour = 0;
      for (const { wait, source } of uploads) {
        hour += wait;
        await term.upload(names[index], hour, source, zip);
      }
    }
    await term.exportClass({ withHistory });
    await term.run('regrade', 'export', '--out', 'run');
    expect(await inRun('run')).toEqual(await each((name) => term.active(name).results));

    await term.write({
      'rubric.yaml': rubricFor(kinds, shape, after),
      'overrides.yaml': students.flatMap(({ override }, index) =>
        override ? { submission: term.active(names[index]).id, note: 'Decided.', ...override } : [],
      ),
    });
    const asked = term.server.requests.length;
    await term.run('rescore', 'run');
    const rescored = await inRun('run');
    const reviewed = await term.pack('--grades', 'run');
    expect(await each((name) => term.rerun(name, reviewed))).toEqual(rescored);
    expect(term.server.requests).toHaveLength(asked);

    const plain = await term.pack();
    await term.run('regrade', 'export', '--out', 'fresh');
    expect(await inRun('fresh')).toEqual(rescored);
    expect(await each((name) => term.rerun(name, plain))).toEqual(rescored);
    expect(await each((name) => term.rerun(name))).toEqual(rescored);
    expect(Object.values(await term.totals())).toEqual(rescored.map(([score]) => score));
  },
);
