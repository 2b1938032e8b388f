import type { IoCase } from '../assignment/assignment.js';
import { isCFile } from '../core/files.js';
import type { Limits } from '../core/limits.js';
import { END_OF_INPUT, exitedWith, type Job, type Run } from '../sandbox/run.js';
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
  const typed = steps?.flatMap((step) =>
    step.kind === 'send' ? `${step.line}\n` : step.kind === 'eof' ? END_OF_INPUT : [],
  );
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
      steps?.at(-1)?.kind === 'waits' ? run.ending.kind === 'waiting' : exitedWith(run, ioCase.exit),
  };
}
