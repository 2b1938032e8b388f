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

/** A report comes last, and may be spread over several lines. */
const lastObjectIn = (output: string) => output.slice(output.lastIndexOf('\n{') + 1).trim();

/** Nothing, where the text neither is JSON nor ends with it. */
export function lastJsonIn(output: string): unknown {
  for (const text of [output, lastObjectIn(output)]) {
    try {
      return JSON.parse(text);
    } catch {}
  }
  return undefined;
}

export function readReportedScore(run: Run, reporter: string): z.output<typeof Report> & { isStated: boolean } {
  const output = run.stdout.toString().trim();
  const text = lastObjectIn(output);
  if (!/^\{.*"score".*\}$/s.test(text.slice(0, 20_000)))
    return { score: Number(exitedWith(run, 0)), message: output, isStated: false };
  const { data: report, error } = Report.safeParse(lastJsonIn(text));
  if (report) return { ...report, isStated: true };
  const wanted =
    error.issues[0]?.path[0] === 'leaderboard'
      ? 'a "leaderboard" that lists { "name", "value", "order" }, with an order of "asc" or "desc"'
      : 'a "score" from 0 to 1';
  throw new GraderFault(`${reporter} must print JSON with ${wanted}, but printed: ${shorten(text, 200)}`);
}

/** The exact score is no part of it, since it may differ from run to run. */
export const scored = (score: number) =>
  ({ kind: 'scored', passed: score === 1 ? 'fully' : score > 0 ? 'partly' : 'no' }) as const;
