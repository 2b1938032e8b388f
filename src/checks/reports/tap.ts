import { Parser, type Result } from 'tap-parser';
import type { ReadReport, ReportedTest } from './report.js';

const MOST_TESTS = 100_000;

/** The plan, such as `1..5`, says how many tests there are, so that stopping early earns nothing. */
export const read: ReadReport = (text) => {
  // The parser would make a plan up for an empty text.
  if (!/^1\.\.\d/m.test(text)) return undefined;
  const parser = new Parser();
  const points = new Map<number, ReportedTest & { counts: boolean }>();
  let latest: ReportedTest | undefined;
  let planned: number | undefined;
  parser.on('plan', ({ start, end }) => {
    planned ??= end - start + 1;
  });
  parser.on('assert', ({ id, name, ok, skip, todo, diag }: Result) => {
    const number = id || points.size + 1;
    const message = Object.entries(diag ?? {}).map(
      ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}\n`,
    );
    const point = {
      name: name || `test ${number}`,
      weight: 1,
      credit: Number(ok),
      message: message.join(''),
      counts: !todo && !(skip && ok),
    };
    // Of two results under one number one is forged, so the worse one stands.
    if (points.get(number)?.credit !== 0 || !points.get(number)?.counts) points.set(number, point);
    latest = point;
  });
  parser.on('comment', (comment: string) => {
    // The parser adds its own summary as comments.
    if (latest && !parser.results) latest.message += comment.replace(/^# ?/, '');
  });
  parser.end(text);
  if (planned === undefined || planned > MOST_TESTS) return undefined;

  const tests = Array.from(
    { length: planned },
    (_, index) =>
      points.get(index + 1) ?? {
        name: `test ${index + 1}`,
        weight: 1,
        credit: 0,
        message: 'The tests stopped before this one ended.',
        counts: true,
      },
  );
  // A failure counts even where the plan does not cover it.
  const extra = [...points]
    .filter(([number, { credit }]) => number > tests.length && credit === 0)
    .map(([, point]) => point);
  return { tests: [...tests, ...extra].filter(({ counts }) => counts), isCutShort: points.size < planned };
};
