import type { IoCase, Item } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import { type Block, type Graded, listing, prose } from '../core/finding.js';
import { excerpt, shorten } from '../core/text.js';
import { errorsOf, runAsBuilt, stoppedBySanitizer } from '../faults/course-sanitizers.js';
import { diagnoseEnding, printed } from '../faults/explain.js';
import { describeFault } from '../faults/fault.js';
import { readSanitizerReport } from '../faults/sanitizers.js';
import type { Job, Run } from '../sandbox/run.js';
import { type Case, programCase } from '../toolchain/case.js';
import { voidMain } from '../toolchain/causes.js';
import { describeEnding } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { prepareChecker, type RunChecker } from './checker.js';
import { notBuilt } from './compile.js';
import { checkSteps, transcript, typedLines } from './dialogue.js';
import { checkOutput } from './output/expectation.js';
import { type Failure, tally } from './tally.js';

export async function checkIo(item: Item<'io'>, project: Project): Promise<Graded> {
  const { output, diagnostics } = await project.executable('plain');
  if (!output) return notBuilt(diagnostics, project, 'these cases could not run');

  const results = item.cases.map(async (ioCase) => ({
    name: ioCase.name,
    weight: ioCase.weight,
    failure: await caseFailure(item, project, ioCase),
  }));
  return tally(await Promise.all(results), 'case');
}

/** Explains nothing until it is asked to. The program must be known to build. */
export async function caseFailure(
  item: Pick<Item<'io'>, 'limits'>,
  project: Project,
  ioCase: IoCase,
): Promise<Failure | undefined> {
  const runnable = programCase(project, ioCase, item.limits);
  const { job, run } = await runAsBuilt(project.sandbox, asOnATerminal((await runnable.job('plain')) as Job, ioCase));
  const failure = await judge(project, ioCase, runnable, job, run);
  return failure && withInput(ioCase, failure, run);
}

async function judge(
  project: Project,
  ioCase: IoCase,
  runnable: Case,
  job: Job,
  run: Run,
): Promise<Failure | undefined> {
  const explain = () => diagnoseEnding(project, runnable, job, run);
  if (stoppedBySanitizer(job, run)) {
    const fault = readSanitizerReport(errorsOf(job, run), project.own);
    const summary = 'The program was stopped by the sanitizer, which checks it for faults while it runs.';
    // The second run, which finds a crash's line, does not look for leaks.
    return fault?.kind === 'leak'
      ? { summary: `${summary} ${describeFault(fault)}`, fault: fault.kind }
      : { summary, explain };
  }
  const { what } = describeEnding(run.ending, job.limits);
  const wrongStep = ioCase.steps && checkSteps(ioCase.steps, run, project.files);
  if (wrongStep) return wrongStep;
  if (run.ending.kind !== 'exit' && !runnable.reachedEnd(run)) {
    return { summary: `The program ${what}.`, explain, ranOutOfTime: ['cpu', 'wall'].includes(run.ending.kind) };
  }
  const wrongOutput = await checkOutputs(
    ioCase,
    run,
    project.files,
    ioCase.checker && (await prepareChecker(project.sandbox, ioCase.checker)),
  );
  if (runnable.reachedEnd(run)) return wrongOutput;
  return {
    ...wrongOutput,
    credit: 0,
    summary: `The program ${what}, where ${ioCase.exit} was expected. ${wrongOutput?.summary ?? ''}`.trim(),
    async details() {
      const cause =
        voidMain(project) ??
        (wrongOutput ? [] : 'The exit status is the number that main returns, or that you pass to exit.');
      return [
        ...[cause].flat().map(prose),
        ...((await wrongOutput?.details?.()) ?? []),
        ...(ioCase.stderr ? [] : printed('Its error messages (stderr)', run.stderr)),
      ];
    },
  };
}

/** A person sees both streams, and a prompt must count even where the program never flushes it. */
function asOnATerminal(job: Job, { stderr }: IoCase): Job {
  return job.dialogue ? { ...job, dialogue: { ...job.dialogue, oneStream: !stderr }, unbuffered: true } : job;
}

export async function checkOutputs(
  ioCase: IoCase,
  run: Run,
  sources: Files<Buffer>,
  checker: RunChecker | undefined,
): Promise<Failure | undefined> {
  const missing = [...ioCase.outputs.keys()].find((name) => !run.files.has(name));
  if (missing) return { summary: `The program did not write the file ${missing}.`, details: () => [] };
  const onStderr = ioCase.stderr && checkOutput('Standard error', ioCase.stderr, run.stderr, ioCase, sources);
  if (checker) return onStderr || checker(ioCase, run);

  const inFiles = [...ioCase.outputs].map(([name, expected]) =>
    checkOutput(`The file ${name}`, expected, run.files.get(name) ?? Buffer.alloc(0), ioCase, sources),
  );
  return [
    ioCase.stdout && checkOutput('The output', ioCase.stdout, run.stdout, ioCase, sources),
    onStderr,
    ...inFiles,
  ].find(Boolean);
}

export function showInput(
  { args, env = {}, stdin, steps, inputs }: IoCase,
  typed = printed('What we typed', typedLines(steps ?? [])),
): Block[] {
  const quoted = args.map((arg) => (/^[\w./=+,:-]+$/.test(arg) ? arg : JSON.stringify(arg)));
  const blocks = [
    ...(args.length > 0 ? [listing('Arguments', excerpt(quoted.join(' ')))] : []),
    ...printed(
      'Environment',
      Object.entries(env)
        .map((variable) => variable.join('='))
        .join('\n'),
    ),
    ...printed('Input', stdin),
    ...[...inputs].slice(0, 3).map(([name, content]) => listing(`The file ${name}`, excerpt(content.toString()))),
    ...typed,
  ];
  return blocks.length > 0 ? blocks : [prose('The input is empty.')];
}

function withInput(ioCase: IoCase, failure: Failure & { turn?: number }, run: Run): Failure {
  const { steps } = ioCase;
  const input = JSON.stringify(
    shorten([...ioCase.args, steps ? typedLines(steps) : ioCase.stdin.toString('utf8', 0, 400)].join(' '), 100),
  );
  return {
    ...failure,
    fact: `Input: ${input}. ${failure.fact ?? ''}`.trim(),
    details: async () => [
      ...showInput(ioCase, steps && [transcript(steps, run, failure.turn)]),
      ...((await failure.details?.()) ?? []),
    ],
  };
}
