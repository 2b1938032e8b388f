/** Runs the course's or the student's Makefile, and learns the recipe from the compiler calls that it makes. */
import type { Program } from '../../assignment/assignment.js';
import { GraderFault } from '../../core/errors.js';
import type { Files } from '../../core/files.js';
import { isMakefile } from '../../core/makefile-text.js';
import { onceEach } from '../../core/once.js';
import type { Project } from '../project.js';
import { COMPILER_LIMITS, readBuild, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { compilerRelease } from '../version.js';
import { type Builder, EXECUTABLE } from './builder.js';
import { readRecipe } from './calls.js';
import { plainRecipe } from './plain.js';
import { CALL_LOG, STAND_INS, standIns } from './stand-ins.js';

type Make = NonNullable<Program['make']>;

const MAKE_LIMITS = { ...COMPILER_LIMITS, time: 120, memory: 768 };
/** The flags come from the Makefile, so a bad one is not the rubric's fault. */
const SET_UP_FAULT = /^.*: No space left on device|^.*exec: g(cc|\+\+): not found/m;
/** Every object that is compiled with the sanitizer calls this. */
const INSTRUMENTS: Partial<Record<Variant, string>> = { sanitized: '__asan_init', threads: '__tsan_init' };

export function makeBuilder(project: Project, make: Make): Builder {
  const { flags, libs, provided } = project.program;
  const isCourses = [...provided.keys()].some(isMakefile);
  const made = onceEach((variant: Variant) => runMake(project, make, variant));
  return {
    buildFile: isCourses ? 'course' : 'student',
    generated: async () => (await made('plain')).files,
    async recipe() {
      const { recipe } = await made('plain');
      const sources = await project.sources();
      const units = recipe.units.filter(({ path }) => sources.has(path));
      if (units.length === 0) return plainRecipe(project);
      // The Makefile decides about warnings.
      const added = flags.filter((flag) => !/^-(W(?!l,)|pedantic)/.test(flag));
      // A wrapper of the student's choosing could stand in for a framework's assertions.
      const trusted = recipe.linkFlags.filter((flag) => isCourses || !flag.startsWith('-Wl,'));
      return {
        units: units.map((unit) => ({ ...unit, flags: [...added, ...unit.flags] })),
        linkFlags: [...added, ...trusted, ...libs.map((library) => `-l${library}`)],
      };
    },
    async build(variant) {
      const { output, diagnostics, files } = await made(variant);
      const isTaken = [...files.keys(), ...project.files.keys()].some((path) => path.split('/')[0] === EXECUTABLE);
      return { output, diagnostics, products: output && !isTaken ? new Map(files).set(EXECUTABLE, output) : files };
    },
  };
}

async function runMake({ sandbox, files }: Project, { target, program }: Make, variant: Variant) {
  const makefile = [...files.keys()].find((path) => isMakefile(path) && !path.includes('/'));
  // Going on after an error shows us how the other files are compiled.
  const options = ['--always-make', '--keep-going', ...(makefile ? ['-f', makefile] : [])];
  const run = await sandbox.run({
    command: ['make', ...options, '--', target ?? []].flat(),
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

/** Code built without the sanitizer would show no fault, and so earn full marks. */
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
