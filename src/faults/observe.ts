/** What each instrument finds in one case. */
import { GraderFault } from '../core/errors.js';
import { excerpt } from '../core/text.js';
import { runs32BitProgram } from '../sandbox/x86-32.js';
import type { Case } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { type CaseRun, type Instrument, reachesEnd, runCase, sanitizerFailed } from '../toolchain/run-case.js';
import { findDeadlock } from './deadlocks.js';
import { ROOMY_STACK, type RunFault } from './fault.js';
import { archer, usesOpenMp, WITH_GCCS_LIBRARY } from './openmp.js';
import { readSanitizerReport, sanitizers } from './sanitizers.js';
import { readThreadReport, THREAD_SANITIZER } from './threads.js';
import { lacks32BitSymbols, readValgrindReport, VALGRIND, valgrindFailed } from './valgrind.js';

export type Observation = CaseRun & { fault?: RunFault };

const CRASHES: RunFault['kind'][] = ['null-pointer', 'bad-pointer'];
const LACKS_ARCHER =
  'ThreadSanitizer cannot follow OpenMP without the package libomp-dev. Install it, and name it in "packages".';
const ONLY_UNDER_ARCHER =
  "The program ends properly as it is built, but not with LLVM's OpenMP library, which ThreadSanitizer needs. That library may lack a construct that it uses.";

/** Resolves to nothing where the sanitizers cannot work on this machine. */
export async function underSanitizers(
  runnable: Case,
  { sandbox, own }: Project,
  findLeaks: boolean,
): Promise<Observation | undefined> {
  const ran = await runCase(sandbox, runnable, sanitizers(findLeaks));
  return ran && !sanitizerFailed(ran.errors) ? { ...ran, fault: readSanitizerReport(ran.errors, own) } : undefined;
}

export async function underValgrind(
  runnable: Case,
  { sandbox, own }: Project,
  instrument = VALGRIND,
): Promise<Observation> {
  const ran = await runCase(sandbox, runnable, instrument);
  if (!ran) throw new GraderFault('The code compiles, but not with debugging data.');
  if (lacks32BitSymbols(ran.errors))
    throw new GraderFault('valgrind cannot check 32-bit code without the package libc6-dbg:i386.');
  if (valgrindFailed(ran.errors)) throw new GraderFault(`valgrind could not run: ${excerpt(ran.errors, 3)}`);
  return { ...ran, fault: readValgrindReport(ran.errors, own) };
}

export async function underThreadSanitizer(runnable: Case, project: Project): Promise<Observation> {
  const plain = await runnable.job('plain');
  if (plain && runs32BitProgram(plain)) throw new GraderFault('There is no ThreadSanitizer for 32-bit code.');
  return plain && usesOpenMp(plain)
    ? watchOpenMp(runnable, project)
    : watchThreads(runnable, project, THREAD_SANITIZER);
}

async function watchThreads(runnable: Case, project: Project, instrument: Instrument): Promise<Observation> {
  const ran = await runCase(project.sandbox, runnable, instrument);
  if (!ran) throw new GraderFault('The code compiles, but not with ThreadSanitizer.');
  const isStuck = ran.run.ending.kind === 'wall';
  const fault = readThreadReport(ran.errors, project.own) ?? (isStuck ? await findDeadlock(project, ran) : undefined);
  return { ...ran, fault };
}

async function watchOpenMp(runnable: Case, project: Project): Promise<Observation> {
  const instrument = archer();
  if (instrument) {
    const seen = await watchThreads(runnable, project, instrument);
    const brokeOff = seen.fault ? CRASHES.includes(seen.fault.kind) : !seen.reachedEnd();
    if (!brokeOff || !(await reachesEnd(project.sandbox, runnable))) return seen;
  }
  const seen = await watchThreads(runnable, project, WITH_GCCS_LIBRARY);
  if (!seen.fault && seen.reachedEnd()) return seen;
  throw new GraderFault(instrument ? ONLY_UNDER_ARCHER : LACKS_ARCHER);
}

/** An instrument enlarges every frame. Where the course's own build has stack enough, the instrumented one gets more. */
export async function withStackEnough(
  runnable: Case,
  project: Project,
  observe: (runnable: Case) => Promise<Observation>,
): Promise<Observation> {
  const first = await observe(runnable);
  if (first.fault?.kind !== 'stack-overflow' || !(await reachesEnd(project.sandbox, runnable))) return first;
  return observe({
    ...runnable,
    async job(variant) {
      const job = await runnable.job(variant);
      return job && { ...job, stack: ROOMY_STACK };
    },
  });
}
