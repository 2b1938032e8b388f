import type { IoCase, Item } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import { shorten } from '../core/text.js';
import type { Run } from '../sandbox/run.js';
import { programCase } from '../toolchain/case.js';
import { arbitraryStatus } from '../toolchain/causes.js';
import type { Project } from '../toolchain/project.js';
import { type CaseRun, runCase } from '../toolchain/run-case.js';
import { behaviourOfRun } from './behaviour.js';
import { prepareChecker, type RunChecker } from './checker.js';
import { notBuilt } from './compile.js';
import { checkSteps, transcript, typedLines } from './dialogue.js';
import type { Fault } from './kinds.js';
import { type FailedCase, type Measured, tally } from './measured.js';
import { checkOutput } from './output/expectation.js';
import { excerptIfAny, excerptOf, type Input } from './shown.js';
import { stoppedCase } from './stopped.js';

export type ProgramFault =
  | { kind: 'wrong-exit-status'; status: number; expected: number; and?: Fault }
  | { kind: 'file-not-written'; file: string }
  | { kind: 'output-rejected'; partlyRight: boolean };

export async function checkIo(item: Item<'io'>, project: Project): Promise<Measured> {
  const { output, diagnostics } = await project.executable('plain');
  if (!output) return notBuilt(diagnostics, project, 'cases');

  const results = item.cases.map(async (ioCase) => ({
    name: ioCase.name,
    weight: ioCase.weight,
    failed: await tryCase(item, project, ioCase),
  }));
  return tally(await Promise.all(results), { kind: 'cases-run', of: 'cases' }, { own: project.own });
}

/** Nothing, where it passes. The program must be known to build. */
export async function tryCase(
  item: Pick<Item<'io'>, 'limits'>,
  project: Project,
  ioCase: IoCase,
): Promise<FailedCase | undefined> {
  const { args, stdin, steps } = ioCase;
  const runnable = programCase(project, ioCase, item.limits);
  const ran = (await runCase(project.sandbox, runnable)) as CaseRun;
  const { run, isStoppedBySanitizer } = ran;
  const wrongStep = steps && !isStoppedBySanitizer ? checkSteps(steps, ran, project.files) : undefined;
  const isStopped = isStoppedBySanitizer || (run.ending.kind !== 'exit' && !ran.reachedEnd());
  const failed =
    wrongStep ??
    (isStopped ? stoppedCase('program-stopped', project, runnable, ran) : await checkEnded(project, ioCase, ran));
  return (
    failed && {
      ...failed,
      input: shorten([...args, steps ? typedLines(steps) : stdin.toString('utf8', 0, 400)].join(' '), 100),
      behaviour: () => behaviourOfRun(ioCase, ran, project.files, wrongStep?.turn),
      async examine() {
        const dialogue = steps && { typed: undefined, transcript: transcript(steps, run, wrongStep?.turn) };
        return { input: { ...inputOf(ioCase), ...dialogue }, ...(await failed.examine?.()) };
      },
    }
  );
}

async function checkEnded(project: Project, ioCase: IoCase, ran: CaseRun): Promise<FailedCase | undefined> {
  const { ending, stderr } = ran.run;
  const checker = ioCase.checker && (await prepareChecker(project.sandbox, ioCase.checker));
  const wrongOutput = await checkOutputs(ioCase, ran.run, project.files, checker);
  if (ran.reachedEnd() || ending.kind !== 'exit') return wrongOutput;
  return {
    fault: { kind: 'wrong-exit-status', status: ending.status, expected: ioCase.exit, and: wrongOutput?.fault },
    examine: async () => ({
      ...(await wrongOutput?.examine?.()),
      cause: arbitraryStatus(project),
      stderr: ioCase.stderr ? undefined : excerptIfAny(stderr),
    }),
  };
}

export async function checkOutputs(
  ioCase: IoCase,
  run: Run,
  sources: Files<Buffer>,
  checker: RunChecker | undefined,
): Promise<FailedCase | undefined> {
  const missing = [...ioCase.outputs.keys()].find((name) => !run.files.has(name));
  if (missing) return { fault: { kind: 'file-not-written', file: missing } };
  const onStderr = ioCase.stderr && checkOutput({ onStderr: true }, ioCase.stderr, run.stderr, ioCase, sources);
  if (checker) return onStderr || checker(ioCase, run);

  const inFiles = [...ioCase.outputs].map(([file, expected]) =>
    checkOutput({ file }, expected, run.files.get(file) ?? Buffer.alloc(0), ioCase, sources),
  );
  const onStdout = ioCase.stdout && checkOutput({}, ioCase.stdout, run.stdout, ioCase, sources);
  return [onStdout, onStderr, ...inFiles].find(Boolean);
}

export function inputOf({ args, env = {}, stdin, steps = [], inputs }: IoCase): Input {
  const quoted = args.map((arg) => (/^[\w./=+,:-]+$/.test(arg) ? arg : JSON.stringify(arg)));
  const variables = Object.entries(env).map((variable) => variable.join('='));
  return {
    args: excerptIfAny(quoted.join(' ')),
    env: excerptIfAny(variables.join('\n')),
    stdin: excerptIfAny(stdin),
    files: [...inputs].slice(0, 3).map(([name, content]) => [name, excerptOf(content)]),
    typed: excerptIfAny(typedLines(steps)),
  };
}
