/** How far runs agree with people, and with each other. Every figure rests on the same submissions and items. */

import type { Judgment } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import type { HumanRow } from './human.js';
import { itemAgreements, match } from './matching.js';
import { awaitedItems, maximumWithout, type OwnRow, type Run, scoreWithout } from './runs.js';
import { agreement, average, chanceOfDifference, distribution, ksDistance, type Pair, spread } from './statistics.js';

/** A submission that every side has graded. Scores are in the first run's points. */
export interface Point {
  name: string;
  reference: number;
  scores: number[];
}

/** A run with the scores of the submissions that it has graded whole, by name. */
function scored(run: Run, leftOut: readonly string[]) {
  const scores = run.rows.flatMap((row) => {
    const score = scoreWithout(row, leftOut);
    return score === undefined ? [] : [[row.name, score] as const];
  });
  return { ...run, max: maximumWithout(run.rows[0]?.items ?? [], leftOut), scores: new Map(scores) };
}
type ScoredRun = ReturnType<typeof scored>;

const scaled = (score: number, from: number, to: number) => (from > 0 && from !== to ? (score * to) / from : score);
const hasAdvice = ({ advice, answer }: Judgment) => Boolean(advice || answer?.criteria.some(({ message }) => message));
const hasEvidence = ({ evidence, answer }: Judgment) =>
  Boolean(evidence[0] || answer?.criteria.some(({ quote }) => quote));

/** Each index with each one before it. */
const pairsOf = (runs: readonly unknown[]) =>
  runs.flatMap((_, index) => runs.slice(0, index).map((_, other) => [index, other] as const));

function pointsOf(runs: readonly ScoredRun[], references: ReadonlyMap<string, number>): Point[] {
  const to = runs[0]?.max ?? 0;
  return [...references].flatMap(([name, reference]) => {
    const scores = runs.flatMap(({ scores, max }) => (scores.has(name) ? scaled(scores.get(name) ?? 0, max, to) : []));
    return scores.length === runs.length ? { name, reference, scores } : [];
  });
}

/** Of the two runs that are nearest to the reference. */
function nearest(runs: readonly Run[], points: readonly Point[], skipped: number) {
  const [best, next] = runs
    .map(({ name }, index) => ({
      name,
      errors: points.map(({ scores, reference }) => Math.abs((scores[index] ?? 0) - reference)),
    }))
    .slice(skipped)
    .map((run) => ({ ...run, mae: average(run.errors) ?? 0 }))
    .sort((a, b) => a.mae - b.mae);
  if (!best || !next || points.length === 0) return null;
  const chance = chanceOfDifference(best.errors.map((error, index) => [error, next.errors[index] ?? 0]));
  return { names: [best.name, next.name], mae: [best.mae, next.mae], n: points.length, chance };
}

/** What is said of a run by itself. */
function describe({ scores, max, ...run }: ScoredRun, rows: readonly OwnRow[]) {
  const twins = [...groupBy(rows, ({ content }) => content).values()].flatMap(
    (group) => spread(group.map(({ name }) => scaled(scores.get(name) ?? 0, max, 10))) ?? [],
  );
  const judged = rows.flatMap(({ items }) => items).flatMap(({ judgment }) => judgment ?? []);
  return {
    name: run.name,
    model: run.rows.find(({ model }) => model)?.model ?? null,
    max,
    pending: run.rows.length - scores.size,
    corrected: run.rows.filter(({ items, isAdjusted }) => isAdjusted || items.some((item) => item.isCorrected)).length,
    twins: { groups: twins.length, variance: average(twins) },
    seconds: average(rows.map(({ seconds }) => seconds)),
    cost: average(rows.flatMap(({ cost }) => cost ?? [])),
    feedbackShare: average(judged.map((each) => Number(hasAdvice(each)))),
    evidenceShare: average(judged.map((each) => Number(hasEvidence(each)))),
    gain: average(
      rows.flatMap(({ first, earlier }) => (first === undefined || earlier === undefined ? [] : earlier - first)),
    ),
  };
}

