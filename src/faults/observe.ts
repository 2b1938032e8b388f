/** Runs one case under an instrument, and says what it found. */
import { GraderFault } from '../core/errors.js';
import { excerpt } from '../core/text.js';
import type { Job, Run } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { findDeadlock } from './deadlocks.js';
import { FAULTS, type Fault, ROOMY_STACK } from './fault.js';
import { readSanitizerReport, sanitizerFailed, withSanitizers } from './sanitizers.js';
import { foundWrongLayout, readThreadReport, withThreadSanitizer } from './threads.js';
import { readValgrindReport, valgrindFailed, withValgrind } from './valgrind.js';

export interface Observation {
  job: Job;
  run: Run;
  fault?: Fault;
}

/** Each failed start takes milliseconds. */
export const MOST_STARTS = 200;

/** Resolves to nothing where the sanitizers cannot work on this machine. */
export async function underSanitizers(
  runnable: Case,
  project: Project,
  findLeaks: boolean,
): Promise<Observation | undefined> {
  const built = await runnable.job('sanitized');
  if (!built) return undefined;
  const job = withSanitizers(built, findLeaks);
  const run = await project.sandbox.run(job);
  const stderr = run.stderr.toString();
  return sanitizerFailed(stderr) ? undefined : { job, run, fault: readSanitizerReport(stderr, project.own) };
}

export async function underValgrind(runnable: Case, project: Project): Promise<Observation> {
  const built = await runnable.job('debug');
  if (!built) throw new GraderFault('The code compiles, but not with debugging data.');
  const job = withValgrind(built);
  const run = await project.sandbox.run(job);
  const stderr = run.stderr.toString();
  if (valgrindFailed(stderr)) throw new GraderFault(`valgrind could not run: ${excerpt(stderr, 3)}`);
  return { job, run, fault: readValgrindReport(stderr, project.own) };
}

export async function underThreadSanitizer(runnable: Case, project: Project): Promise<Observation> {
  const built = await runnable.job('threads');
  if (!built) throw new GraderFault('The code compiles, but not with ThreadSanitizer.');
  const job = withThreadSanitizer(built);
  for (let start = 1; start <= MOST_STARTS; start += 1) {
    const run = await project.sandbox.run(job);
    const stderr = run.stderr.toString();
    if (foundWrongLayout(stderr)) continue;
    const isStuck = run.ending.kind === 'wall';
    return {
      job,
      run,
      fault: readThreadReport(stderr, project.own) ?? (isStuck ? await findDeadlock(project, job, run) : undefined),
    };
  }
  throw new GraderFault("ThreadSanitizer cannot start with this kernel's layout of addresses. A newer gcc's can.");
}

/** An instrument enlarges every frame. Where the course's own build has stack enough, the instrumented one gets more. */
export async function withStackEnough(
  runnable: Case,
  project: Project,
  observe: (runnable: Case) => Promise<Observation>,
): Promise<Observation> {
  const first = await observe(runnable);
  const plain = first.fault?.what === FAULTS.stackOverflow.what && (await runnable.job('plain'));
  if (!plain || !runnable.reachedEnd(await project.sandbox.run(plain))) return first;
  return observe({
    ...runnable,
    async job(variant) {
      const job = await runnable.job(variant);
      return job && { ...job, stack: ROOMY_STACK };
    },
  });
}
