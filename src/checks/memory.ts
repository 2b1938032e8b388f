import type { Item, Workload } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Block, Graded } from '../core/finding.js';
import { excerpt } from '../core/text.js';
import { exitedWith, type Job, type Run } from '../sandbox/run.js';
import { findLibraryUse, firstMention } from '../toolchain/analysis/calls.js';
import { type Translation, translate } from '../toolchain/analysis/translation.js';
import { type Case, programCase } from '../toolchain/case.js';
import { quoteSource } from '../toolchain/diagnostics.js';
import { describeEnding } from '../toolchain/endings.js';
import { describeFault, FAULT_STATUS, type Fault } from '../toolchain/faults/fault.js';
import { readSanitizerReport, sanitizerFailed, withSanitizers } from '../toolchain/faults/sanitizers.js';
import { readValgrindReport, valgrindFailed, withValgrind } from '../toolchain/faults/valgrind.js';
import type { Project } from '../toolchain/project.js';
import { VARIANT_FLAGS } from '../toolchain/toolchain.js';
import { prepareSuite } from '../toolchain/unit/suite.js';
import { notBuilt } from './compile.js';
import { showInput } from './io.js';
import { type Failure, tally, verdict } from './tally.js';

const SWITCH =
  /\b(__)?(no_sanitize(_address|_undefined)?|no_address_safety_analysis)(__)?\b|\b__(asan|lsan|ubsan|sanitizer)_/;
/** A program that ends, or shields itself, by one of these is never searched by LeakSanitizer. */
const BYPASSES_LEAK_CHECK = ['_exit', '_Exit', 'quick_exit', 'syscall', 'prctl'];

interface Observation {
  job: Job;
  run: Run;
  fault?: Fault;
}

export async function checkMemory(item: Item<'memory'>, project: Project): Promise<Graded> {
  const translations = await translate(project, VARIANT_FLAGS.sanitized);
  const switchedOff = findSwitch(translations);
  if (switchedOff) {
    const headline = `Your code switches the memory checker off (${switchedOff}), so this item earns nothing. Remove that, and submit again.`;
    return { ...verdict(false, headline), review: `The source switches a sanitizer off: ${switchedOff}.` };
  }
  const cases = (await Promise.all(item.workloads.map((workload) => casesOf(workload, project)))).flat();
  const jobs = await Promise.all(cases.map(({ runnable }) => runnable.job('plain')));
  if (!jobs.some(Boolean)) {
    return notBuilt((await project.executable('plain')).diagnostics, project, 'its use of memory could not be checked');
  }

  let leakSanitizerWorks = !BYPASSES_LEAK_CHECK.some((name) => findLibraryUse(translations, name));
  async function observe(runnable: Case): Promise<Observation> {
    if (item.tool === 'valgrind') return underValgrind(runnable, project);
    if (leakSanitizerWorks) {
      const whole = await underSanitizers(runnable, project, true);
      if (whole) return whole;
      leakSanitizerWorks = false;
    }
    const withoutLeaks = await underSanitizers(runnable, project, false);
    return withoutLeaks?.fault ? withoutLeaks : underValgrind(runnable, project);
  }

  const results = [];
  for (const [index, { runnable, name, input }] of cases.entries()) {
    const failure = jobs[index]
      ? judge(runnable, await observe(runnable), input, project)
      : { summary: 'It does not compile.' };
    results.push({ name, weight: runnable.weight, failure });
  }
  return tally(results, 'memory check');
}

function findSwitch(translations: readonly Translation[]): string | undefined {
  const header = translations
    .flatMap(({ includes }) => includes)
    .find(({ header }) => /^(sanitizer|valgrind)\//.test(header));
  const at = header?.at ?? firstMention(translations, SWITCH);
  if (at) return `${at.file}:${at.line}`;
  return translations.flatMap(({ symbols }) => symbols).find(({ name }) => SWITCH.test(name))?.name;
}

async function casesOf(workload: Workload, project: Project) {
  const { limits, label } = workload;
  const named = (runnable: Case, input: Block[]) => ({ runnable, input, name: `${runnable.name} (${label})` });
  if ('cases' in workload)
    return workload.cases.map((ioCase) => named(programCase(project, ioCase, limits), showInput(ioCase)));
  const suites = await Promise.all(workload.suites.map((suite) => prepareSuite(project, suite)));
  return suites.flatMap((suite) => suite.cases(limits)).map((test) => named(test, []));
}

/** Resolves to nothing where the sanitizers cannot work on this machine. */
async function underSanitizers(runnable: Case, project: Project, findLeaks: boolean): Promise<Observation | undefined> {
  const built = await runnable.job('sanitized');
  if (!built) return undefined;
  const job = withSanitizers(built, findLeaks);
  const run = await project.sandbox.run(job);
  const stderr = run.stderr.toString();
  return sanitizerFailed(stderr) ? undefined : { job, run, fault: readSanitizerReport(stderr, project.own) };
}

async function underValgrind(runnable: Case, project: Project): Promise<Observation> {
  const built = await runnable.job('debug');
  if (!built) throw new GraderFault('The code compiles, but not with debugging data.');
  const job = withValgrind(built);
  const run = await project.sandbox.run(job);
  const stderr = run.stderr.toString();
  if (valgrindFailed(stderr)) throw new GraderFault(`valgrind could not run: ${excerpt(stderr, 3)}`);
  return { job, run, fault: readValgrindReport(stderr, project.own) };
}

/** Wrong output is another item's business, but a run that stops short proves nothing about the rest of the code. */
function judge(
  runnable: Case,
  { job, run, fault }: Observation,
  input: Block[],
  project: Project,
): Failure | undefined {
  if (fault)
    return {
      summary: describeFault(fault),
      fault: fault.kind,
      details: () => [...quoteSource(fault.at, project.own), ...input],
    };
  if (runnable.reachedEnd(run)) return undefined;
  if (exitedWith(run, FAULT_STATUS))
    return { summary: 'The memory checker found a fault, but its report was lost.', details: () => input };
  const what =
    run.ending.kind === 'exit' ? 'did not reach its proper end' : describeEnding(run.ending, job.limits).what;
  return { summary: `The run ${what}, so its use of memory could not be checked.`, details: () => input };
}
