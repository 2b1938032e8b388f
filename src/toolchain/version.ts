import { GraderFault } from '../core/errors.js';
import { onceEach } from '../core/once.js';
import { excerpt } from '../core/text.js';
import { exitedWith, type Sandbox } from '../sandbox/run.js';
import { COMPILER_LIMITS } from './languages/language.js';

/** Such as "gcc 12.2.0". The sandbox has a PATH of its own, so the question is put there. */
export const compilerVersion = onceEach(async (sandbox: Sandbox): Promise<string> => {
  const command = ['gcc', '-dumpfullversion', '-dumpversion'];
  const run = await sandbox.run({ command, files: new Map(), limits: COMPILER_LIMITS, tool: true });
  if (!exitedWith(run, 0)) throw new GraderFault(`gcc did not tell its version: ${excerpt(String(run.stderr), 3)}`);
  return `gcc ${String(run.stdout).trim()}`;
});

/** Such as 12. */
export async function compilerRelease(sandbox: Sandbox): Promise<number> {
  return Number(/\d+/.exec(await compilerVersion(sandbox))?.[0]);
}
