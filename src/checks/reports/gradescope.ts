/** The results.json of an autograder that was written for Gradescope itself. */
import * as z from 'zod';
import { LeaderboardEntry } from '../../core/finding.js';
import { lastJsonIn } from '../reported-score.js';
import { NO_REPORT, type ReadReport, type ReportedTest } from './report.js';

/** Python writes null for whatever was never set. */
const optional = <Type extends z.ZodType>(type: Type) => type.nullish().transform((value) => value ?? undefined);
const [points, text] = [optional(z.coerce.number()), optional(z.coerce.string())];

const Test = z.object({ name: text, score: points, max_score: points, status: text, output: text, visibility: text });
const Results = z.object({
  score: points,
  visibility: text,
  leaderboard: optional(z.array(z.unknown())),
  tests: optional(z.array(Test)),
});

export const read: ReadReport = (written, outOf) => {
  const results = Results.safeParse(lastJsonIn(written)).data;
  if (!results) return /"(tests|score)"\s*:/.test(written) ? undefined : NO_REPORT;
  const { score: total, tests: listed = [] } = results;
  const numbers = [total, ...listed.flatMap(({ score, max_score }) => [score, max_score])];
  // gradescope-utils gives a total of 0 to tests that have no weights.
  const zeroCounts = outOf !== undefined || listed.every(({ status }) => !status);
  const countsPoints = numbers.some((number) => number || (number === 0 && zeroCounts));

  const tests = listed.map(({ name = '', score, max_score = 0, status, output, visibility }, index): ReportedTest => {
    const earned = score ?? (status === 'passed' ? max_score : 0);
    const share = max_score > 0 ? earned / max_score : Number(status !== 'failed' && earned >= 0);
    return {
      name,
      number: index + 1,
      isHidden: (visibility ?? results.visibility ?? 'visible') !== 'visible',
      weight: countsPoints ? Math.max(0, max_score) : Number(status !== undefined),
      credit: Math.max(0, Math.min(1, share)),
      points: countsPoints ? earned : undefined,
      message: output,
    };
  });
  // A leaderboard's test that fails leaves its entry without a value.
  const leaderboard = results.leaderboard?.flatMap((entry) => LeaderboardEntry.safeParse(entry).data ?? []);
  return { tests, points: countsPoints ? { total } : undefined, leaderboard };
};
