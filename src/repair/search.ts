/**
 * Looks for the smallest edit that makes the visible cases pass. It first brings the program to compile, and then goes
 * on from whichever revision is nearest to passing. Every limit is a count, so the machine's speed changes nothing.
 */
import { onceEach } from '../core/once.js';
import type { LineEdit } from '../core/repair.js';
import { distinctMutations, type Sources, sourcesOf, withSources } from '../mutation/edit.js';
import { lineEdits, withLines } from '../mutation/line-edits.js';
import { withOutlines } from '../mutation/outline.js';
import { rankOf, SLIPS, type Slip } from '../mutation/slips.js';
import { type FurtherCase, type Tests, together } from '../mutation/trial.js';
import type { Project } from '../toolchain/project.js';
import { diagnose } from './candidates/compiler.js';
import { fixItFor, renamings } from './candidates/cures.js';
import { missingSizes } from './candidates/expressions.js';
import { candidatesFor } from './candidates/index.js';
import { missingInitialValues, reshapings } from './candidates/statements.js';
import { casesMissed, casesThatCount, doesHarm, isClean } from './confirmation.js';
import { explore, shortCasesOf } from './explore.js';
import { type Given, isFair } from './fairness.js';
import { mend } from './mend.js';
import { type Revision, revised } from './revision.js';
import { costOf, sizeOf } from './tokens.js';

export interface Task extends Given {
  project: Project;
  tests: Tests;
  maxTokens: number;
  /** The standard input of each visible case. */
  inputs: readonly string[];
  /** The functions that unit tests call and the program lacks. */
  missingNames(): Promise<string[]>;
  /** None, without a solution. */
  further: readonly FurtherCase[];
  holdsAnswers(project: Project): Promise<boolean>;
}

export interface Found {
  /** `compiles` means that some cases still fail. */
  outcome: 'passes' | 'compiles';
  edits: LineEdit[];
  slip: string;
  tokens: number;
}

const COMPILES_TO_MEND = 24;
const COMPILES_TO_SETTLE = 4;
const MOST_STEPS = 6;
const MOST_STEPS_TO_FINISH = 2;
const MOST_RESHAPINGS = 6;
const MOST_FULL_BUILDS = 24;
const CONFIRMED_IN_A_STEP = 3;
const FOLLOWED_IN_A_STEP = 2;
/** In bytes, of all the student's sources. */
const LARGEST_PROGRAM = 200_000;

type Step = { repaired?: Revision; gap?: number; failsLongAndShort?: boolean };
/** A revision that is worth another step, with how far it is from passing. */
type Open = Revision & { gap: number };

export class Search {
  private readonly original: Sources;
  /** What the rules of fairness compare an edit with: the original, or its mended form if it cannot be parsed. */
  private reference: Sources;
  /** The original, or its mended form if it does not compile. */
  private unrepaired: Project;
  private readonly further: FurtherCase[];
  /** What a revision must pass before it is confirmed. */
  private tests: Tests;
  /** The first revision that passed those, and then failed on further cases. */
  private unfinished?: { revision: Revision; missed: FurtherCase[] };
  private buildsLeft = MOST_FULL_BUILDS;

  constructor(private readonly task: Task) {
    this.unrepaired = task.project;
    this.tests = task.tests;
    this.further = casesThatCount(task);
    this.original = this.reference = sourcesOf(task.project);
  }

  async run(): Promise<Found | undefined> {
    const { project } = this.task;
    if ([...this.original.values()].join('').length > LARGEST_PROGRAM) return undefined;
    const start = { sources: this.original, slips: [] };
    const compiles = (await project.executable('plain')).output !== undefined;
    const mended = compiles ? start : await mend(project, start, this.isSmall, COMPILES_TO_MEND);
    if (!mended) return undefined;
    if (await withOutlines(project, this.original, (all) => all.some(({ root }) => root.hasError)))
      this.reference = mended.sources;
    if (!compiles) this.unrepaired = this.projectOf(mended);
    const repaired = (await this.improve(mended)) ?? (await this.finish());
    if (repaired) return this.describe('passes', await this.trim(repaired));
    return mended === start ? undefined : this.describe('compiles', mended);
  }

  /** For edits from elsewhere, which are held to the same rules. */
  async confirm(edits: readonly Omit<LineEdit, 'before'>[], slip: Slip): Promise<Found | undefined> {
    this.buildsLeft = MOST_FULL_BUILDS;
    this.tests = this.task.tests;
    const revision = { sources: withLines(this.original, edits), slips: edits.map(() => slip) };
    return (await this.isRepair(revision)) ? this.describe('passes', await this.trim(revision)) : undefined;
  }

