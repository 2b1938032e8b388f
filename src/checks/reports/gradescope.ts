/** The results.json of an autograder that was written for Gradescope itself. */
import * as z from 'zod';
import { GraderFault } from '../../core/errors.js';
import { LeaderboardEntry } from '../../core/finding.js';
import { lastJsonIn } from '../reported-score.js';
import type { ReadReport } from './report.js';

const points = z.coerce.number().optional();
const Results = z.object({
  score: points,
  visibility: z.string().optional(),
  leaderboard: z.array(LeaderboardEntry).optional(),
  tests: z
    .array(
      z.object({
        name: z.string().optional(),
        score: points,
        max_score: points,
        status: z.string().optional(),
        output: z.string().nullish(),
        visibility: z.string().optional(),
      }),
    )
    .default([]),
});

export const read: ReadReport = (text, outOf) => {
  const results = Results.safeParse(lastJsonIn(text)).data;
  if (!results) return undefined;
  const sum = (key: 'score' | 'max_score') => results.tests.reduce((total, test) => total + (test[key] ?? 0), 0);
  const [earned, most] = [results.score ?? sum('score'), outOf ?? sum('max_score')];
  if (most <= 0 && earned > 0) throw new GraderFault('The results have no "max_score". Give the item "out_of".');

  const tests = results.tests.map(({ name, score = 0, max_score = 0, status, output, visibility }, index) => {
    const share = max_score > 0 ? score / max_score : Number(status !== 'failed' && score >= 0);
    const isShown = (visibility ?? results.visibility ?? 'visible') === 'visible';
    return {
      name: isShown ? (name ?? `test ${index + 1}`) : 'a hidden test',
      weight: Math.max(0, max_score),
      credit: Math.max(0, Math.min(1, share)),
      message: isShown ? (output ?? '') : '',
    };
  });
  return { tests, fraction: most > 0 ? Math.max(0, Math.min(1, earned / most)) : 0, leaderboard: results.leaderboard };
};
