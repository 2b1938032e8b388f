/** One step of the search: which single edits bring a revision nearer to passing. */
import { distance } from 'fastest-levenshtein';
import type { Mutation } from '../mutation/edit.js';
import type { Outline } from '../mutation/outline.js';
import { boundsAfter, FIRST_BOUNDS, type MutantRun, runMutants, runOriginal } from '../mutation/run-mutants.js';
import { buildSchemata, type Mutant, mutantsAmong, type Schemata } from '../mutation/schemata.js';
import type { Tests, Trial } from '../mutation/trial.js';
import type { Run } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';

const MOST_MUTANTS = 900;
const MOST_SURVIVORS = 120;
/** For all mutants together, on one case, so fewer mutants of a slow program are tried. */
const MOST_STEPS = 100_000_000;
/** For a case with a checker, which must be run for each distinct output. */
const MOST_OUTPUTS_CHECKED = 60;
/** Of each output. */
const BYTES_COMPARED = 1500;

/** A mutant, with how it has done so far. */
interface Ranked extends Mutant {
  /** How far it is from passing: 0 where every case passes. */
  gap: number;
  /** How much the failing cases, and not the others, run its lines. */
  suspicion: number;
  /** Where it passes: how many of the cases that are only advice it fails. */
  misses: number;
}

/** How the revision itself does on one case. */
interface Baseline {
  trial: Trial;
  result: MutantRun;
  gap: number;
}

const isLong = ({ steps }: MutantRun) => steps > FIRST_BOUNDS.steps;

/** 0 for a pass. A failure counts from 1, and more the further its output is from the right one. */
async function gapOf({ accepts, expected }: Trial, run: Run): Promise<number> {
  if (await accepts(run)) return 0;
  const printed = run.stdout.toString('latin1', 0, BYTES_COMPARED);
  const apart = expected === undefined ? 0 : distance(expected.slice(0, BYTES_COMPARED), printed);
  return 1 + (run.ending.kind === 'exit' ? 0 : 2) + (2 * apart) / (apart + (expected?.length ?? 0) + 1);
}

/** The failing cases come first. */
async function baselinesOf(schemata: Schemata | undefined): Promise<Baseline[] | undefined> {
  const trials = schemata?.trials.filter(({ isAdvice }) => !isAdvice);
  if (!schemata || !trials?.length) return undefined;
  const baselines: Baseline[] = [];
  for (const trial of trials) {
    const bytes =
      trial.expected === undefined ? FIRST_BOUNDS.bytes : boundsAfter(0, trial.expected.length).bytes + 4096;
    const result = await runOriginal(schemata, trial.job, { ...FIRST_BOUNDS, bytes });
    if (!result) return undefined;
    baselines.push({ trial, result, gap: await gapOf(trial, result.run) });
  }
  return baselines.sort((a, b) => Number(a.gap === 0) - Number(b.gap === 0));
}

/** Ochiai's measure of fault localisation. */
function suspicionOf({ sites }: Mutant, baselines: readonly Baseline[]): number {
  const reaching = baselines.filter(({ result }) => sites.some((site) => result.reached[site]));
  const failing = (some: readonly Baseline[]) => some.filter(({ gap }) => gap > 0).length;
  return failing(reaching) / Math.sqrt(failing(baselines) * reaching.length) || 0;
}

