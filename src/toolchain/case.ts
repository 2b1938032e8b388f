import { constants } from 'node:os';
import type { IoCase } from '../assignment/assignment.js';
import type { Expectation, Signal, Step } from '../assignment/kinds/io-steps.js';
import { isCFile } from '../core/files.js';
import type { Limits } from '../core/limits.js';
import { END_OF_INPUT, type Job, type Run, SIGNAL_KEYS, type TypedSignal } from '../sandbox/run.js';
import { EXECUTABLE, type Project } from './project.js';
import type { Variant } from './toolchain.js';

/** One run of student code, which `runCase` can repeat in any variant of the build. */
export interface Case {
  name: string;
  weight: number;
  /** Nothing, where that variant does not build. */
  job(variant: Variant): Promise<Job | undefined>;
  /** Whether the run came to its proper end, whatever it printed. */
  reachedEnd(run: Run): boolean;
}

export function programCase(project: Project, ioCase: IoCase, limits: Limits): Case {
  const { steps } = ioCase;
  const typed = steps && typedFor(steps);
  return {
    name: ioCase.name,
    weight: ioCase.weight,
    async job(variant) {
      const { output } = await project.executable(variant);
      if (!output) return undefined;
      const data = [...project.program.provided].filter(([path]) => !isCFile(path));
      // What make built beside the program, such as the commands that a shell's cases run.
      const helpers = [...(await project.built(variant))].filter(
        ([path]) => !(isCFile(path) || /\.[oad]$|^program\//.test(path) || ioCase.outputs.has(path)),
      );
      // A person sees both streams, and a prompt must count even where the program never flushes it. An instrument needs
      // standard error for its report.
      const isAsSeen = typed !== undefined && variant === 'plain';
      return {
        command: [`./${EXECUTABLE}`, ...ioCase.args],
        files: new Map([...helpers, ...data, ...ioCase.inputs, [EXECUTABLE, output]]),
        stdin: ioCase.stdin,
        dialogue: typed && { typed, oneStream: isAsSeen && !ioCase.stderr },
        unbuffered: isAsSeen,
        env: ioCase.env,
        collect: [...ioCase.outputs.keys()],
        limits,
      };
    },
    reachedEnd: (run) =>
      steps?.at(-1)?.kind === 'waits' ? run.ending.kind === 'waiting' : statusOf(run, steps) === ioCase.exit,
  };
}

function typedFor(steps: readonly Step[]): (string | TypedSignal)[] {
  let afterPrinting = 0;
  return steps.flatMap((step): string | TypedSignal | [] => {
    if (step.kind === 'expect') afterPrinting += fewestVisible(step);
    if (step.kind === 'expect' || step.kind === 'waits') return [];
    const signal = step.kind === 'signal' && { key: SIGNAL_KEYS[step.signal], afterPrinting };
    afterPrinting = 0;
    return signal || (step.kind === 'send' ? `${step.line}\n` : END_OF_INPUT);
  });
}

/** Output with fewer visible characters cannot yet hold what is expected. */
function fewestVisible({ text, comparison }: Expectation): number {
  const visible = text.filter((byte) => byte > 0x20 && byte < 0x7f).length;
  return comparison.mode === 'regex' || comparison.tolerance ? Math.min(visible, 1) : visible;
}

/** The signal that ended the run, if it is the last thing that was typed. */
export function endingSignal({ ending, typedAt = [] }: Run, steps: readonly Step[] = []): Signal | undefined {
  const last = steps.filter(({ kind }) => kind !== 'expect' && kind !== 'waits')[typedAt.length - 1];
  return last?.kind === 'signal' && ending.kind === 'signal' && ending.signal === `SIG${last.signal}`
    ? last.signal
    : undefined;
}

/** As a shell would give it. No crash has one. */
export function statusOf(run: Run, steps?: readonly Step[]): number | undefined {
  if (run.ending.kind === 'exit') return run.ending.status;
  const signal = endingSignal(run, steps);
  return signal && 128 + constants.signals[`SIG${signal}`];
}
