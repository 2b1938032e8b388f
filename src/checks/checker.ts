import type { Checker, IoCase } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { isCSource } from '../core/files.js';
import type { Limits } from '../core/limits.js';
import { excerpt } from '../core/text.js';
import { exitedWith, type Run, type Sandbox } from '../sandbox/run.js';
import { describeAll } from '../toolchain/diagnostics.js';
import { endingForStaff } from '../toolchain/endings.js';
import { asArgument, gcc } from '../toolchain/toolchain.js';
import type { FailedCase } from './measured.js';
import { readReportedScore } from './reported-score.js';
import { bothEnds } from './reports/printed.js';
import { excerptIfAny } from './shown.js';

export const CHECKER_LIMITS: Limits = { time: 10, memory: 512, output: 1 };

export type RunChecker = (ioCase: IoCase, run: Run) => Promise<FailedCase | undefined>;

/** A checker is the same for every submission. */
const executables = new WeakMap<Checker, Promise<Buffer>>();

function executableOf(sandbox: Sandbox, checker: Checker): Promise<Buffer> {
  const executable = executables.get(checker) ?? compileChecker(sandbox, checker);
  executables.set(checker, executable);
  // The cause may pass, as a busy machine does.
  executable.catch(() => executables.delete(checker));
  return executable;
}

/** How to run one of the instructor's scripts. */
export async function prepareScript(sandbox: Sandbox, script: Checker) {
  const executable = isCSource(script.name) ? await executableOf(sandbox, script) : script.content;
  const interpreter = script.name.endsWith('.py') ? ['python3'] : [];
  return { command: [...interpreter, './.checker'], files: new Map([['.checker', executable]]) };
}

/** The instructor's judge of one run. It gets a folder of its own, where no student's code runs. */
export async function prepareChecker(sandbox: Sandbox, checker: Checker): Promise<RunChecker> {
  const { command, files } = await prepareScript(sandbox, checker);

  return async (ioCase, run) => {
    const streams = { '.input': ioCase.stdin, '.expected': ioCase.stdout ?? Buffer.alloc(0), '.actual': run.stdout };
    const checked = await sandbox.run({
      command: [...command, ...Object.keys(streams)],
      files: new Map([...ioCase.inputs, ...run.files, ...Object.entries(streams), ...files]),
      stdin: run.stdout,
      limits: CHECKER_LIMITS,
      tool: true,
    });
    if (!exitedWith(checked, 0) && !exitedWith(checked, 1)) {
      const ending = endingForStaff(checked, CHECKER_LIMITS);
      throw new GraderFault(
        `The checker ${checker.name} ${ending} on "${ioCase.name}". ${excerpt(checked.stderr.toString(), 3)}`,
      );
    }
    const { score, message, before } = readReportedScore(checked, `The checker ${checker.name}`);
    if (score === 1) return undefined;
    return {
      fault: { kind: 'output-rejected', partlyRight: score > 0 },
      credit: score,
      examine: () => ({
        stdout: before ? bothEnds(before) : undefined,
        message: excerptIfAny(message),
        expected: ioCase.show ? { text: ioCase.show } : undefined,
        actual: run.stdout.toString() === '\n' ? undefined : excerptIfAny(run.stdout),
      }),
    };
  };
}

async function compileChecker(sandbox: Sandbox, { name, content }: Checker): Promise<Buffer> {
  const { output, diagnostics } = await gcc(sandbox, ['-w', asArgument(name), '-lm'], new Map([[name, content]]));
  if (!output) throw new GraderFault(`The checker ${name} does not compile: ${describeAll(diagnostics)}`);
  return output;
}
