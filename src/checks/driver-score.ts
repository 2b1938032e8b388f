/** Reads a score from a driver's own text. The student's code often prints to the same stream. */
import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Files } from '../core/files.js';
import { shorten } from '../core/text.js';
import type { Run } from '../sandbox/run.js';
import { type Measured, measured } from './measured.js';
import { findEvery } from './output/compare.js';
import { scored } from './reported-score.js';
import { bothEnds } from './reports/printed.js';

type Script = Item<'script'>;

const MOST_SCORES = 10_000;

export const scoresIn = ({ score }: Script, run: Run): RegExpExecArray[] =>
  score ? findEvery(score.pattern, run.stdout.toString(), MOST_SCORES) : [];

/** Nothing, where the driver printed no score. */
export function gradeDriver(item: Script, run: Run, own: Files<Buffer>): Measured | undefined {
  const matches = scoresIn(item, run);
  const last = matches.at(-1);
  if (!last || !item.score) return undefined;
  if (matches.length === MOST_SCORES) throw new GraderFault(`The script printed ${MOST_SCORES} scores or more.`);
  // Code can print before the driver does, and after it too, as the program ends. It cannot take the driver's line away.
  const hasExtra = matches.length > (item.solutionRun?.matches ?? 1);
  const values = (hasExtra ? matches : [last]).map(([, text]) => (text?.trim() ? Number(text) : Number.NaN));
  const value = values.reduce((lowest, each) => Math.min(lowest, each));
  const { outOf } = item.score;
  if (!(value >= 0 && value <= outOf))
    throw new GraderFault(
      `The score must be a number from 0 to ${outOf}, but the script printed: ${shorten(last[0], 200)}`,
    );

  const score = value / outOf;
  const imitator = score > 0 && fileThatPrints(last, own);
  const doubts = [
    new Set(values).size > 1 && `The script printed ${matches.length} scores, and the lowest was taken.`,
    imitator && `${imitator} holds the words of the script's score, and may have printed it.`,
  ].filter(Boolean);
  return {
    ...measured(score, scored(score), { shown: { score, stdout: bothEnds(run.stdout.toString()) } }),
    review: doubts.join(' ') || undefined,
  };
}

/** A program could print a score and then exit, and so leave only one. This finds the plain way to do that. */
function fileThatPrints({ index, input }: RegExpExecArray, own: Files<Buffer>): string | undefined {
  const words = /[A-Za-z][A-Za-z ]{3,40}[A-Za-z]/.exec(input.slice(input.lastIndexOf('\n', index) + 1))?.[0];
  const inString = new RegExp(`"[^"\\n]{0,80}${words}`);
  return words && [...own].find(([, source]) => inString.test(source.toString()))?.[0];
}
