import type { Item, Workload } from '../assignment/assignment.js';
import { type Block, type Graded, prose } from '../core/finding.js';
import { describeFault, explainFault, FAULT_STATUS, quoteFault } from '../faults/fault.js';
import {
  type Observation,
  underSanitizers,
  underThreadSanitizer,
  underValgrind,
  withStackEnough,
} from '../faults/observe.js';
import { exitedWith } from '../sandbox/run.js';
import { findLibraryUse, firstMention } from '../toolchain/analysis/calls.js';
import { type Translation, translate } from '../toolchain/analysis/translation.js';
import { type Case, programCase } from '../toolchain/case.js';
import { voidMain } from '../toolchain/causes.js';
import { describeEnding } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { VARIANT_FLAGS } from '../toolchain/toolchain.js';
import { prepareSuite } from '../toolchain/unit/suite.js';
import { notBuilt } from './compile.js';
import { showInput } from './io.js';
import { type Failure, tally, verdict } from './tally.js';

const SWITCH =
  /\b(__)?(no_sanitize(_address|_undefined)?|no_address_safety_analysis)(__)?\b|\b__(asan|lsan|ubsan|sanitizer)_/;
const THREAD_SWITCH =
  /\b(__)?(no_sanitize(_thread)?|disable_sanitizer_instrumentation)(__)?\b|\b__(tsan|sanitizer)_|\bAnnotate(Ignore|Happens|Benign)/;
/** A program that ends, or shields itself, by one of these is never searched by LeakSanitizer. */
const BYPASSES_LEAK_CHECK = ['_exit', '_Exit', 'quick_exit', 'syscall', 'prctl'];

export async function checkMemory(item: Item<'memory'>, project: Project): Promise<Graded> {
  const isThreads = item.tool === 'threads';
  const topic = isThreads ? 'thread' : 'memory';
  const unchecked = `its use of ${isThreads ? 'threads' : 'memory'} could not be checked`;
  const translations = await translate(project, VARIANT_FLAGS[isThreads ? 'threads' : 'sanitized']);
  const switchedOff = findSwitch(translations, isThreads ? THREAD_SWITCH : SWITCH);
  if (switchedOff) {
    const headline = `Your code switches the ${topic} checker off (${switchedOff}), so this item earns nothing. Remove that, and submit again.`;
    return { ...verdict(false, headline), review: `The source switches a sanitizer off: ${switchedOff}.` };
  }
  const cases = (await Promise.all(item.workloads.map((workload) => casesOf(workload, project)))).flat();
  const jobs = await Promise.all(cases.map(({ runnable }) => runnable.job('plain')));
  if (!jobs.some(Boolean)) {
    return notBuilt((await project.executable('plain')).diagnostics, project, unchecked);
  }

  let leakSanitizerWorks = !BYPASSES_LEAK_CHECK.some((name) => findLibraryUse(translations, name));
  async function observe(runnable: Case): Promise<Observation> {
    if (isThreads) return underThreadSanitizer(runnable, project);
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
  let doubt: string | undefined;
  for (const [index, { runnable, name, input }] of cases.entries()) {
    const observed = jobs[index] && (await withStackEnough(runnable, project, observe));
    const failure = observed
      ? judge(runnable, observed, input, project, unchecked)
      : { summary: 'It does not compile.' };
    doubt ??= observed?.fault?.doubt;
    results.push({ name, weight: runnable.weight, failure });
  }
  return { ...(await tally(results, `${topic} check`)), ...(doubt && { review: doubt }) };
}

function findSwitch(translations: readonly Translation[], pattern: RegExp): string | undefined {
  const header = translations
    .flatMap(({ includes }) => includes)
    .find(({ header }) => /^(sanitizer|valgrind)\//.test(header));
  const at = header?.at ?? firstMention(translations, pattern);
  if (at) return `${at.file}:${at.line}`;
  return translations.flatMap(({ symbols }) => symbols).find(({ name }) => pattern.test(name))?.name;
}

async function casesOf(workload: Workload, project: Project) {
  const { limits, label } = workload;
  const named = (runnable: Case, input: Block[]) => ({ runnable, input, name: `${runnable.name} (${label})` });
  if ('cases' in workload)
    return workload.cases.map((ioCase) => named(programCase(project, ioCase, limits), showInput(ioCase)));
  const suites = await Promise.all(workload.suites.map((suite) => prepareSuite(project, suite)));
  return suites.flatMap((suite) => suite.cases(limits)).map((test) => named(test, []));
}

/** Wrong output is another item's business, but a run that stops short proves nothing about the rest of the code. */
function judge(
  runnable: Case,
  { job, run, fault }: Observation,
  input: Block[],
  project: Project,
  unchecked: string,
): Failure | undefined {
  if (fault)
    return {
      summary: describeFault(fault),
      plainly: explainFault(fault),
      fault: fault.kind,
      details: () => [...quoteFault(fault, project.own), ...input],
    };
  if (runnable.reachedEnd(run)) return undefined;
  if (exitedWith(run, FAULT_STATUS))
    return {
      summary: 'The checker found a fault, but its report was lost.',
      plainly:
        'We found an error in your code, but could not tell on which line. That can happen if the program closes stderr.',
      details: () => input,
    };
  const what =
    run.ending.kind === 'exit' ? 'did not reach its proper end' : describeEnding(run.ending, job.limits).what;
  const cause = run.ending.kind === 'exit' && voidMain(project);
  return {
    summary: `The run ${what}, so ${unchecked}.`,
    plainly: `Your code ${run.ending.kind === 'exit' ? 'failed this test, or ended with the wrong exit status' : what}, so ${unchecked}. Fix that first.`,
    details: () => [...(cause ? [prose(cause)] : []), ...input],
  };
}
