import type { IoCase } from '../assignment/assignment.js';
import { isCFile } from '../core/files.js';
import type { Limits } from '../core/limits.js';
import { exitedWith, type Job, type Run } from '../sandbox/run.js';
import type { Project } from './project.js';
import type { Variant } from './toolchain.js';

export const EXECUTABLE = 'program';

/** One run of student code, which can be repeated in any variant of the build. */
export interface Case {
  name: string;
  weight: number;
  /** Nothing, where that variant does not build. */
  job(variant: Variant): Promise<Job | undefined>;
  /** Whether the run came to its proper end, whatever it printed. */
  reachedEnd(run: Run): boolean;
}

export function programCase(project: Project, ioCase: IoCase, limits: Limits): Case {
  return {
    name: ioCase.name,
    weight: ioCase.weight,
    async job(variant) {
      const { output } = await project.executable(variant);
      if (!output) return undefined;
      const data = [...project.program.provided].filter(([path]) => !isCFile(path));
      return {
        command: [`./${EXECUTABLE}`, ...ioCase.args],
        files: new Map([...data, ...ioCase.inputs, [EXECUTABLE, output]]),
        stdin: ioCase.stdin,
        collect: [...ioCase.outputs.keys()],
        limits,
      };
    },
    reachedEnd: (run) => exitedWith(run, ioCase.exit),
  };
}
