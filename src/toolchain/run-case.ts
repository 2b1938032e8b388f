/** The one way to run a case: as the course builds it, or under one of our instruments. */
import { GraderFault } from '../core/errors.js';
import { mentions } from '../sandbox/mentions.js';
import { exitedWith, type Job, type Run, type Sandbox } from '../sandbox/run.js';
import type { Case } from './case.js';
import type { Variant } from './toolchain.js';

/** What every sanitizer is told to exit with. Their own choice is 1, which a case may expect. */
export const FAULT_STATUS = 86;

/** Each failed start takes milliseconds. */
const MOST_STARTS = 200;
const OPTIONS = ['ASAN_OPTIONS', 'LSAN_OPTIONS', 'UBSAN_OPTIONS', 'TSAN_OPTIONS'];
const REPORT = /(ERROR|WARNING): \w+Sanitizer|: runtime error: /;

export interface Instrument {
  variant: Variant;
  apply(job: Job): Job;
}

export interface JobRun {
  job: Job;
  run: Run;
  /** Standard error, or the terminal where it went there. */
  errors: string;
  isStoppedBySanitizer: boolean;
}

export interface CaseRun extends JobRun {
  /** Whatever it printed. A run that a sanitizer stopped never has, whatever status the case expects. */
  reachedEnd(): boolean;
}

/** LeakSanitizer needs ptrace, and AddressSanitizer an address space that some kernels do not give. */
export const sanitizerFailed = (errors: string): boolean =>
  /LeakSanitizer has encountered a fatal error|Shadow memory range interleaves|ReserveShadowMemoryRange/.test(errors);

/** Where addresses are random, ThreadSanitizer starts only if the libraries happen to land where it expects them. */
const foundWrongLayout = (errors: string): boolean =>
  /^FATAL: ThreadSanitizer:? (unexpected memory mapping|can not mmap|memory layout)/.test(errors);

const hasSanitizer = (job: Job) => job.tool || mentions(job.files, 'san_init') || mentions(job.files, '__ubsan_handle');

/** Options that come later overrule those before them. */
function withOption(job: Job, option: string): Job {
  const variables = OPTIONS.map((name) => [name, [job.env?.[name] ?? [], option].flat().join(':')]);
  return { ...job, env: { ...job.env, ...Object.fromEntries(variables) } };
}

/** The course's own build, which may hold a sanitizer of the course's choosing. */
const AS_BUILT: Instrument = {
  variant: 'plain',
  apply: (job) => (hasSanitizer(job) ? withOption(job, `exitcode=${FAULT_STATUS}`) : job),
};
const WITHOUT_LEAKS: Instrument = { variant: 'plain', apply: (job) => withOption(job, 'detect_leaks=0') };

export async function runJob(sandbox: Sandbox, built: Job, instrument = AS_BUILT): Promise<JobRun> {
  const job = instrument.apply(built);
  const hasThreadSanitizer = () =>
    instrument.variant === 'threads' || (!job.tool && mentions(job.files, '__tsan_init'));
  for (let start = 1; start <= MOST_STARTS; start += 1) {
    const run = await sandbox.run(job);
    const errors = String(job.dialogue?.oneStream ? run.stdout : run.stderr);
    if (foundWrongLayout(errors) && hasThreadSanitizer()) continue;
    // That LeakSanitizer cannot work on this machine is not the program's fault.
    if (instrument === AS_BUILT && job !== built && sanitizerFailed(errors)) return runJob(sandbox, job, WITHOUT_LEAKS);
    return { job, run, errors, isStoppedBySanitizer: exitedWith(run, FAULT_STATUS) && REPORT.test(errors) };
  }
  throw new GraderFault("ThreadSanitizer cannot start with this kernel's layout of addresses. A newer gcc's can.");
}

/** Resolves to nothing where the case does not build. */
export async function runCase(
  sandbox: Sandbox,
  runnable: Pick<Case, 'job' | 'reachedEnd'>,
  instrument = AS_BUILT,
): Promise<CaseRun | undefined> {
  const job = await runnable.job(instrument.variant);
  const ran = job && (await runJob(sandbox, job, instrument));
  return ran && { ...ran, reachedEnd: () => !ran.isStoppedBySanitizer && runnable.reachedEnd(ran.run) };
}

export async function reachesEnd(sandbox: Sandbox, runnable: Pick<Case, 'job' | 'reachedEnd'>): Promise<boolean> {
  return (await runCase(sandbox, runnable))?.reachedEnd() ?? false;
}
