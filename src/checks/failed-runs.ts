/** For each kind of item with cases, how to run a failed one again, and what to ask the debugger about it. */
import { posix } from 'node:path';
import type { IoCase, Item, Suite } from '../assignment/assignment.js';
import { type MeasuredCase, type Measurement, unpack } from '../core/measurement.js';
import type { RunFault } from '../faults/fault.js';
import type { Question, Subject } from '../faults/trace.js';
import { type Case, programCase } from '../toolchain/case.js';
import type { Project } from '../toolchain/project.js';
import { type CaseRun, runCase } from '../toolchain/run-case.js';
import { prepareSuite } from '../toolchain/unit/suite.js';
import { checkSteps } from './dialogue.js';
import type { Fault } from './kinds.js';
import { casesOf } from './memory.js';
import { firstWrongCharacter, nearestWrongCharacter, type WrongCharacter } from './output/first-wrong.js';
import type { Stopped } from './stopped.js';

export interface FailedRun {
  subject: Subject;
  question: Question;
  /** The same case, for another version of the program. */
  inProject?(project: Project): Promise<Case | undefined>;
  /** What the comparison knows of the event, and the debugger does not. */
  known?: Omit<WrongCharacter, 'offset'> | { lacksOutput: true };
}

type Asked = Omit<FailedRun, 'subject'> & Pick<Subject, 'turns'>;
const UNSET: Asked = { question: { kind: 'unset' } };

/** No sanitizer stops a program at the line of these. */
const HAS_NO_MOMENT: Fault['kind'][] = [
  'leak',
  'uninitialised',
  'data-race',
  'lock-order-inversion',
  'lock-misuse',
  'stuck',
];

function askAboutStop({ end }: Stopped, cause: Fault | undefined): Asked | undefined {
  if (end.kind !== 'crashed' && end.kind !== 'by-sanitizer') return { question: { kind: 'looped' } };
  return cause && HAS_NO_MOMENT.includes(cause.kind)
    ? undefined
    : { question: { kind: 'fault', cause: cause as RunFault | undefined } };
}

function askAboutCharacter(printed: Buffer, { offset, ...known }: WrongCharacter, start = 0): Asked {
  return { question: { kind: 'printed', printed, offset: start + offset }, known };
}

function askAboutDialogue({ steps = [] }: IoCase, ran: CaseRun, project: Project): Asked | undefined {
  const { stdout, typedAt = [], ending } = ran.run;
  const { turn = typedAt.length, expected } = checkSteps(steps, ran, project.files) ?? {};
  if (ran.job.dialogue?.typed.slice(0, turn).some((entry) => typeof entry !== 'string')) return undefined;
  const [start = 0, end = stdout.length] = [typedAt[turn - 1], typedAt[turn]];
  const said = stdout.subarray(start, end);
  if (expected && !expected.show && expected.comparison.mode !== 'regex') {
    const isWhole = expected.comparison.mode === 'exact' && expected.isFirst;
    const wrong = isWhole
      ? firstWrongCharacter(expected.text, said, expected.comparison, project.files)
      : expected.isFirst && nearestWrongCharacter(expected.text, said);
    if (wrong) return askAboutCharacter(stdout, wrong, start);
  }
  const kind = turn === typedAt.length && ending.kind === 'exit' ? 'ended' : 'waited';
  return {
    question: { kind, printed: stdout.subarray(0, end) },
    known: expected && { lacksOutput: true },
    turns: turn,
  };
}

function askAboutOutput(ioCase: IoCase, { run }: CaseRun, fault: Fault, project: Project): Asked {
  const ended: Question = { kind: 'ended', printed: run.stdout };
  const wrong = fault.kind === 'wrong-exit-status' ? fault.and : fault;
  if (!wrong || wrong.kind === 'file-not-written') return { question: ended };
  // Where a case has `show`, the place of a difference would tell of the text that it keeps back.
  const isPlaced = wrong.kind === 'output-differs' || wrong.kind === 'output-empty';
  if (!isPlaced || wrong.file || wrong.onStderr || !ioCase.stdout) return UNSET;
  const character = firstWrongCharacter(ioCase.stdout, run.stdout, ioCase.comparison, project.files);
  return character ? askAboutCharacter(run.stdout, character) : { question: ended, known: { lacksOutput: true } };
}

