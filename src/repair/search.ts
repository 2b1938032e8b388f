/**
 * Looks for the smallest edit that makes the visible cases pass. It first brings the program to compile, and then goes
 * on from whichever draft is nearest to passing. Every limit is a count, so the machine's speed changes nothing.
 */
import type { LineEdit } from '../core/repair.js';
import { distinctMutations, type Sources, sourcesOf, withSources } from '../mutation/edit.js';
import { lineEdits, withLines } from '../mutation/line-edits.js';
import { withOutlines } from '../mutation/outline.js';
import { rankOf, SLIPS } from '../mutation/slips.js';
import { mutantsAmong } from '../mutation/switchboard.js';
import type { Tests } from '../mutation/trial.js';
import type { Project } from '../toolchain/project.js';
import { diagnose } from './candidates/compiler.js';
import { fixItFor, renamings } from './candidates/cures.js';
import { candidatesFor } from './candidates/index.js';
import { missingInitialValues, reshapings } from './candidates/statements.js';
import { type Draft, extended } from './draft.js';
import { explore, shortCasesOf } from './explore.js';
import { type Evidence, isFair } from './fairness.js';
import { mend } from './mend.js';
import { costOf, sizeOf } from './tokens.js';

export interface Task extends Evidence {
  project: Project;
  tests: Tests;
  maxTokens: number;
  /** Those of the visible cases. */
  inputs: readonly string[];
  /** The functions that unit tests call and the program lacks. */
  missingNames(): Promise<string[]>;
}

export interface Found {
  /** Where it `compiles`, cases still fail. */
  outcome: 'passes' | 'compiles';
  edits: LineEdit[];
  slip: string;
  tokens: number;
}

const COMPILES_TO_MEND = 24;
const COMPILES_TO_SETTLE = 4;
const MOST_STEPS = 6;
const MOST_RESHAPINGS = 6;
const MOST_FULL_BUILDS = 24;
const CONFIRMED_IN_A_STEP = 3;
const FOLLOWED_IN_A_STEP = 2;
/** In bytes, of all the student's sources. */
const LARGEST_PROGRAM = 200_000;

type Step = { repaired?: Draft; gap?: number; failsLongAndShort?: boolean };
type Open = Draft & { gap: number };

export class Search {
  private readonly original: Sources;
  /** What an edit is held against: the original, unless that is too broken to be read. */
  private readable: Sources;
  private buildsLeft = MOST_FULL_BUILDS;

  constructor(private readonly task: Task) {
    this.original = this.readable = sourcesOf(task.project);
  }

  async run(): Promise<Found | undefined> {
    const { project } = this.task;
    if ([...this.original.values()].join('').length > LARGEST_PROGRAM) return undefined;
    const start = { sources: this.original, slips: [] };
    const compiles = (await project.executable('plain')).output !== undefined;
    const mended = compiles ? start : await mend(project, start, this.isSmall, COMPILES_TO_MEND);
    if (!mended) return undefined;
    if (await withOutlines(project, this.original, (all) => all.some(({ root }) => root.hasError)))
      this.readable = mended.sources;
    const repaired = await this.improve(mended);
    if (repaired) return this.describe('passes', await this.trim(repaired));
    return mended === start ? undefined : this.describe('compiles', mended);
  }

  /** For edits from elsewhere, which are held to the same rules. */
  async confirm(edits: readonly Omit<LineEdit, 'before'>[], slip: Draft['slips'][number]): Promise<Found | undefined> {
    this.buildsLeft = MOST_FULL_BUILDS;
    const draft = { sources: withLines(this.original, edits), slips: edits.map(() => slip) };
    return (await this.isRepair(draft)) ? this.describe('passes', await this.trim(draft)) : undefined;
  }

  private readonly isSmall = (sources: Sources) => sizeOf(this.original, sources) <= this.task.maxTokens;
  private readonly isAllowed = async ({ sources }: Draft) =>
    this.isSmall(sources) && isFair(this.task.project, this.readable, sources, this.task);

  private async passes({ sources }: Draft): Promise<boolean> {
    this.buildsLeft -= 1;
    return this.buildsLeft >= 0 && this.task.tests.arePassedBy(withSources(this.task.project, sources));
  }

  private async isRepair(draft: Draft): Promise<boolean> {
    return lineEdits(this.original, draft.sources).length > 0 && (await this.isAllowed(draft)) && this.passes(draft);
  }

  private async improve(start: Draft): Promise<Draft | undefined> {
    const open: Open[] = [{ ...start, gap: 0 }];
    let hasLongCases = false;
    for (let steps = 0; steps < MOST_STEPS; steps += 1) {
      const draft = open.sort((a, b) => a.gap - b.gap).shift();
      if (!draft) break;
      const { repaired, gap, failsLongAndShort = false } = await this.step(draft, open);
      hasLongCases ||= steps === 0 && failsLongAndShort;
      const found = repaired ?? (steps === 0 ? await this.reshape(draft, open, gap) : undefined);
      if (found) return found;
    }
    if (!hasLongCases) return undefined;
    // What looked like an endless loop may be a large input, which only the course's own limits can judge.
    const { project, tests } = this.task;
    const short = await withOutlines(project, start.sources, (outlines) => shortCasesOf(project, tests, outlines));
    return (await this.step(start, [], short)).repaired;
  }

