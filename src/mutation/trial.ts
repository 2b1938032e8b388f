/** What mutation needs to know of a rubric's tests. The checks supply it. */
import type { Job, Run } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';

/** One case, in a form that many mutants can be put through at once. */
export interface Trial {
  job: Job;
  /** The output, in Latin-1, where there is just one that is right. */
  expected?: string;
  /** Each call of `accepts` runs a program. */
  isCostly?: boolean;
  /** Failing it only moves a mutant down among those that pass the others. */
  isAdvice?: boolean;
  /** Whether a run ended and printed as it should. */
  accepts(run: Run): Promise<boolean>;
}

export interface Tests {
  /** Leaves out the cases that need a terminal. Nothing, where the project does not build. */
  trialsOf(project: Project): Promise<Trial[] | undefined>;
  /** The deciding check, with the course's own build and limits. It stops at the first case that fails. */
  arePassedBy(project: Project): Promise<boolean>;
  /** For an instrument to run. */
  casesOf(project: Project): Promise<Case[]>;
}

/** A case that the rubric does not have, with the solution's answer. */
export interface FurtherCase {
  /** The instructor's generator, or a variation of a visible case: see checks/variations.ts. */
  origin: 'generated' | 'close' | 'marked' | 'bold';
  input: string;
  answer: string;
  tests: Tests;
}

/** `more` are known to run wherever `tests` do. */
export function together(tests: Tests, more: readonly Tests[], asAdvice = false): Tests {
  return {
    casesOf: tests.casesOf,
    async trialsOf(project) {
      const trials = await tests.trialsOf(project);
      for (const each of trials ? more : [])
        for (const trial of (await each.trialsOf(project)) ?? []) trials?.push({ ...trial, isAdvice: asAdvice });
      return trials;
    },
    async arePassedBy(project) {
      for (const each of asAdvice ? [tests] : [tests, ...more]) if (!(await each.arePassedBy(project))) return false;
      return true;
    },
  };
}