async function ioRun(item: Item<'io'>, project: Project, index: number, fault: Fault, cause?: Fault) {
  const ioCase = item.cases[index] as IoCase;
  const runnable = programCase(project, ioCase, item.limits);
  async function ask() {
    if (fault.kind === 'program-stopped' && fault.end.kind !== 'still-waiting-for-input')
      return askAboutStop(fault, cause);
    const ran = await runCase(project.sandbox, runnable);
    return ran && (ioCase.steps ? askAboutDialogue(ioCase, ran, project) : askAboutOutput(ioCase, ran, fault, project));
  }
  const asked = await ask();
  const inProject = async (other: Project) => programCase(other, ioCase, item.limits);
  return asked && { ...asked, inProject, subject: { project, runnable, turns: asked.turns } };
}

function askAboutTest(fault: Fault, cause: Fault | undefined, { name }: Suite): Asked | undefined {
  if (fault.kind === 'test-stopped') return askAboutStop(fault, cause);
  if (fault.kind !== 'assertion-false' && fault.kind !== 'check-failed') return undefined;
  const said = fault.kind === 'assertion-false' ? fault.place : `${fault.message} ${fault.detail}`;
  const line = /^:(\d+)/.exec(said.split(posix.basename(name))[1] ?? '')?.[1];
  return { question: { kind: 'returned', check: line ? [posix.basename(name), Number(line)] : undefined } };
}

/** Where an item chooses among a file's tests, the others may be hidden. */
const secrecyOf = (suites: readonly Suite[]) => ({
  notOwn: suites.flatMap(({ name, support, siblings }) => [name, ...support.keys(), ...siblings.keys()]),
  hidesConstants: suites.some(({ choice }) => choice !== undefined),
});

async function unitRun(item: Item<'unit'>, project: Project, index: number, fault: Fault, cause?: Fault) {
  const outcomes = await Promise.all(
    item.suites.map(async (suite) =>
      (await (await prepareSuite(project, suite)).results()).results.map(({ failure }) => ({ suite, failure })),
    ),
  );
  const { suite, failure } = outcomes.flat()[index] ?? {};
  if (!suite || !failure) return undefined;
  const { runnable } = failure;
  const asked = askAboutTest(fault, cause, suite);
  const inProject = async (other: Project) =>
    (await prepareSuite(other, suite)).cases(suite.limits).find(({ name }) => name === runnable.name);
  return asked && { ...asked, inProject, subject: { project, runnable, tests: suite.name, ...secrecyOf(item.suites) } };
}

async function memoryRun(item: Item<'memory'>, project: Project, index: number, fault: Fault) {
  if (!('at' in fault) || HAS_NO_MOMENT.includes(fault.kind)) return undefined;
  const cases = await Promise.all(item.workloads.map((workload) => casesOf(workload, project)));
  const runnable = cases.flat()[index]?.runnable;
  const suites = item.workloads.flatMap((workload) => ('suites' in workload ? workload.suites : []));
  const question: Question = { kind: 'fault', cause: fault as RunFault };
  return runnable && { question, subject: { project, runnable, ...secrecyOf(suites) } };
}

/** `index` is into the measurement's cases. Nothing, where the debugger would have nothing to add. */
export async function failedRun(
  item: Item,
  project: Project,
  { cases, faults }: Measurement,
  index: number,
): Promise<FailedRun | undefined> {
  const failed = cases[index] as MeasuredCase;
  const [fault, cause] = [failed.fault, failed.cause].map((at = -1) => faults[at] && unpack<Fault>(faults[at]));
  if (!fault) return undefined;
  if (item.kind === 'io') return ioRun(item, project, index, fault, cause);
  if (item.kind === 'unit') return unitRun(item, project, index, fault, cause);
  return item.kind === 'memory' ? memoryRun(item, project, index, fault) : undefined;
}
