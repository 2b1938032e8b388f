/** Changes to an object that spare a second compilation. */
import { GraderFault } from '../core/errors.js';
import { exitedWith, type Sandbox } from '../sandbox/run.js';
import { LANGUAGES } from './languages/index.js';
import { COMPILER_LIMITS, type Compiled, type Unit, type Variant } from './toolchain.js';

export async function objcopy(sandbox: Sandbox, object: Buffer, options: readonly string[]): Promise<Buffer> {
  const command = ['objcopy', ...options, 'old.o', 'new.o'];
  const files = new Map([['old.o', object]]);
  const run = await sandbox.run({ command, files, limits: COMPILER_LIMITS, collect: ['new.o'], tool: true });
  const changed = exitedWith(run, 0) && run.files.get('new.o');
  if (!changed) throw new GraderFault(`objcopy could not change a compiled file: ${run.stderr}`);
  return changed;
}

/**
 * C++ is slow to compile, and any failed test calls for the debugger. So where -g is all that tells the two variants
 * apart, one compilation with it serves both.
 */
export const servesBoth = ({ language, flags }: Unit, variant: Variant): boolean =>
  (variant === 'plain' || variant === 'debug') &&
  language === LANGUAGES['c++'] &&
  process.platform === 'linux' &&
  !flags.some((flag) => /^-(O(?!0$)|g|fsanitize|flto)/.test(flag));

/** The plain variant loses the debugging data again, which would change the linker's messages. */
export async function asVariant(sandbox: Sandbox, both: Compiled, variant: Variant): Promise<Compiled> {
  if (variant === 'debug' || !both.output) return both;
  return { ...both, output: await objcopy(sandbox, both.output, ['--strip-debug', '--keep-file-symbols']) };
}
