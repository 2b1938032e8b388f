/** An exact confidence bound from a sample drawn without replacement. The page uses it too. */
import { gammaln } from 'simple-statistics';

const RISK = 0.05;

const logChoose = (all: number, some: number) => gammaln(all + 1) - gammaln(some + 1) - gammaln(all - some + 1);

/** The chance that the sample shows at most `seen` of the population's `faulty`. */
function chanceOfAtMost(seen: number, sample: number, faulty: number, population: number): number {
  let chance = 0;
  for (let count = Math.max(0, sample - (population - faulty)); count <= Math.min(seen, faulty); count += 1) {
    chance += Math.exp(
      logChoose(faulty, count) + logChoose(population - faulty, sample - count) - logChoose(population, sample),
    );
  }
  return chance;
}

/** With 95% confidence, at most this share of what was not sampled is faulty. It inverts the hypergeometric test. */
export function upperBound(seen: number, sample: number, population: number): number {
  const others = population - sample;
  let [possible, impossible] = [0, others + 1];
  while (impossible - possible > 1) {
    const middle = Math.floor((possible + impossible) / 2);
    // Rounding must never make the bound tighter.
    if (chanceOfAtMost(seen, sample, seen + middle, population) > RISK - 1e-9) possible = middle;
    else impossible = middle;
  }
  return others > 0 ? possible / others : 0;
}
