/** A case that a crash, a limit or the course's sanitizer cut short. */
import { readSanitizerReport } from '../faults/sanitizers.js';
import { locateCrash, outputSoFar } from '../faults/second-run.js';
import type { Case } from '../toolchain/case.js';
import { type RunEnd, runEnd } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import type { CaseRun } from '../toolchain/run-case.js';
import type { FailedCase } from './measured.js';
import { excerptIfAny } from './shown.js';

export interface Stopped {
  kind: 'program-stopped' | 'test-stopped';
  end: RunEnd | { kind: 'by-sanitizer'; forLeak: boolean };
}

export function stoppedCase(kind: Stopped['kind'], project: Project, runnable: Case, ran: CaseRun): FailedCase {
  const { job, run, errors, isStoppedBySanitizer } = ran;
  const reported = isStoppedBySanitizer ? readSanitizerReport(errors, project.own) : undefined;
  const forLeak = reported?.kind === 'leak';
  const fault: Stopped = {
    kind,
    end: isStoppedBySanitizer ? { kind: 'by-sanitizer', forLeak } : runEnd(run, job.limits),
  };
  // The second run, which finds a crash's line, does not look for leaks.
  if (forLeak) return { fault, cause: reported };

  async function examine() {
    // A dialogue's output is in its transcript.
    const printed = job.dialogue ? '' : outputSoFar(project.sandbox, ran);
    const [cause, stdout] = await Promise.all([locateCrash(project, runnable, ran), printed]);
    // A sanitizer's own report adds only addresses to its cause.
    const showsErrors = run.ending.kind === 'signal' || (isStoppedBySanitizer && !cause);
    return { cause, stdout: excerptIfAny(stdout), stderr: showsErrors ? excerptIfAny(run.stderr) : undefined };
  }
  return { fault, examine };
}
