/** Programs that are built with -m32, which not every machine can build or run. */
import fs from 'fs-extra';
import { GraderFault } from '../core/errors.js';
import { mentions, programsIn } from './mentions.js';
import { compileNative } from './native.js';
import { exitedWith, type Job, type Run } from './run.js';

export const LACKS_MULTILIB =
  'gcc cannot build 32-bit code here. That takes an x86 machine with gcc-multilib, and g++-multilib for C++.';

/** What gcc and the linker then say. The same is said of any missing header, but never by one of the system's. */
export const lacksMultilib = (stderr: string): boolean =>
  /^\/usr\/include\/\S+ fatal error: (bits|gnu|sys|asm)\/\S+ No such file|ld: skipping incompatible \S*lib(gcc|stdc\+\+)\.[\s\S]*cannot find -l(gcc|stdc)/m.test(
    stderr,
  );

const LOADER = '/lib/ld-linux.so.2';
const LIMITS = { time: 5, memory: 64, output: 1 };
const ELF = { start: '\x7fELF\x01', typeAt: 16, objectFile: 1, machineAt: 18, i386: 3 };

const is32BitProgram = (content?: string | Buffer) =>
  Buffer.isBuffer(content) &&
  content[ELF.machineAt] === ELF.i386 &&
  content[ELF.typeAt] !== ELF.objectFile &&
  content.toString('latin1', 0, ELF.start.length) === ELF.start;

/** A script may build its own. */
export const mayRun32BitCode = (job: Job): boolean =>
  [...job.files.values()].some(is32BitProgram) || (job.tool === true && mentions(job.files, '-m32'));

export const runs32BitProgram = (job: Job): boolean => programsIn(job).some(is32BitProgram);

/** A kernel without 32-bit support takes such a program for a shell script, which would look like the student's fault. */
export async function prove32BitRuns(cache: string, run: (job: Job) => Promise<Run | undefined>): Promise<void> {
  const library = await compileNative('preload32', cache).catch(() => {
    throw new GraderFault(LACKS_MULTILIB);
  });
  const files = new Map([['library.so', fs.readFileSync(library)]]);
  const loaded = await run({ command: [LOADER, '--list', './library.so'], files, limits: LIMITS });
  if (loaded && !exitedWith(loaded, 0)) throw new GraderFault("This machine's kernel does not run 32-bit programs.");
}
