/** What mutation needs to know of a rubric's tests. The checks supply it. */
import type { Job, Run } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';

/** One case, in a form that many mutants can be put through at once. */
export interface Trial {
  job: Job;
  /** The output, in Latin-1, where there is just one that is right. */
  expected?: string;
  /** Each call of `accepts` runs a program. */
  isCostly?: boolean;
  /** Whether a run ended and printed as it should. */
  accepts(run: Run): Promise<boolean>;
}

export interface Tests {
  /** Leaves out the cases that need a terminal. Nothing, where the project does not build. */
  trialsOf(project: Project): Promise<Trial[] | undefined>;
  /** The deciding check, with the course's own build and limits. It stops at the first case that fails. */
  arePassedBy(project: Project): Promise<boolean>;
}
