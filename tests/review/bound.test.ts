import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawSample } from '../../src/class/blind-sample.js';
import { upperBound } from '../../src/core/bound.js';

const AUDITS = 2000;

test.each([
  [1200, 60, 59],
  [1200, 60, 120],
  [200, 30, 19],
  [200, 100, 5],
  [40, 10, 20],
])(
  'among %d verdicts, a sample of %d bounds %d differences in at least 19 of 20 audits',
  (population, size, differing) => {
    const verdicts = Array.from({ length: population }, (_, index) => index < differing);
    let state = 20_261_226;
    const random = () => {
      state = (state * 48_271) % 2_147_483_647;
      return state / 2_147_483_647;
    };
    const bounds = Array.from({ length: size + 1 }, (_, seen) => upperBound(seen, size, population));
    const held = Array.from({ length: AUDITS }, () => drawSample(verdicts, size, random).filter(Boolean).length).filter(
      (seen) => (differing - seen) / (population - size) <= bounds[seen],
    );
    expect(held.length / AUDITS).toBeGreaterThanOrEqual(0.95);
  },
);

test('the bound is the largest count that exact arithmetic cannot rule out', () => {
  const choose = (all, some) =>
    some < 0 || some > all ? 0n : some === 0 ? 1n : (choose(all - 1, some - 1) * BigInt(all)) / BigInt(some);
  const audit = fc.tuple(fc.nat(5), fc.integer({ min: 5, max: 40 }), fc.integer({ min: 1, max: 200 }));
  fc.assert(
    fc.property(audit, ([seen, size, others]) => {
      const population = size + others;
      const ways = (faulty) =>
        Array.from(
          { length: seen + 1 },
          (_, count) => choose(faulty, count) * choose(population - faulty, size - count),
        );
      const isPossible = (rest) =>
        20n * ways(seen + rest).reduce((sum, each) => sum + each) >= choose(population, size);
      const most = Math.round(upperBound(seen, size, population) * others);
      expect([isPossible(most), most < others && isPossible(most + 1)]).toEqual([true, false]);
    }),
    { seed: 12, numRuns: 200 },
  );
});