/** A mutant must do better than the revision on the first case, and no worse on any other. */
async function improvingMutants(schemata: Schemata, baselines: readonly Baseline[]): Promise<Ranked[]> {
  let alive = schemata.mutants
    .map((mutant) => ({ ...mutant, gap: 0, misses: 0, suspicion: suspicionOf(mutant, baselines) }))
    .filter(({ suspicion }) => suspicion > 0)
    .sort((a, b) => b.suspicion - a.suspicion);
  for (const [index, { trial, result, gap: own }] of baselines.entries()) {
    const hasEnded = result.run.ending.kind === 'exit';
    const written = [trial.job.stdin, ...result.run.files.values()].map((bytes) => bytes?.length ?? 0);
    const size = Math.max(trial.expected?.length ?? 1000, hasEnded ? result.run.stdout.length : 0, ...written);
    const bounds = boundsAfter(hasEnded ? result.steps : 0, size);
    const ids = alive.slice(0, MOST_STEPS / bounds.steps).map(({ id }) => id);
    const results = await runMutants(schemata, trial.job, ids, bounds);
    const gaps = new Map<string, number>();
    const survivors: Ranked[] = [];
    for (const each of alive) {
      const run = results.get(each.id)?.run;
      if (!run) continue;
      const outputs = [run.stdout, ...run.files.values()].map((bytes) => bytes.toString('latin1'));
      const outcome = [JSON.stringify(run.ending), ...outputs].join('\0');
      if (!gaps.has(outcome) && trial.isCostly && gaps.size >= MOST_OUTPUTS_CHECKED) continue;
      const gap = gaps.get(outcome) ?? (await gapOf(trial, run));
      gaps.set(outcome, gap);
      if (index === 0 ? gap < own : gap <= own) survivors.push({ ...each, gap: each.gap + gap });
    }
    alive = survivors.sort((a, b) => a.gap - b.gap).slice(0, MOST_SURVIVORS);
  }
  return alive;
}

async function countMisses(schemata: Schemata, passing: readonly Ranked[], baselines: readonly Baseline[]) {
  const ended = baselines.flatMap(({ result }) => (result.run.ending.kind === 'exit' ? result.steps : []));
  const ids = passing.map(({ id }) => id);
  for (const trial of schemata.trials.filter(({ isAdvice, isCostly }) => isAdvice && !isCostly && ids.length > 1)) {
    const bounds = boundsAfter(
      Math.max(0, ...ended),
      (trial.expected?.length ?? 1000) + (trial.job.stdin?.length ?? 0),
    );
    const results = await runMutants(schemata, trial.job, ids.slice(0, MOST_STEPS / bounds.steps), bounds);
    for (const each of passing) {
      const run = results.get(each.id)?.run;
      if (!run || !(await trial.accepts(run))) each.misses += 1;
    }
  }
}

/** Without the cases that take more steps than any mutant is given. */
export async function shortCasesOf(project: Project, tests: Tests, outlines: readonly Outline[]): Promise<Tests> {
  const schemata = await buildSchemata(project, tests, outlines);
  const isShort: boolean[] = [];
  for (const { job } of schemata?.trials ?? []) {
    const result = schemata && (await runOriginal(schemata, job));
    isShort.push(result !== undefined && !isLong(result));
  }
  return { ...tests, trialsOf: async (each) => (await tests.trialsOf(each))?.filter((_, index) => isShort[index]) };
}

/** `mutations` come likeliest first. Nothing, where the cases cannot be run as mutant schemata. */
export async function explore(
  project: Project,
  tests: Tests,
  outlines: readonly Outline[],
  mutations: readonly Mutation[] = [],
): Promise<{ gap: number; improving: Ranked[]; failsLongAndShort: boolean } | undefined> {
  let mutants = mutantsAmong(outlines, mutations);
  if (mutants.length > MOST_MUTANTS) {
    const coverage = await baselinesOf(await buildSchemata(project, tests, outlines));
    if (!coverage) return undefined;
    // Suspicion moves a mutant up the queue, and a likely slip still comes before an unlikely one.
    mutants = mutants
      .map((mutant, index) => ({ ...mutant, place: (index + 1) / suspicionOf(mutant, coverage) ** 2 }))
      .filter(({ place }) => Number.isFinite(place))
      .sort((a, b) => a.place - b.place)
      .slice(0, MOST_MUTANTS);
  }
  const schemata = await buildSchemata(project, tests, outlines, mutants);
  const baselines = await baselinesOf(schemata);
  if (!schemata || !baselines) return undefined;
  const failing = baselines.filter(({ gap }) => gap > 0);
  const improving = await improvingMutants(schemata, baselines);
  await countMisses(
    schemata,
    improving.filter(({ gap }) => gap === 0),
    baselines,
  );
  return {
    failsLongAndShort: new Set(failing.map(({ result }) => isLong(result))).size > 1,
    gap: failing.reduce((sum, { gap }) => sum + gap, 0),
    improving,
  };
}
