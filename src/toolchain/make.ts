import type { Program } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import type { Sandbox } from '../sandbox/run.js';
import { c } from './languages/c.js';
import { COMPILER_LIMITS, type Compiled, readBuild } from './toolchain.js';
import { compilerRelease } from './version.js';

const MAKE_LIMITS = { ...COMPILER_LIMITS, time: 60 };
/** The flags come from the Makefile, so a bad one is not the rubric's fault. */
const DISK_FULL = /^.*: No space left on device/m;

/** `extraFlags` reach the compiler through stand-ins on the PATH, since a Makefile may ignore CC and CFLAGS. */
export async function runMake(
  sandbox: Sandbox,
  { target, program }: NonNullable<Program['make']>,
  files: Files,
  extraFlags: readonly string[],
): Promise<Compiled> {
  const release = await compilerRelease(sandbox);
  const baseline = (flags: string[]) => c.baseline(release, flags).join(' ');
  const standIn = `#!/bin/sh
case " $* " in *" -pedantic-errors "*) set -- ${baseline(['-pedantic-errors'])} "$@" ;; *) set -- ${baseline([])} "$@" ;; esac
PATH=\${PATH#*:} exec gcc "$@" ${extraFlags.join(' ')}\n`;
  const standIns = ['gcc', 'cc', ...(extraFlags.length > 0 ? ['clang'] : [])].map(
    (name) => [`.compilers/${name}`, standIn] as const,
  );
  const makefile = [...files.keys()].find((path) => /^(gnu)?makefile$/i.test(path));
  const run = await sandbox.run({
    command: ['make', '--always-make', ...(makefile ? ['-f', makefile] : []), ...(target ? ['--', target] : [])],
    files: new Map([...files, ...standIns]),
    prependToPath: '.compilers',
    limits: MAKE_LIMITS,
    collect: [program],
    tool: true,
  });
  return readBuild(run, program, DISK_FULL);
}
