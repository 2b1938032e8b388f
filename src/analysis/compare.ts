/** How far runs agree with people, and with each other. A pending grade is in no figure. */

import { basename, resolve } from 'node:path';
import { studentsIn } from '../class/run.js';
import { blankComments } from '../core/c-text.js';
import { isCFile } from '../core/files.js';
import type { Judgment } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { hashOf } from '../core/hash.js';
import { type Row, rowOf } from '../report/class/student.js';
import type { HumanRow } from './human.js';
import { itemAgreements, match } from './matching.js';
import { agreement, average, chanceOfDifference, distribution, ksDistance, type Pair, spread } from './statistics.js';

export interface Run {
  name: string;
  max: number;
  /** `content` is the same for submissions that differ only in spacing and comments. */
  rows: (Row & { content: string })[];
}

export async function readRun(path: string, name = basename(resolve(path))): Promise<Run> {
  const rows: Run['rows'] = [];
  for await (const student of studentsIn(path)) {
    const texts = student.sources.map(([file, text]) =>
      (isCFile(file) ? blankComments(text) : text).replace(/\s+/g, ''),
    );
    rows.push({ ...rowOf(student), content: texts.length > 0 ? hashOf(texts) : student.name });
  }
  return { name, max: rows[0]?.max ?? 0, rows };
}

const settled = <Some extends Row>(rows: readonly Some[]) => rows.filter(({ isProvisional }) => !isProvisional);
const outOfTen = ({ score, max }: Row) => (max > 0 ? (10 * score) / max : 0);

/** The variance of the scores in each group of two or more. */
const spreadsBy = (key: 'name' | 'content', rows: Run['rows']) =>
  [...groupBy(rows, (row) => row[key]).values()].flatMap((group) => spread(group.map(outOfTen)) ?? []);

/** Each run with each one before it. */
const pairsOf = (runs: readonly Run[]) =>
  runs.flatMap((run, index) => runs.slice(0, index).map((other) => [run, other] as const));

const hasAdvice = ({ advice, answer }: Judgment) => Boolean(advice || answer?.criteria.some(({ message }) => message));
const hasEvidence = ({ evidence, answer }: Judgment) =>
  Boolean(evidence[0] || answer?.criteria.some(({ quote }) => quote));

function rowsInBoth(run: Run, other: Run): [Row, Row][] {
  const others = new Map(settled(other.rows).map((row) => [row.name, row]));
  return settled(run.rows).flatMap((row) => {
    const same = others.get(row.name);
    return same ? [[row, same]] : [];
  });
}

const scaled = ({ score, max }: Row, to: number) => (max > 0 && max !== to ? (score * to) / max : score);
const scoresInBoth = (run: Run, other: Run) =>
  rowsInBoth(run, other).map(([a, b]): Pair => [a.score, scaled(b, a.max)]);

/** A submission that has a complete grade in every run, and from people. Scores are in the first run's points. */
export interface Point {
  name: string;
  reference: number;
  scores: number[];
}

function pointsOf(runs: readonly [Run, ...Run[]], humans?: readonly HumanRow[]): Point[] {
  const [first] = runs;
  const byName = runs.map(({ rows }) => new Map(settled(rows).map((row) => [row.name, row])));
  const references = humans
    ? match(first.rows, humans).matches
    : first.rows.map((row) => ({ row, reference: row.score }));
  return references.flatMap(({ row: { name }, reference }) => {
    const rows = byName.flatMap((each) => each.get(name) ?? []);
    return rows.length === runs.length ? { name, reference, scores: rows.map((row) => scaled(row, first.max)) } : [];
  });
}

/** Of the two runs that are nearest to the reference, on the same submissions. */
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

/** Without human grades, the first run is the reference. */
function describe(run: Run, first: Run, common: readonly Point[], index: number, humans?: readonly HumanRow[]) {
  const rows = settled(run.rows);
  const matching = humans && match(run.rows, humans);
  const pairs = matching
    ? matching.matches.filter(({ row }) => !row.isProvisional).map(({ row, reference }): Pair => [row.score, reference])
    : scoresInBoth(run, first);
  const twins = spreadsBy('content', rows);

  const judged = rows.flatMap(({ items }) => items).flatMap(({ judgment }) => judgment ?? []);
  return {
    name: run.name,
    model: rows.find(({ model }) => model)?.model ?? null,
    max: run.max,
    ...agreement(pairs, run.max),
    ks: ksDistance(common.map(({ scores, reference }) => [scores[index] ?? 0, reference])),
    pending: run.rows.length - rows.length,
    unmatched: matching?.unmatched ?? {
      human: [],
      run: run.rows.filter(({ name }) => !first.rows.some((row) => row.name === name)).map(({ name }) => name),
    },
    items: itemAgreements(matching?.matches ?? []),
    distribution: distribution(common.map(({ scores }) => scores[index] ?? 0)),
    twins: { groups: twins.length, variance: average(twins) },
    seconds: average(rows.map(({ seconds }) => seconds)),
    cost: average(rows.flatMap(({ cost }) => cost ?? [])),
    feedbackShare: average(judged.map((each) => Number(hasAdvice(each)))),
    evidenceShare: average(judged.map((each) => Number(hasEvidence(each)))),
    gain: average(
      run.rows.flatMap(({ first: start, earlier }) =>
        start === undefined || earlier === undefined ? [] : earlier - start,
      ),
    ),
  };
}

/** On a scale of 0 to 10. */
function stability(runs: readonly Run[]) {
  const repeats = pairsOf(runs).flatMap((pair) => rowsInBoth(...pair));
  const squares = repeats.map(([a, b]) => (outOfTen(a) - outOfTen(b)) ** 2);
  const variance = average(spreadsBy('name', settled(runs.flatMap(({ rows }) => rows))));
  return variance === null
    ? null
    : { msd: average(squares), variance, sd: Math.sqrt(variance), consistency: 1 / (1 + variance) };
}

export function compare(runs: readonly [Run, ...Run[]], humans?: readonly HumanRow[]) {
  const [first] = runs;
  const graders = humans ? match(first.rows, humans).matches.map(({ human }) => human.scores) : [];
  const twice = graders.flatMap(([a, b]): Pair[] => (a === undefined || b === undefined ? [] : [[a, b]]));
  const points = pointsOf(runs, humans);
  return {
    points,
    nearest: nearest(runs, points, humans ? 0 : 1),
    reference: humans ? 'human' : first.name,
    runs: runs.map((run, index) => describe(run, first, points, index, humans)),
    between: pairsOf(runs).map(([a, b]) => ({ names: [a.name, b.name], ...agreement(scoresInBoth(a, b), a.max) })),
    stability: stability(runs),
    human: humans
      ? {
          distribution: distribution(points.map(({ reference }) => reference)),
          agreement: twice.length > 0 ? agreement(twice, first.max) : null,
        }
      : null,
  };
}

export type Comparison = ReturnType<typeof compare>;