  /** Adds to `open` the drafts that are worth another step. */
  private async step(draft: Draft, open: Open[], tests = this.task.tests): Promise<Step> {
    const { project, maxTokens } = this.task;
    const left = maxTokens - sizeOf(this.original, draft.sources);
    const { mutations, explored } = await withOutlines(project, draft.sources, async (outlines) => {
      const mutations = candidatesFor(draft.sources, outlines, this.task).filter(
        (m) => costOf(draft.sources, m) <= left,
      );
      return { mutations, explored: await explore(project, tests, outlines, mutantsAmong(outlines, mutations)) };
    });
    if (explored?.gap === 0) {
      const repaired = await this.settle(draft);
      if (repaired) return { repaired };
    }
    if (!explored || explored.gap === 0) {
      // The cases that fail can be tried only with a build for each candidate.
      const drafts = [draft, ...mutations.slice(0, MOST_FULL_BUILDS).map((each) => extended(draft, each))];
      for (const each of drafts)
        if (this.buildsLeft > MOST_RESHAPINGS && (await this.isRepair(each))) return { repaired: each };
      return {};
    }

    const ranked = explored.nearer
      .map(({ mutant: { mutation }, ...rest }) => ({ ...rest, mutation, cost: costOf(draft.sources, mutation) }))
      .sort(
        (a, b) =>
          a.gap - b.gap ||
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
      const next = extended(draft, mutation);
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

  /** For a draft that passes among the mutants. The course's build may deny its warnings, or leave a variable unset. */
  private async settle(screened: Draft): Promise<Draft | undefined> {
    if (await this.isRepair(screened)) return screened;
    const draft =
      this.buildsLeft > 0 ? await mend(this.task.project, screened, this.isSmall, COMPILES_TO_SETTLE) : undefined;
    if (!draft) return undefined;
    if (draft !== screened && (await this.isRepair({ ...draft, slips: screened.slips })))
      return { ...draft, slips: screened.slips };
    let values = await withOutlines(this.task.project, draft.sources, (all) =>
      all.flatMap((each) => [...missingInitialValues(each)]),
    );
    if (values.length === 0 || !(await this.passes(extended(draft, ...values)))) return undefined;
    for (const value of values.toReversed()) {
      const fewer = values.filter((other) => other !== value);
      if (fewer.length > 0 && (await this.passes(extended(draft, ...fewer)))) values = fewer;
    }
    const settled = extended(draft, ...values);
    return (await this.isAllowed(settled)) ? settled : undefined;
  }

  /** Tries the edits that need a build of their own. */
  private async reshape(draft: Draft, open: Open[], toBeat = 0): Promise<Draft | undefined> {
    const { project, tests, inputs, answers } = this.task;
    const missingNames = await this.task.missingNames();
    const diagnostics = await diagnose(project, draft.sources);
    const mutations = await withOutlines(project, draft.sources, (outlines) => [
      ...missingNames.flatMap((name) => [...renamings(outlines, name)]),
      ...diagnostics.flatMap((diagnostic) => [...fixItFor(diagnostic)]),
      ...outlines.flatMap((outline) => [...reshapings(outline, inputs.join(' '), answers.join(' '))]),
    ]);
    for (const mutation of distinctMutations(draft.sources, mutations).slice(0, MOST_RESHAPINGS)) {
      const next =
        mutation.slip === 'type' ? await this.withFormatsFixed(extended(draft, mutation)) : extended(draft, mutation);
      if (!(await this.isAllowed(next))) continue;
      const gap = (await withOutlines(project, next.sources, (outlines) => explore(project, tests, outlines, [])))?.gap;
      const repaired = gap ? undefined : await this.settle(next);
      if (repaired) return repaired;
      if (gap && gap < toBeat) open.push({ ...next, gap });
    }
    return undefined;
  }

  /** A variable's new type needs new conversions wherever it is read or printed. */
  private async withFormatsFixed(draft: Draft): Promise<Draft> {
    const diagnostics = await diagnose(this.task.project, draft.sources, '-Wformat');
    const fixes = diagnostics
      .filter(({ message }) => message.startsWith('format'))
      .flatMap((each) => [...fixItFor(each)]);
    return { ...extended(draft, ...distinctMutations(draft.sources, fixes)), slips: draft.slips };
  }

  /** An early step may turn out not to be needed. */
  private async trim(draft: Draft): Promise<Draft> {
    let best = draft;
    for (const { file, line } of draft.slips.length > 1 ? lineEdits(this.original, draft.sources) : []) {
      const others = lineEdits(this.original, best.sources).filter((edit) => edit.file !== file || edit.line !== line);
      const smaller = { ...best, sources: withLines(this.original, others) };
      if (await this.isRepair(smaller)) best = smaller;
    }
    return best;
  }

  private describe(outcome: Found['outcome'], { sources, slips }: Draft): Found {
    const [slip = 'other'] = slips.toSorted((a, b) => rankOf(a) - rankOf(b));
    return {
      outcome,
      edits: lineEdits(this.original, sources),
      slip: SLIPS[slip],
      tokens: sizeOf(this.original, sources),
    };
  }
}
