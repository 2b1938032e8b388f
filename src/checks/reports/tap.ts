import { Parser, type Result } from 'tap-parser';
import type { ReadReport, ReportedTest } from './report.js';

const MOST_TESTS = 100_000;
const PLAN = /^1\.\.(\d+)/;
const POINT = /^(not )?ok\b/;
const FIRST_POINT = /^(not )?ok 1\b/;
const VERSION = /^TAP version \d/;

/** What one test program printed. */
interface Stream {
  lines: string[];
  planned?: number;
  hasPoints?: boolean;
  /** Its plan came after its points. */
  isClosed?: boolean;
}

/** A plan, such as `1..5`, says how many tests there are, so that stopping early earns nothing. */
export const read: ReadReport = (text) => {
  const streams = streamsIn(text);
  if (streams.reduce((sum, { planned = 0 }) => sum + planned, 0) > MOST_TESTS) return undefined;

  let isIncomplete = streams.length === 0;
  const tests = streams.flatMap(({ lines, planned, isClosed }) => {
    const points = pointsIn(lines);
    // More points than a closing plan covers are those of two programs, of which the first never came to its plan.
    if (planned === undefined || (isClosed && points.size > planned)) {
      isIncomplete = true;
      return [...points.values()].slice(0, MOST_TESTS);
    }
    const announced = Array.from({ length: planned }, (_, index) => points.get(index + 1) ?? missing(index + 1));
    // A failure counts even where the plan does not cover it.
    const extra = [...points].flatMap(([number, point]) => (number > planned && point.credit === 0 ? point : []));
    return [...announced, ...extra];
  });
  return { tests, isIncomplete };
};

/** A script may run several test programs, and the parser would ignore all but the first. */
function streamsIn(text: string): Stream[] {
  let current: Stream = { lines: [] };
  const streams = [current];
  for (const line of text.split('\n')) {
    const [plan, isPoint] = [PLAN.exec(line), POINT.test(line)];
    const startsAnother =
      current.planned === undefined
        ? current.hasPoints && FIRST_POINT.test(line)
        : plan || (isPoint && current.isClosed);
    if (startsAnother || VERSION.test(line)) {
      current = { lines: [] };
      streams.push(current);
    }
    if (plan) Object.assign(current, { planned: Number(plan[1]), isClosed: current.hasPoints });
    else current.lines.push(line);
    current.hasPoints ||= isPoint;
  }
  return streams.filter(({ planned, hasPoints }) => planned !== undefined || hasPoints);
}

function pointsIn(lines: readonly string[]): Map<number, ReportedTest> {
  const parser = new Parser();
  const points = new Map<number, ReportedTest>();
  let latest: ReportedTest | undefined;
  parser.on('assert', ({ id, name, ok, skip, todo, diag }: Result) => {
    const number = id || points.size + 1;
    const message = Object.entries(diag ?? {})
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}\n`)
      .join('');
    latest = { name: name ?? '', number, isSkipped: Boolean(todo || skip), weight: 1, credit: Number(ok), message };
    // Of two results under one number one is forged, so a failure stands.
    const earlier = points.get(number);
    if (earlier?.credit !== 0 || earlier.isSkipped) points.set(number, latest);
  });
  parser.on('comment', (comment: string) => {
    // The parser adds its own summary as comments.
    if (latest && !parser.results) latest.message += comment.replace(/^# ?/, '');
  });
  parser.end(`${lines.join('\n')}\n`);
  return points;
}

function missing(number: number): ReportedTest {
  return { name: '', number, weight: 1, credit: 0, absence: 'announced-by-plan' };
}
