/** What clang-tidy and clang-format share. Each runs contained, and finds no configuration but the course's. */
import type { Linter } from '../../assignment/kinds/lint.js';
import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import type { Location } from '../../core/measurement.js';
import { onceEach } from '../../core/once.js';
import { excerpt } from '../../core/text.js';
import { exitedWith, type Run, type Sandbox } from '../../sandbox/run.js';
import { endingForStaff } from '../endings.js';
import { COMPILER_LIMITS } from '../languages/language.js';

export type LintFinding = { at: Location } & (
  | { kind: 'lint'; column: number; check: string; message: string }
  /** `lines` of the student's, from `at`, should read as `expected`. */
  | { kind: 'layout'; lines: number; expected: string[]; unseen?: Unseen }
);

export type Unseen =
  | 'trailing-space'
  | 'extra-blank-lines'
  | 'missing-blank-line'
  | 'missing-last-newline'
  | 'tabs-for-spaces'
  | 'spaces-for-tabs';

/** clang cannot parse the code. Whose fault that is depends on whether gcc can. */
export class NotParsed extends GraderFault {}

/** What either tool would take settings from, or a compiler's flags. */
const SETTINGS = /^([._]clang[-\w]*|compile_flags\.txt|compile_commands\.json)$/;

export function runLinter(
  sandbox: Sandbox,
  { tool, config, limits }: Linter,
  args: readonly string[],
  files: Files<Buffer> = new Map(),
  collect: readonly string[] = [],
): Promise<Run> {
  const given = [...files].filter(([path]) => !path.split('/').some((step) => SETTINGS.test(step)));
  const all = new Map<string, Buffer | string>([...given, [`.${tool}`, config]]);
  return sandbox.run({ command: [tool, ...args], files: all, limits, collect, tool: true });
}

export function failure({ tool, limits }: Linter, run: Run): GraderFault {
  const said = excerpt(String(run.stderr).trim(), 8);
  const key = run.ending.kind === 'exit' || run.ending.kind === 'signal' ? 'config' : 'limits';
  return new GraderFault(`${tool} ${endingForStaff(run, limits)}. Check the item's "${key}".\n${said}`.trim());
}

const versions = onceEach((sandbox: Sandbox) =>
  onceEach(async (tool: Linter['tool']): Promise<string> => {
    const run = await runLinter(sandbox, { tool, config: '', limits: COMPILER_LIMITS }, ['--version']).catch(
      (error) => {
        if (error instanceof GraderFault && error.message.includes(tool)) return undefined;
        throw error;
      },
    );
    const number = run && exitedWith(run, 0) && /version (\d[\d.]*)/.exec(String(run.stdout))?.[1];
    if (!number)
      throw new GraderFault(`${tool} is not installed, or does not start. On Ubuntu: sudo apt install ${tool}`);
    return `${tool} ${number}`;
  }),
);

/** Such as "clang-tidy 14.0.6". */
export const linterVersion = (sandbox: Sandbox, { tool }: Linter): Promise<string> => versions(sandbox)(tool);

/** The tools count in bytes, and a `#line` directive does not change that count. */
export class Lines {
  /** The offset of each line, and lastly of one after the end. */
  private readonly starts = [0];

  constructor(content: Buffer) {
    for (let end = content.indexOf('\n'); end >= 0; end = content.indexOf('\n', end + 1)) this.starts.push(end + 1);
    if (content.at(-1) !== 0x0a) this.starts.push(content.length + 1);
  }

  /** From 1. The end of the file is on its last line. */
  at(offset: number): number {
    let [low, high] = [1, this.starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  startOf(line: number): number {
    return this.starts[line - 1] as number;
  }
}