  private readonly isSmall = (sources: Sources) => sizeOf(this.original, sources) <= this.task.maxTokens;
  private readonly isAllowed = async ({ sources }: Revision) =>
    this.isSmall(sources) && isFair(this.task.project, this.reference, sources, this.task);
  /** So that a revision is built once. */
  private readonly builtFrom = onceEach((sources: Sources) => withSources(this.task.project, sources));
  private readonly projectOf = ({ sources }: Revision) => this.builtFrom(sources);

  private async passes(revision: Revision): Promise<boolean> {
    this.buildsLeft -= 1;
    return this.buildsLeft >= 0 && this.tests.arePassedBy(this.projectOf(revision));
  }

  /** Of a revision that passes. */
  private async isConfirmed(revision: Revision): Promise<boolean> {
    const { unrepaired, task } = this;
    const project = this.projectOf(revision);
    // What only answers the compiler was not chosen to fit the cases, and leaves the program's behaviour the student's own.
    const further = project === unrepaired ? [] : this.further;
    if ((await task.holdsAnswers(project)) || (await doesHarm(unrepaired, project, further))) return false;
    const missed = await casesMissed(project, further);
    if (missed.length === 0) return isClean(unrepaired, project, task.tests);
    this.unfinished ??= { revision, missed };
    return false;
  }

  private async isCandidate(revision: Revision): Promise<boolean> {
    return (
      lineEdits(this.original, revision.sources).length > 0 && (await this.isAllowed(revision)) && this.passes(revision)
    );
  }

  private async isRepair(revision: Revision): Promise<boolean> {
    return (await this.isCandidate(revision)) && this.isConfirmed(revision);
  }

  /** A student repeats a slip in a branch that no visible case takes, so an edit may be right and only need another. */
  private async finish(): Promise<Revision | undefined> {
    if (!this.unfinished) return undefined;
    const { revision, missed } = this.unfinished;
    this.tests = together(
      this.task.tests,
      missed.map(({ tests }) => tests),
    );
    this.buildsLeft = MOST_FULL_BUILDS;
    return this.improve(revision, MOST_STEPS_TO_FINISH);
  }

  private async improve(start: Revision, mostSteps = MOST_STEPS): Promise<Revision | undefined> {
    const open: Open[] = [{ ...start, gap: 0 }];
    let hasLongCases = false;
    for (let steps = 0; steps < mostSteps; steps += 1) {
      const revision = open.sort((a, b) => a.gap - b.gap).shift();
      if (!revision) break;
      const { repaired, gap, failsLongAndShort = false } = await this.step(revision, open);
      hasLongCases ||= steps === 0 && failsLongAndShort;
      const found = repaired ?? (steps === 0 ? await this.reshape(revision, open, gap) : undefined);
      if (found) return found;
    }
    if (!hasLongCases) return undefined;
    // What looked like an endless loop may be a large input, which only the course's own limits can judge.
    const { project } = this.task;
    const short = await withOutlines(project, start.sources, (outlines) => shortCasesOf(project, this.tests, outlines));
    return (await this.step(start, [], short)).repaired;
  }

  /** Adds to `open` the revisions that are worth another step. */
  private async step(revision: Revision, open: Open[], tests = this.tests): Promise<Step> {
    const { project, maxTokens } = this.task;
    const left = maxTokens - sizeOf(this.original, revision.sources);
    const { mutations, explored } = await withOutlines(project, revision.sources, async (outlines) => {
      const mutations = candidatesFor(revision.sources, outlines, this.task).filter(
        (each) => costOf(revision.sources, each) <= left,
      );
      const advised = together(
        tests,
        this.further.map((each) => each.tests),
        true,
      );
      return { mutations, explored: await explore(project, advised, outlines, mutations) };
    });
    if (explored?.gap === 0) {
      const repaired = await this.settle(revision);
      if (repaired) return { repaired };
    }
    if (!explored || explored.gap === 0) {
      // The schemata cannot show the failure, so each candidate needs a build of its own.
      const revisions = [revision, ...mutations.slice(0, MOST_FULL_BUILDS).map((each) => revised(revision, each))];
      for (const each of revisions)
        if (this.buildsLeft > MOST_RESHAPINGS && (await this.isRepair(each))) return { repaired: each };
      return {};
    }

    const ranked = explored.improving
      .map((mutant) => ({ ...mutant, cost: costOf(revision.sources, mutant.mutation) }))
      .sort(
        (a, b) =>
          a.gap - b.gap ||
          a.misses - b.misses ||
          // One place to look at is a better hint than the same change in every branch.
          (a.gap === 0 ? a.mutation.edits.length - b.mutation.edits.length : 0) ||
          a.cost - b.cost ||
          b.suspicion - a.suspicion ||
          rankOf(a.mutation.slip) - rankOf(b.mutation.slip),
      );
    const followed = new Set<number>();
    let confirmed = 0;
    for (const { gap, mutation } of ranked) {
      if (gap === 0 ? confirmed >= CONFIRMED_IN_A_STEP : followed.has(gap) || followed.size >= FOLLOWED_IN_A_STEP)
        continue;
      const next = revised(revision, mutation);
      if (!(await this.isAllowed(next))) continue;
      if (gap > 0) {
        followed.add(gap);
        open.push({ ...next, gap });
        continue;
      }
      confirmed += 1;
      const repaired = await this.settle(next);
      if (repaired) return { repaired };
    }
    return explored;
  }

