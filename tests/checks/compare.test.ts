import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstDifference, outputAsText } from '../../src/checks/output/compare.js';
import { diffOf } from '../../src/checks/output/diff.js';
import { showDiff } from '../../src/report/measured/output.js';

const check = (property) => fc.assert(property, { seed: 3, numRuns: 300 });
const text = fc.string({ unit: fc.constantFrom(...'ab A1.-e\t\n\r\0é'), maxLength: 40 });
const how = (mode, rest = {}) => ({ mode, ignoreCase: false, ...rest });
const same = (expected, actual, comparison) => firstDifference(expected, actual, comparison) === undefined;

test('exact agrees with the bytes', () => {
  const bytes = fc
    .array(fc.constantFrom(10, 65, 0x80, 0xc3, 0xa9, 0xff), { maxLength: 3 })
    .map((values) => Buffer.from(values));
  check(fc.property(bytes, bytes, (a, b) => same(outputAsText(a), outputAsText(b), how('exact')) === a.equals(b)));
});

test('each mode accepts all that a stricter one does', () => {
  const edited = fc
    .tuple(text, fc.nat(), fc.constantFrom('', ' ', '\n', 'a'))
    .map(([a, at, extra]) => [a, a.slice(0, at % 41) + extra + a.slice(at % 41)]);
  check(
    fc.property(edited, ([a, b]) => {
      const verdicts = [how('exact'), how('lines'), how('tokens'), how('tokens', { ignoreCase: true })].map((each) =>
        Number(same(a, b, each)),
      );
      expect(verdicts).toEqual(verdicts.toSorted());
    }),
  );
});

test('lines ignores line ends and trailing space, and nothing else', () => {
  const lines = fc.array(fc.stringMatching(/^[ a-c]{0,5}[a-c]$/), { minLength: 1 });
  check(
    fc.property(lines, fc.constantFrom('\n', '\r\n', ' \n'), (rows, end) => {
      expect(same(rows.join('\n'), rows.join(end) + end + end, how('lines'))).toBe(true);
      expect(same(rows.join('\n'), ` ${rows.join('\n')}`, how('lines'))).toBe(false);
    }),
  );
});

test('a tolerance holds up to its edge', () => {
  check(
    fc.property(fc.integer({ min: -1e6, max: 1e6 }), fc.integer({ min: -4, max: 4 }), (cents, off) => {
      const shown = (value) => `total ${(value / 100).toFixed(2)} m`;
      expect(same(shown(cents), shown(cents + off), how('lines', { tolerance: { abs: 0.02, rel: 0 } }))).toBe(
        Math.abs(off) <= 2,
      );
    }),
  );
});

test('every difference is shown, marked and bounded, and its two lines never look alike', () => {
  check(
    fc.property(text, text, fc.constantFrom('exact', 'lines', 'tokens'), (a, b, mode) => {
      const difference = firstDifference(a.repeat(20), b.repeat(20), how(mode));
      fc.pre(difference !== undefined);
      const rows = showDiff(diffOf(difference, how(mode)), 'The output').text.split('\n');
      const mark = rows.findIndex((row) => row.includes('^ first difference'));
      expect(mark).toBeGreaterThan(0);
      expect(rows.length).toBeLessThan(25);
      if (!rows[mark].includes('this line is'))
        expect(rows[mark - 1].slice(2).trimEnd()).not.toBe(rows[mark - 2].slice(2).trimEnd());
    }),
  );
});

test('numbers within a tolerance may differ in width inside their columns', () => {
  const near = (mode) => how(mode, { tolerance: { abs: 0.05, rel: 0 } });
  const cents = fc.constantFrom(-1000, -999, -1, 0, 1, 999, 1000);
  const cell = fc.record({ cents, off: fc.integer({ min: -2, max: 2 }), pad: fc.constantFrom('padStart', 'padEnd') });
  check(
    fc.property(fc.array(cell, { minLength: 1, maxLength: 4 }), (cells) => {
      const row = (moved) =>
        cells.map(({ cents, off, pad }) => ((cents + moved * off) / 100).toFixed(2)[pad](7)).join('|');
      expect(same(row(0), row(1), near('lines'))).toBe(true);
    }),
  );
  expect(same('  0.00', ' -0.00', near('lines'))).toBe(true);
  expect(same('  0.00  9.99', ' -0.00 10.00', near('lines'))).toBe(true);
  expect(same('x= 0.00', 'x=-0.00', near('tokens'))).toBe(true);
  expect(same('  0.00', ' 0.00', near('lines'))).toBe(false);
  expect(same('  0.00', '   -0.00', near('lines'))).toBe(false);
  expect(same('  0.00', ' -1.00', near('lines'))).toBe(false);
});
