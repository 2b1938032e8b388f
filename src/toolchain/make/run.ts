import type { Program } from '../../assignment/assignment.js';
import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import { isMakefile } from '../../core/makefile-text.js';
import type { Sandbox } from '../../sandbox/run.js';
import { COMPILER_LIMITS } from '../limits.js';
import type { Recipe } from '../recipe.js';
import { type Compiled, readBuild, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { compilerRelease } from '../version.js';
import { readRecipe } from './calls.js';
import { CALL_LOG, STAND_INS, standIns } from './stand-ins.js';

const MAKE_LIMITS = { ...COMPILER_LIMITS, time: 120, memory: 768 };
/** The flags come from the Makefile, so a bad one is not the rubric's fault. */
const SET_UP_FAULT = /^.*: No space left on device|^.*exec: g(cc|\+\+): not found/m;
/** Every object that is compiled with the sanitizer calls this. */
const INSTRUMENTS: Partial<Record<Variant, string>> = { sanitized: '__asan_init', threads: '__tsan_init' };

export interface Made extends Compiled {
  /** All that make wrote. */
  files: Files<Buffer>;
  recipe: Recipe;
}

export async function runMake(
  sandbox: Sandbox,
  { target, program }: NonNullable<Program['make']>,
  files: Files<Buffer>,
  variant: Variant,
): Promise<Made> {
  const makefile = [...files.keys()].find((path) => isMakefile(path) && !path.includes('/'));
  const run = await sandbox.run({
    // Going on after an error shows us how the other files are compiled.
    command: [
      'make',
      '--always-make',
      '--keep-going',
      ...(makefile ? ['-f', makefile] : []),
      '--',
      target ?? [],
    ].flat(),
    files: new Map([...files, ...standIns(files, await compilerRelease(sandbox), VARIANT_FLAGS[variant])]),
    prependToPath: STAND_INS,
    limits: MAKE_LIMITS,
    collect: [program, CALL_LOG],
    collectNew: true,
    tool: true,
  });
  const made = new Map([...run.files].filter(([path]) => path !== CALL_LOG));
  const compiled = readBuild(run, program, SET_UP_FAULT);
  const instrument = INSTRUMENTS[variant];
  if (compiled.output && instrument) proveInstrument(made, program, instrument);
  return { ...compiled, files: made, recipe: readRecipe(run.files.get(CALL_LOG), files, made) };
}

/** A clean run of code that nothing watched would earn full marks. */
function proveInstrument(made: Files<Buffer>, program: string, instrument: string): void {
  const isBinary = (content: Buffer) => /^(.ELF|!<arch>)/.test(content.toString('latin1', 0, 7));
  const compiled = [...made].filter(
    ([path, content]) => isBinary(content) && (path === program || content.includes('GCC: (')),
  );
  const bare = compiled.length === 0 ? program : compiled.find(([, content]) => !content.includes(instrument))?.[0];
  if (bare) {
    throw new GraderFault(
      `make built ${bare} without the sanitizer, so it could not be checked. The Makefile must call its compiler through the PATH that it is given.`,
    );
  }
}
