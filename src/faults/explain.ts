import { GraderFault } from '../core/errors.js';
import { type Block, type FaultKind, listing, prose } from '../core/finding.js';
import { wallSeconds } from '../core/limits.js';
import { excerpt } from '../core/text.js';
import type { Job, Run, Sandbox } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import { quoteSource } from '../toolchain/diagnostics.js';
import { describeEnding } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { explainFault, type Fault } from './fault.js';
import { readSanitizerReport, terminationIn, withSanitizers } from './sanitizers.js';

export interface Explanation {
  blocks: Block[];
  fault?: FaultKind;
}

/** Half of a limit is enough to reach the place where a program hangs, since the solution takes less than that. */
const secondLook = (seconds: number) => Math.min(seconds / 2, 5);

/** Says why a run did not end by itself. A crash is run again, to find its line and the output that it lost. */
export async function diagnoseEnding(project: Project, failed: Case, job: Job, run: Run): Promise<Explanation> {
  const { causes } = describeEnding(run.ending, job.limits);
  const usualCauses = causes ? [prose(causes)] : [];
  // A dialogue's output is in its transcript.
  const output = async () => (job.dialogue ? '' : outputSoFar(project.sandbox, job, run));
  if (run.ending.kind !== 'signal' && run.ending.kind !== 'exit') {
    return { blocks: [...usualCauses, ...printed('It printed', await output())] };
  }
  const [located, stdout] = await Promise.all([optional(locateCrash(project, failed)), output()]);
  const fault = located ?? terminationIn(run.stderr.toString());
  const blocks = [
    ...(fault ? [prose(explainFault(fault)), ...quoteSource(fault.at, project.own)] : usualCauses),
    ...printed('Before the crash it printed', stdout),
    // A sanitizer's own report adds only addresses to its explanation.
    ...(fault && run.ending.kind === 'exit' ? [] : printed('Its error messages (stderr)', run.stderr)),
  ];
  return { blocks, fault: fault?.kind };
}

/** What a program has printed is lost with its buffer when it is stopped, so it runs again without one. */
export async function outputSoFar(sandbox: Sandbox, job: Job, run: Run): Promise<Buffer> {
  const { kind } = run.ending;
  if (kind === 'output' || job.unbuffered) return run.stdout;
  const brief = {
    time: secondLook(job.limits.time),
    wall: secondLook(wallSeconds(job.limits)),
  };
  const limits = kind === 'cpu' || kind === 'wall' ? { ...job.limits, ...brief } : job.limits;
  const again = await optional(sandbox.run({ ...job, limits, unbuffered: true }));
  const failedAlike = again && (again.ending.kind === 'exit') === (kind === 'exit');
  return failedAlike && again.stdout.length > run.stdout.length ? again.stdout : run.stdout;
}

export function printed(label: string, output: Buffer | string): Block[] {
  return output.length > 0 ? [listing(label, excerpt(output.toString()))] : [];
}

async function locateCrash(project: Project, failed: Case): Promise<Fault | undefined> {
  const job = await failed.job('sanitized');
  if (!job) return undefined;
  const run = await project.sandbox.run(withSanitizers(job, false));
  return readSanitizerReport(run.stderr.toString(), project.own);
}

/** The case has failed either way, so a missing tool costs the explanation and not the result. */
function optional<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => {
    if (error instanceof GraderFault) return undefined;
    throw error;
  });
}
