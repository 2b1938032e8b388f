/** How an instructor's script or checker reports: `{ "score": 0.5, "message": "..." }`, or else its exit status. */
import * as z from 'zod';
import { GraderFault } from '../core/errors.js';
import { LeaderboardEntry } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { exitedWith, type Run } from '../sandbox/run.js';

const Report = z.object({
  score: z.number().min(0).max(1),
  message: z.string().default(''),
  leaderboard: z.array(LeaderboardEntry).optional(),
});

interface ReportedScore extends z.output<typeof Report> {
  isStated: boolean;
  /** What was printed before the JSON. */
  before?: string;
}

/** Of the places where an object could start, since each takes a parse to try. */
const MOST_STARTS = 200;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object comes last. It may be spread over several lines, and may follow output that did not end its line. */
function startOfLastObject(output: string): number {
  const lineStart = output.lastIndexOf('\n{') + 1;
  const starts = [0, lineStart];
  for (const { index } of output.slice(lineStart).matchAll(/\{\s*"/g))
    if (starts.push(lineStart + index) >= MOST_STARTS) break;
  return starts.find((start) => parsed(output.slice(start)) !== undefined) ?? lineStart;
}

/** Nothing, where the text neither is JSON nor ends with it. */
export const lastJsonIn = (output: string): unknown => parsed(output.slice(startOfLastObject(output)));

export function readReportedScore(run: Run, reporter: string): ReportedScore {
  const output = run.stdout.toString().trim();
  const start = startOfLastObject(output);
  const text = output.slice(start);
  if (!(text.startsWith('{') && text.endsWith('}') && text.includes('"score"')))
    return { score: Number(exitedWith(run, 0)), message: output, isStated: false };
  const { data: report, error } = Report.safeParse(parsed(text));
  if (report) return { ...report, isStated: true, before: output.slice(0, start) };
  const wanted =
    error.issues[0]?.path[0] === 'leaderboard'
      ? 'a "leaderboard" that lists { "name", "value", "order" }, with an order of "asc" or "desc"'
      : 'a "score" from 0 to 1';
  throw new GraderFault(`${reporter} must print JSON with ${wanted}, but printed: ${shorten(text, 200)}`);
}

/** The exact score is no part of it, since it may differ from run to run. */
export const scored = (score: number) =>
  ({ kind: 'scored', passed: score === 1 ? 'fully' : score > 0 ? 'partly' : 'no' }) as const;
