import fc from 'fast-check';
import { expect, test } from 'vitest';
import { score, scoredItems } from '../../src/policy/score.js';
import { grade, program } from '../support/cli.js';

const outcome = fc.oneof(
  fc.double({ min: 0, max: 1, noNaN: true }).map((fraction) => ({ state: 'graded', fraction })),
  fc.constantFrom({ state: 'skipped' }, { state: 'pending' }),
);
const weight = fc.oneof(fc.nat(9), fc.double({ min: 0.001, max: 100, noNaN: true }));
const criterion = fc.record({
  points: fc.nat(10_000).map((cents) => cents / 100),
  type: fc.constantFrom('normal', 'bonus', 'penalty'),
  items: fc
    .array(fc.record({ weight, outcome }), { minLength: 1, maxLength: 7 })
    .filter((items) => items.some((item) => item.weight > 0)),
});
const rubric = fc
  .array(criterion, { minLength: 1, maxLength: 4 })
  .map((criteria) =>
    criteria.map((each, c) => ({ ...each, items: each.items.map((item, i) => ({ ...item, id: `${c}.${i}` })) })),
  );
const scoreWith = (criteria, change = (item) => item.outcome) => score(criteria, (item) => ({ finding: change(item) }));
const cents = (points) => Math.round(points * 100);
const sum = (values) => values.reduce((all, value) => all + value, 0);
const forAll = (...args) => fc.assert(fc.property(...args), { seed: 5, numRuns: 400 });

test('maxima add up exactly, and scores have two decimals and stay in bounds', () => {
  forAll(rubric, (criteria) => {
    const result = scoreWith(criteria);
    for (const { criterion, items } of result.criteria) {
      expect(sum(items.map(({ max }) => cents(max)))).toBe(criterion.type === 'normal' ? cents(criterion.points) : 0);
      for (const item of items) {
        expect(JSON.stringify(item.score)).toMatch(/^-?\d+(\.\d\d?)?$/);
        expect(Math.abs(item.score)).toBeLessThanOrEqual(item.worth);
        expect(criterion.type === 'penalty' ? item.score <= 0 : item.score >= 0).toBe(true);
        if (item.item.weight === 0) expect(item.worth).toBe(0);
      }
    }
    expect(cents(result.score)).toBe(Math.max(0, sum(scoredItems(result).map((item) => cents(item.score)))));
  });
});

test('a criterion earns its points times the weighted mean, to a cent an item', () => {
  forAll(rubric, (criteria) => {
    for (const { criterion, score: earned } of scoreWith(criteria).criteria.filter(
      (each) => each.criterion.type !== 'penalty',
    )) {
      const { items, points } = criterion;
      const mean =
        sum(items.map((item) => item.weight * (item.outcome.fraction ?? 0))) / sum(items.map((item) => item.weight));
      expect(Math.abs(earned - points * mean)).toBeLessThanOrEqual(0.015 * items.length);
    }
  });
});

test('doing better on an item never lowers the total', () => {
  forAll(rubric, fc.nat(3), fc.double({ min: 0, max: 1, noNaN: true }), (criteria, which, better) => {
    const improve = ({ id, outcome }) =>
      id === `${which}.0` && outcome.state !== 'pending'
        ? { state: 'graded', fraction: Math.max(better, outcome.fraction ?? 0) }
        : outcome;
    expect(scoreWith(criteria, improve).score).toBeGreaterThanOrEqual(scoreWith(criteria).score);
  });
});

test('full credit is the maximum plus the bonuses, and a pending penalty takes nothing', () => {
  forAll(rubric, (criteria) => {
    const wanted = sum(criteria.filter(({ type }) => type !== 'penalty').map(({ points }) => cents(points)));
    expect(cents(scoreWith(criteria, () => ({ state: 'graded', fraction: 1 })).score)).toBe(wanted);
    expect(scoredItems(scoreWith(criteria, () => ({ state: 'pending' }))).every((item) => item.score === 0)).toBe(true);
  });
});

test('gates, bonus, penalty and hidden items reach results.json', async () => {
  const says = (id, words, rest = {}) => ({ id, kind: 'io', cases: words.map((stdout) => ({ stdout })), ...rest });
  const criteria = [
    {
      name: 'Main',
      points: 10,
      items: [
        says('gate', ['hi', 'no'], { weight: 0, hint: 'Read it again.' }),
        says('open', ['hi'], { requires: [{ id: 'gate', min: 0.5 }] }),
        says('shut', ['hi'], { requires: ['gate'] }),
        says('secret', ['hi'], { visibility: 'hidden' }),
      ],
    },
    { name: 'Extra', points: 2, type: 'bonus', items: [says('extra', ['hi'])] },
    { name: 'Slips', points: 1, type: 'penalty', items: [says('slip', ['no'])] },
  ];
  const { results, items } = await grade([], program('puts("hi");'), { rubric: { criteria } });
  expect(
    results.tests.map(({ number, score, max_score, status }) => [number, score, max_score, status].join(' ')),
  ).toEqual([
    '1.1 0 0 failed',
    '1.2 3.34 3.34 passed',
    '1.3 0 3.33 failed',
    '1.4 3.33 3.33 passed',
    '2.1 2 0 passed',
    '3.1 -1 0 failed',
  ]);
  expect(results.score).toBe(7.67);
  expect(items.gate.output).toContain('Hint: Read it again.');
  expect(items.shut).toMatchObject({
    state: 'skipped',
    tags: ['Main'],
    output: expect.stringContaining('full credit on "gate"'),
  });
  expect(results.output).toContain('Main: 3.34 / 6.67');
  expect(results.output).toContain('Some items are hidden');
});
