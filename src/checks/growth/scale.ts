/** Places a growth between the class that is allowed, at 0, and the next, at 1. */
import { type Bound, CLASSES, type GrowthClass } from '../../assignment/kinds/growth.js';

export type Curve = (n: number) => number;

export const CURVES: Record<GrowthClass, Curve> = {
  n: (n) => n,
  'n log n': (n) => n * Math.log2(n),
  'n^2': (n) => n ** 2,
  'n^3': (n) => n ** 3,
};

export interface Scale {
  allowed: Curve;
  next: Curve;
}

/** Work that went from `work` at one size to more at another. */
export interface Point {
  size: number;
  work: number;
}

/** Over the range of sizes, the next class must grow this many times as much as the allowed one. */
export const LEAST_GAP = 1.5;
/** With `at_most: solution`, the next class has an exponent larger by this, so that n is told from the root of n. */
const STEP_BEYOND_SOLUTION = 0.7;

export const exponentOf = (from: Point, to: Point): number =>
  Math.log(to.work / from.work) / Math.log(to.size / from.size);

export const exponentOfCurve = (curve: Curve, from: number, to: number): number =>
  exponentOf({ size: from, work: curve(from) }, { size: to, work: curve(to) });

export const classAfter = (bound: Bound): GrowthClass | undefined =>
  bound === 'solution' ? undefined : CLASSES[CLASSES.indexOf(bound) + 1];

export function scaleOf(bound: Bound, solutionsExponent: number): Scale {
  if (bound === 'solution')
    return { allowed: (n) => n ** solutionsExponent, next: (n) => n ** (solutionsExponent + STEP_BEYOND_SOLUTION) };
  const next = classAfter(bound);
  return { allowed: CURVES[bound], next: next ? CURVES[next] : (n) => n ** 4 };
}

/** A difference that no length of numbers, and no luck with an input, can make. */
export const coarse = ({ allowed, next }: Scale): Scale => ({
  allowed,
  next: next === CURVES['n log n'] ? CURVES['n^2'] : next,
});

export const gapOf = ({ allowed, next }: Scale, from: number, to: number): number =>
  next(to) / next(from) / (allowed(to) / allowed(from));

export function positionOf(scale: Scale, from: Point, to: Point): number {
  const excess = to.work / from.work / (scale.allowed(to.size) / scale.allowed(from.size));
  return Math.log(excess) / Math.log(gapOf(scale, from.size, to.size));
}