/** Of each submission's scores in the runs, on a scale of 0 to 10. */
function stability(points: readonly Point[], max: number) {
  const repeats = points.map(({ scores }) => scores.map((score) => scaled(score, max, 10)));
  const squares = repeats.flatMap((each) => pairsOf(each).map(([a, b]) => ((each[a] ?? 0) - (each[b] ?? 0)) ** 2));
  const variance = average(repeats.flatMap((each) => spread(each) ?? []));
  return variance === null
    ? null
    : { msd: average(squares), variance, sd: Math.sqrt(variance), consistency: 1 / (1 + variance) };
}

/** The names of the submissions that each of the runs has graded whole. */
export function gradedInAll(runs: readonly Run[]): string[] {
  const leftOut = awaitedItems(runs);
  const all = runs.map((run) => scored(run, leftOut).scores);
  return [...(all[0]?.keys() ?? [])].filter((name) => all.every((scores) => scores.has(name)));
}

/** Without human grades, the first run is the reference. `among` narrows the submissions. */
export function compare(given: readonly [Run, ...Run[]], humans?: readonly HumanRow[], among?: ReadonlySet<string>) {
  const leftOut = awaitedItems(given);
  const runs = given.map((run) => scored(run, leftOut));
  const [first] = runs as [ScoredRun];
  const matching = humans && match(first.rows, humans, leftOut);
  const totals = (matching?.matches ?? []).flatMap(({ row, reference }) =>
    reference === undefined ? [] : [[row.name, reference] as const],
  );
  const pointsFor = (references: ReadonlyMap<string, number>) =>
    pointsOf(runs, references).filter(({ name }) => among?.has(name) ?? true);
  const points = pointsFor(humans ? new Map(totals) : first.scores);
  // Where the human grades are of no use, the runs can still be set beside each other.
  const common = points.length > 0 ? points : pointsFor(first.scores);
  const names = new Set(common.map(({ name }) => name));
  const isCommon = ({ row }: { row: OwnRow }) => names.has(row.name);
  const known = new Set(first.rows.map(({ name }) => name));
  const twice = (matching?.matches ?? []).filter(isCommon).flatMap(
    ({
      human: {
        scores: [a, b],
      },
    }): Pair[] => (a === undefined || b === undefined ? [] : [[a, b]]),
  );
  const whole = maximumWithout(first.rows[0]?.items ?? [], []);

  return {
    points,
    leftOut,
    nearest: nearest(runs, points, humans ? 0 : 1),
    reference: humans ? 'human' : first.name,
    runs: runs.map((run, index) => {
      const own = humans && match(run.rows, humans, leftOut);
      const pairs = points.map(({ scores, reference }): Pair => [scores[index] ?? 0, reference]);
      const inOwnPoints = ([score, reference]: Pair): Pair => [
        scaled(score, first.max, run.max),
        scaled(reference, first.max, run.max),
      ];
      const rows = run.rows.filter((row) => isCommon({ row }));
      return {
        ...describe(run, rows),
        ...agreement(pairs.map(inOwnPoints), run.max),
        ks: ksDistance(pairs),
        unmatched: own?.unmatched ?? { human: [], run: run.rows.flatMap(({ name }) => (known.has(name) ? [] : name)) },
        items: itemAgreements(own?.matches.filter(isCommon) ?? []),
        distribution: distribution(common.map(({ scores }) => scores[index] ?? 0)),
      };
    }),
    between: pairsOf(runs).map(([a, b]) => ({
      names: [a, b].map((index) => runs[index]?.name ?? ''),
      ...agreement(
        common.map(({ scores }): Pair => [scores[a] ?? 0, scores[b] ?? 0]),
        first.max,
      ),
    })),
    stability: stability(common, first.max),
    human: matching
      ? {
          distribution: distribution(points.map(({ reference }) => reference)),
          agreement: twice.length > 0 ? agreement(twice, whole) : null,
          /** Their totals hold an item that is left out, and the sheet does not say how much of it. */
          inseparable: matching.matches.length - totals.length,
          beyond: matching.beyond,
        }
      : null,
  };
}

export type Comparison = ReturnType<typeof compare>;