  /** Carries a passing mutant over to the course's build, which may deny warnings, and zeroes no variable. */
  private async settle(passing: Revision): Promise<Revision | undefined> {
    if (await this.isCandidate(passing)) return (await this.isConfirmed(passing)) ? passing : undefined;
    const revision =
      this.buildsLeft > 0 ? await mend(this.task.project, passing, this.isSmall, COMPILES_TO_SETTLE) : undefined;
    if (!revision) return undefined;
    const mended = { ...revision, slips: passing.slips };
    if (revision !== passing && (await this.isRepair(mended))) return mended;
    let values = await withOutlines(this.task.project, revision.sources, (all) =>
      all.flatMap((each) => [...missingInitialValues(each)]),
    );
    if (values.length === 0 || !(await this.passes(revised(revision, ...values)))) return undefined;
    for (const value of values.toReversed()) {
      const fewer = values.filter((other) => other !== value);
      if (fewer.length > 0 && (await this.passes(revised(revision, ...fewer)))) values = fewer;
    }
    const settled = revised(revision, ...values);
    return (await this.isAllowed(settled)) && (await this.isConfirmed(settled)) ? settled : undefined;
  }

  /** Tries the edits that need a build of their own. */
  private async reshape(revision: Revision, open: Open[], toBeat = 0): Promise<Revision | undefined> {
    const { project, inputs, answers } = this.task;
    const missingNames = await this.task.missingNames();
    const diagnostics = await diagnose(project, revision.sources);
    const mutations = await withOutlines(project, revision.sources, (outlines) => [
      ...missingNames.flatMap((name) => [...renamings(outlines, name)]),
      ...outlines.flatMap((outline) => [...missingSizes(outline)]),
      ...diagnostics.flatMap(fixItFor),
      ...outlines.flatMap((outline) => [...reshapings(outline, inputs.join(' '), answers.join(' '))]),
    ]);
    for (const mutation of distinctMutations(revision.sources, mutations).slice(0, MOST_RESHAPINGS)) {
      const reshaped = revised(revision, mutation);
      const next = mutation.slip === 'type' ? await this.withFormatsFixed(reshaped) : reshaped;
      if (!(await this.isAllowed(next))) continue;
      const gap = (await withOutlines(project, next.sources, (outlines) => explore(project, this.tests, outlines)))
        ?.gap;
      const repaired = gap ? undefined : await this.settle(next);
      if (repaired) return repaired;
      if (gap && gap < toBeat) open.push({ ...next, gap });
    }
    return undefined;
  }

  /** A variable's new type needs new conversions wherever it is read or printed. */
  private async withFormatsFixed(revision: Revision): Promise<Revision> {
    const diagnostics = await diagnose(this.task.project, revision.sources, '-Wformat');
    const fixes = diagnostics.filter(({ message }) => message.startsWith('format')).flatMap(fixItFor);
    return { ...revised(revision, ...distinctMutations(revision.sources, fixes)), slips: revision.slips };
  }

  /** Takes back each edited line that later edits made needless. */
  private async trim(revision: Revision): Promise<Revision> {
    let best = revision;
    for (const { file, line } of revision.slips.length > 1 ? lineEdits(this.original, revision.sources) : []) {
      const others = lineEdits(this.original, best.sources).filter((edit) => edit.file !== file || edit.line !== line);
      const smaller = { ...best, sources: withLines(this.original, others) };
      if (await this.isRepair(smaller)) best = smaller;
    }
    return best;
  }

  private describe(outcome: Found['outcome'], { sources, slips }: Revision): Found {
    const [slip = 'other'] = slips.toSorted((a, b) => rankOf(a) - rankOf(b));
    return {
      outcome,
      edits: lineEdits(this.original, sources),
      slip: SLIPS[slip],
      tokens: sizeOf(this.original, sources),
    };
  }
}
