import type { Sandbox } from '../sandbox/run.js';
import { type Diagnostic, plainTypes } from './diagnostics.js';
import { COMPILER_LIMITS } from './toolchain.js';

/** A linker's errors, with C++ names as the student wrote them. */
export async function demangle(sandbox: Sandbox, errors: readonly Diagnostic[]): Promise<Diagnostic[]> {
  const symbols = errors.map(({ undefinedName, duplicateName }) => undefinedName ?? duplicateName ?? '');
  if (!symbols.some((symbol) => symbol.startsWith('_Z'))) return [...errors];
  const stdin = Buffer.from(symbols.join('\n'));
  const run = await sandbox.run({ command: ['c++filt'], stdin, files: new Map(), limits: COMPILER_LIMITS, tool: true });
  const names = String(run.stdout).split('\n').map(plainTypes);
  return errors.map((error, index) => {
    const [symbol = '', name] = [symbols[index], names[index]];
    if (!symbol || !name) return error;
    const renamed = error.undefinedName ? { undefinedName: name } : { duplicateName: name };
    return { ...error, ...renamed, message: error.message.split(symbol).join(name) };
  });
}
