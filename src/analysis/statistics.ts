/** A figure that the numbers do not define, such as a correlation with a constant, is null. */
import {
  mean,
  quantileSorted,
  sampleCorrelation,
  sampleRankCorrelation,
  sampleVariance,
  variance,
} from 'simple-statistics';

export type Pair = readonly [number, number];
export type Figure = number | null;

const RESAMPLES = 1000;

const defined = (value: number): Figure => (Number.isFinite(value) ? value : null);
const sides = (pairs: readonly Pair[]) => [pairs.map(([a]) => a), pairs.map(([, b]) => b)] as const;
const ascending = (values: readonly number[]) => values.toSorted((a, b) => a - b);

export const average = (values: readonly number[]): Figure => (values.length > 0 ? mean([...values]) : null);
export const spread = (values: readonly number[]): Figure => (values.length > 1 ? sampleVariance([...values]) : null);

const correlation =
  (measure: typeof sampleCorrelation) =>
  (pairs: readonly Pair[]): Figure => {
    const [a, b] = sides(pairs);
    return new Set(a).size > 1 && new Set(b).size > 1 ? measure(a, b) : null;
  };

/** On the scores themselves, which equals the usual form over all the steps of their scale. */
function quadraticKappa(pairs: readonly Pair[]): Figure {
  const [a, b] = sides(pairs);
  if (pairs.length === 0) return null;
  return defined(
    1 - mean(pairs.map(([x, y]) => (x - y) ** 2)) / (variance(a) + variance(b) + (mean(a) - mean(b)) ** 2),
  );
}

export function cohensKappa(pairs: readonly Pair[]): Figure {
  const [a, b] = sides(pairs);
  const share = (values: readonly number[], wanted: number) =>
    values.filter((value) => value === wanted).length / values.length;
  const byChance = [...new Set(a)].reduce((sum, value) => sum + share(a, value) * share(b, value), 0);
  return defined((pairs.filter(([x, y]) => x === y).length / pairs.length - byChance) / (1 - byChance));
}

const MEASURES = {
  pearson: correlation(sampleCorrelation),
  spearman: correlation(sampleRankCorrelation),
  mae: (pairs: readonly Pair[]) => average(pairs.map(([a, b]) => Math.abs(a - b))),
  bias: (pairs: readonly Pair[]) => average(pairs.map(([a, b]) => a - b)),
  kappa: quadraticKappa,
};

const MODULUS = 2_147_483_647;

/** Park and Miller's generator, so that the same grades give the same figures. */
function seeded(): () => number {
  let state = 20_260_101;
  return () => {
    state = (state * 48_271) % MODULUS;
    return state;
  };
}

/** Of each pair's first with its second, which is the reference. */
export function agreement(pairs: readonly Pair[], max: number) {
  const random = seeded();
  const draw = () => pairs[random() % pairs.length] as Pair;
  const resamples = Array.from({ length: pairs.length > 1 ? RESAMPLES : 0 }, () => pairs.map(draw));
  const each = <Value>(value: (measure: (some: readonly Pair[]) => Figure) => Value) => {
    const entries = Object.entries(MEASURES).map(([name, measure]) => [name, value(measure)]);
    return Object.fromEntries(entries) as Record<keyof typeof MEASURES, Value>;
  };
  const figures = each((measure) => measure(pairs));
  const intervals = each((measure): Pair | null => {
    const values = ascending(resamples.flatMap((resample) => measure(resample) ?? []));
    return values.length > 0 ? [quantileSorted(values, 0.025), quantileSorted(values, 0.975)] : null;
  });
  return {
    n: pairs.length,
    ...figures,
    /** On a scale of 0 to 10. */
    mae10: figures.mae === null ? null : defined((10 * figures.mae) / max),
    /** 95%, by the bootstrap. */
    intervals,
  };
}
export type Agreement = ReturnType<typeof agreement>;

/**
 * The chance of a difference this large between the pairs' two sides, were neither side the larger: a paired
 * permutation test. Unlike the bootstrap, it claims nothing from a handful of pairs.
 */
export function chanceOfDifference(pairs: readonly Pair[]): number {
  const gaps = pairs.map(([a, b]) => a - b);
  const size = (values: readonly number[]) => Math.abs(values.reduce((sum, value) => sum + value, 0));
  const random = seeded();
  const trials = Array.from({ length: 4 * RESAMPLES }, () =>
    size(gaps.map((gap) => (random() < MODULUS / 2 ? gap : -gap))),
  );
  return (1 + trials.filter((trial) => trial >= size(gaps) - 1e-9).length) / (1 + trials.length);
}

export function distribution(values: readonly number[]) {
  const sorted = ascending(values);
  const at = (share: number) => (sorted.length > 0 ? quantileSorted(sorted, share) : null);
  return {
    n: values.length,
    min: at(0),
    q1: at(0.25),
    median: at(0.5),
    q3: at(0.75),
    max: at(1),
    mean: average(values),
    sd: defined(Math.sqrt(spread(values) ?? Number.NaN)),
  };
}

/** The two-sample Kolmogorov-Smirnov distance, between the pairs' two sides. */
export function ksDistance(pairs: readonly Pair[]): Figure {
  const [a, b] = sides(pairs);
  const upTo = (values: readonly number[], edge: number) => values.filter((value) => value <= edge).length;
  return defined(
    Math.max(...[...new Set([...a, ...b])].map((edge) => Math.abs(upTo(a, edge) - upTo(b, edge)))) / pairs.length,
  );
}
