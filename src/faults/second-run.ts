/** Runs a failed case again, for what the first run could not tell. No grade depends on it. */
import { GraderFault } from '../core/errors.js';
import { wallSeconds } from '../core/limits.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { type JobRun, runJob } from '../toolchain/run-case.js';
import type { RunFault } from './fault.js';
import { underSanitizers } from './observe.js';
import { terminationIn } from './sanitizers.js';

/** Half of a limit is enough to reach the place where a program hangs, since the solution takes less than that. */
const secondLook = (seconds: number) => Math.min(seconds / 2, 5);

/** Nothing, where it was a limit that ended the run. */
export async function locateCrash(project: Project, failed: Case, { run }: JobRun): Promise<RunFault | undefined> {
  if (run.ending.kind !== 'signal' && run.ending.kind !== 'exit') return undefined;
  return (await optional(underSanitizers(failed, project, false)))?.fault ?? terminationIn(run.stderr.toString());
}

/** What a program has printed is lost with its buffer when it is stopped, so it runs again without one. */
export async function outputSoFar(sandbox: Sandbox, { job, run }: Pick<JobRun, 'job' | 'run'>): Promise<Buffer> {
  const { kind } = run.ending;
  if (kind === 'output' || job.unbuffered) return run.stdout;
  const brief = { time: secondLook(job.limits.time), wall: secondLook(wallSeconds(job.limits)) };
  const limits = kind === 'cpu' || kind === 'wall' ? { ...job.limits, ...brief } : job.limits;
  const again = (await optional(runJob(sandbox, { ...job, limits, unbuffered: true })))?.run;
  const failedAlike = again && (again.ending.kind === 'exit') === (kind === 'exit');
  return failedAlike && again.stdout.length > run.stdout.length ? again.stdout : run.stdout;
}

/** The case has failed either way, so a missing tool costs the explanation and not the result. */
function optional<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => {
    if (error instanceof GraderFault) return undefined;
    throw error;
  });
}
