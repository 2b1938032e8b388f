/** One step of the search: which single edits bring a draft nearer to passing. */
import { distance } from 'fastest-levenshtein';
import type { Outline } from '../mutation/outline.js';
import { boundsAfter, FIRST_BOUNDS, type Screened, screen } from '../mutation/screen.js';
import { buildSwitchboard, type Mutant, type Switchboard } from '../mutation/switchboard.js';
import type { Tests, Trial } from '../mutation/trial.js';
import type { Run } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';

const MOST_MUTANTS = 900;
const MOST_SURVIVORS = 120;
/** For all mutants on one case. A slow program thus gets fewer. */
const MOST_STEPS = 100_000_000;
/** A checker is a run of its own for each output. */
const MOST_OUTPUTS_CHECKED = 60;
const COMPARED = 1500;

export interface Nearer {
  mutant: Mutant;
  /** 0 where every case passes. */
  gap: number;
  /** How much the failing cases, and not the others, run its lines. */
  suspicion: number;
}

interface Baseline {
  trial: Trial;
  result: Screened;
  gap: number;
}

/** 0 for a pass. A failure counts from 1, and more the further its output is from the right one. */
async function gapOf({ accepts, expected }: Trial, run: Run): Promise<number> {
  if (await accepts(run)) return 0;
  const printed = run.stdout.toString('latin1', 0, COMPARED);
  const apart = expected === undefined ? 0 : distance(expected.slice(0, COMPARED), printed);
  return 1 + (run.ending.kind === 'exit' ? 0 : 2) + (2 * apart) / (apart + (expected?.length ?? 0) + 1);
}

async function baselinesOf(board: Switchboard | undefined, tests: Tests): Promise<Baseline[] | undefined> {
  const trials = board && (await tests.trialsOf(board.project));
  if (!board || !trials?.length) return undefined;
  const baselines: Baseline[] = [];
  for (const trial of trials) {
    const bytes =
      trial.expected === undefined ? FIRST_BOUNDS.bytes : boundsAfter(0, trial.expected.length).bytes + 4096;
    const result = (await screen(board, trial.job, [0], { ...FIRST_BOUNDS, bytes })).get(0);
    if (!result) return undefined;
    baselines.push({ trial, result, gap: await gapOf(trial, result.run) });
  }
  return baselines.sort((a, b) => Number(a.gap === 0) - Number(b.gap === 0));
}

/** Ochiai's measure. */
function suspicionOf({ sites }: Mutant, baselines: readonly Baseline[]): number {
  const reaching = baselines.filter(({ result }) => sites.some((site) => result.reached[site]));
  const failing = (some: readonly Baseline[]) => some.filter(({ gap }) => gap > 0).length;
  return failing(reaching) / Math.sqrt(failing(baselines) * reaching.length) || 0;
}

/** The most suspect first, and none that the failing cases never reach. Ties keep their order. */
function bySuspicion(mutants: readonly Mutant[], baselines: readonly Baseline[]) {
  return mutants
    .map((mutant) => ({ mutant, gap: 0, suspicion: suspicionOf(mutant, baselines) }))
    .filter(({ suspicion }) => suspicion > 0)
    .sort((a, b) => b.suspicion - a.suspicion);
}

/** A mutant is dropped at the first case on which it does worse than the draft, or no better on a failing first. */
async function sift(board: Switchboard, baselines: readonly Baseline[]): Promise<Nearer[]> {
  let alive: Nearer[] = bySuspicion(board.mutants, baselines);
  for (const [index, { trial, result, gap: own }] of baselines.entries()) {
    const hasEnded = result.run.ending.kind === 'exit';
    const written = [trial.job.stdin, ...result.run.files.values()].map((bytes) => bytes?.length ?? 0);
    const size = Math.max(trial.expected?.length ?? 1000, hasEnded ? result.run.stdout.length : 0, ...written);
    const bounds = boundsAfter(hasEnded ? result.steps : 0, size);
    const ids = alive.slice(0, MOST_STEPS / bounds.steps).map(({ mutant }) => mutant.id);
    const results = await screen(board, trial.job, ids, bounds);
    const gaps = new Map<string, number>();
    const survivors: Nearer[] = [];
    for (const each of alive) {
      const run = results.get(each.mutant.id)?.run;
      if (!run) continue;
      const outcome = [
        JSON.stringify(run.ending),
        ...[run.stdout, ...run.files.values()].map((b) => b.toString('latin1')),
      ].join('\0');
      if (!gaps.has(outcome) && trial.isCostly && gaps.size >= MOST_OUTPUTS_CHECKED) continue;
      const gap = gaps.get(outcome) ?? (await gapOf(trial, run));
      gaps.set(outcome, gap);
      if (index === 0 ? gap < own : gap <= own) survivors.push({ ...each, gap: each.gap + gap });
    }
    alive = survivors.sort((a, b) => a.gap - b.gap).slice(0, MOST_SURVIVORS);
  }
  return alive;
}

/** Without the cases that run too long to be screened. */
export async function shortCasesOf(project: Project, tests: Tests, outlines: readonly Outline[]): Promise<Tests> {
  const board = await buildSwitchboard(project, outlines, []);
  const isShort: boolean[] = [];
  for (const { job } of (board && (await tests.trialsOf(board.project))) ?? []) {
    const result = board && (await screen(board, job, [0], FIRST_BOUNDS)).get(0);
    isShort.push(result !== undefined && result.steps <= FIRST_BOUNDS.steps);
  }
  return { ...tests, trialsOf: async (each) => (await tests.trialsOf(each))?.filter((_, index) => isShort[index]) };
}

/** `mutants` come likeliest first. Nothing, where the cases cannot be run in this way. */
export async function explore(
  project: Project,
  tests: Tests,
  outlines: readonly Outline[],
  mutants: readonly Mutant[],
): Promise<{ gap: number; nearer: Nearer[]; failsLongAndShort: boolean } | undefined> {
  let chosen = mutants;
  if (mutants.length > MOST_MUTANTS) {
    const coverage = await baselinesOf(await buildSwitchboard(project, outlines, []), tests);
    if (!coverage) return undefined;
    // Suspicion moves a mutant up the queue, and a likely slip still comes before an unlikely one.
    const places = mutants.map((mutant, place) => ({
      mutant,
      place: (place + 1) / suspicionOf(mutant, coverage) ** 2,
    }));
    chosen = places
      .filter(({ place }) => Number.isFinite(place))
      .sort((a, b) => a.place - b.place)
      .slice(0, MOST_MUTANTS)
      .map(({ mutant }) => mutant);
  }
  const board = await buildSwitchboard(project, outlines, chosen);
  const baselines = await baselinesOf(board, tests);
  if (!board || !baselines) return undefined;
  const failing = baselines.filter(({ gap }) => gap > 0);
  const failsLongAndShort = new Set(failing.map(({ result }) => result.steps > FIRST_BOUNDS.steps)).size > 1;
  return {
    failsLongAndShort,
    gap: baselines.reduce((sum, { gap }) => sum + gap, 0),
    nearer: await sift(board, baselines),
  };
}
