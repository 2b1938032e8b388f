/** A course may build with -fsanitize itself. A sanitizer then ends a faulty run with status 1, which a case may expect. */

import { mentions } from '../sandbox/mentions.js';
import { exitedWith, type Job, type Run, type Sandbox } from '../sandbox/run.js';
import { FAULT_STATUS } from './fault.js';
import { sanitizerFailed } from './sanitizers.js';

const OPTIONS = ['ASAN_OPTIONS', 'LSAN_OPTIONS', 'UBSAN_OPTIONS', 'TSAN_OPTIONS'];
const REPORT = /(ERROR|WARNING): \w+Sanitizer|: runtime error: /;

const hasSanitizer = (job: Job) => job.tool || mentions(job.files, 'san_init') || mentions(job.files, '__ubsan_handle');

/** Options that come later overrule those before them. */
function withOptions(job: Job, options: string): Job {
  const variables = OPTIONS.map((name) => [name, [job.env?.[name] ?? [], options].flat().join(':')]);
  return { ...job, env: { ...job.env, ...Object.fromEntries(variables) } };
}

/** Runs the course's own build, so that a sanitizer in it ends a faulty run with FAULT_STATUS. */
export async function runAsBuilt(sandbox: Sandbox, plain: Job): Promise<{ job: Job; run: Run }> {
  const job = hasSanitizer(plain) ? withOptions(plain, `exitcode=${FAULT_STATUS}`) : plain;
  const run = await sandbox.run(job);
  if (job === plain || !sanitizerFailed(errorsOf(job, run))) return { job, run };
  // That LeakSanitizer cannot work on this machine is not the program's fault.
  const withoutLeaks = withOptions(job, 'detect_leaks=0');
  return { job: withoutLeaks, run: await sandbox.run(withoutLeaks) };
}

export const errorsOf = (job: Job, run: Run): string => String(job.dialogue?.oneStream ? run.stdout : run.stderr);

export function stoppedBySanitizer(job: Job, run: Run): boolean {
  return exitedWith(run, FAULT_STATUS) && REPORT.test(errorsOf(job, run));
}
