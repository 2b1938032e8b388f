import { Parser, type Result } from 'tap-parser';
import type { ReadReport, ReportedTest } from './report.js';

const MOST_TESTS = 100_000;
const PLAN = /^1\.\.(\d+)/;
const POINT = /^(not )?ok\b/;

/** What one test program printed. */
interface Stream {
  lines: string[];
  planned?: number;
  hasPoints?: boolean;
  /** Its plan came after its points. */
  isClosed?: boolean;
}

type Point = ReportedTest & { counts: boolean };

/** A plan, such as `1..5`, says how many tests there are, so that stopping early earns nothing. */
export const read: ReadReport = (text) => {
  const streams = streamsIn(text);
  const planned = streams.reduce((sum, stream) => sum + (stream.planned ?? Number.POSITIVE_INFINITY), 0);
  if (streams.length === 0 || planned > MOST_TESTS) return undefined;

  let isCutShort = false;
  const tests = streams.flatMap(({ lines, planned = 0 }) => {
    const points = pointsIn(lines);
    const announced = Array.from({ length: planned }, (_, index) => points.get(index + 1) ?? missing(index + 1));
    isCutShort ||= points.size < planned;
    // A failure counts even where the plan does not cover it.
    const extra = [...points].flatMap(([number, point]) => (number > planned && point.credit === 0 ? point : []));
    return [...announced, ...extra].filter(({ counts }) => counts);
  });
  return { tests, isCutShort };
};

/** A script may run several test programs, and the parser would ignore all but the first. */
function streamsIn(text: string): Stream[] {
  let current: Stream = { lines: [] };
  const streams = [current];
  for (const line of text.split('\n')) {
    const [plan, isPoint] = [PLAN.exec(line), POINT.test(line)];
    if ((plan && current.planned !== undefined) || (isPoint && current.isClosed)) {
      current = { lines: [] };
      streams.push(current);
    }
    if (plan) Object.assign(current, { planned: Number(plan[1]), isClosed: current.hasPoints });
    else current.lines.push(line);
    current.hasPoints ||= isPoint;
  }
  return streams.filter(({ planned, hasPoints }) => planned !== undefined || hasPoints);
}

function pointsIn(lines: readonly string[]): Map<number, Point> {
  const parser = new Parser();
  const points = new Map<number, Point>();
  let latest: Point | undefined;
  parser.on('assert', ({ id, name, ok, skip, todo, diag }: Result) => {
    const number = id || points.size + 1;
    const message = Object.entries(diag ?? {})
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}\n`)
      .join('');
    latest = { name: name || `test ${number}`, weight: 1, credit: Number(ok), message, counts: !todo && !(skip && ok) };
    // Of two results under one number one is forged, so a failure stands.
    const earlier = points.get(number);
    if (!(earlier?.counts && earlier.credit === 0)) points.set(number, latest);
  });
  parser.on('comment', (comment: string) => {
    // The parser adds its own summary as comments.
    if (latest && !parser.results) latest.message += comment.replace(/^# ?/, '');
  });
  parser.end(`${lines.join('\n')}\n`);
  return points;
}

function missing(number: number): Point {
  return { name: `test ${number}`, weight: 1, credit: 0, counts: true };
}
