/** Runs a build tool among our stand-ins, and learns the recipe from the compiler calls that it makes. */
import { type BuildTool, filesOf } from '../../core/build-files.js';
import { GraderFault } from '../../core/errors.js';
import { type Files, isFree } from '../../core/files.js';
import { once, onceEach } from '../../core/once.js';
import { exitedWith, type Run } from '../../sandbox/run.js';
import type { Diagnostic } from '../diagnostics.js';
import type { Project } from '../project.js';
import { COMPILER_LIMITS, type Compiled, readBuild, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { compilerRelease } from '../version.js';
import { type Aliases, aliasesFor, aliasFiles } from './aliases.js';
import { type Builder, EXECUTABLE, type Transcript } from './builder.js';
import { commandsIn, readRecipe } from './calls.js';
import { plainRecipe } from './plain.js';
import { CALL_LOG, REPLACED_LOG, STAND_INS, standIns } from './stand-ins.js';

/** What differs from tool to tool. `isCourses` tells whether the course wrote the build file. `kept` must not be made anew. */
export interface Driver {
  start(
    tool: BuildTool,
    files: Files<Buffer>,
    isCourses: boolean,
    kept: readonly string[],
  ): { command: string[]; files: Files<Buffer> };
  read(tool: BuildTool, run: Run, isCourses: boolean): Reading;
  buildsLibrariesFirst?: boolean;
  /** Whether a file that the tool wrote is of use to it alone. */
  isInternal?(path: string): boolean;
}

interface Reading {
  /** With the tool's errors in a compiler's form. */
  run: Run;
  /** Where the program is, if it was made. */
  program: string;
  /** Where the build fails: what the course must mend, or else a cause that the tool's errors hide. */
  setUpFault?: string;
  cause?: Diagnostic['cause'];
  failedTargets?: string[];
}

const LIMITS = { ...COMPILER_LIMITS, time: 120, memory: 768 };
/** The flags come from the build file, so a bad one is not the rubric's fault. */
const SET_UP_FAULT = /^.*: No space left on device|^.*(?:exec: g(?:cc|\+\+)|^cmake: \d+: c?make): not found/m;
/** Every object that is compiled with the sanitizer calls this. */
const INSTRUMENTS: Partial<Record<Variant, string>> = { sanitized: '__asan_init', threads: '__tsan_init' };
/** CMake tells of one missing file at a time. */
const MOST_RETRIES = 4;

export function toolBuilder(project: Project, driver: Driver): Builder {
  const { sandbox, program } = project;
  const { flags, libs } = program;
  const tool = program.tool as BuildTool;
  const isCourses = [...program.provided.keys()].some(filesOf(tool).isMain);

  async function attempt(aliases: Aliases, kept: readonly string[], variant: Variant) {
    const laid = new Map([...project.files, ...aliasFiles(project.files, aliases)]);
    const { command, files } = driver.start(tool, laid, isCourses, kept);
    const added = standIns(files, tool, await compilerRelease(sandbox), VARIANT_FLAGS[variant]);
    const run = await sandbox.run({
      command,
      files: new Map([...files, ...added]),
      prependToPath: STAND_INS,
      limits: LIMITS,
      collect: [tool.program, CALL_LOG],
      collectNew: true,
      tool: true,
    });
    return { ...driver.read(tool, run, isCourses), aliases, kept };
  }

  /** Everything is made anew, so that no uploaded program stands in for its source. A plain run would leave these alone. */
  function isGivenText(path: string): boolean {
    const content = project.files.get(path);
    return content !== undefined && path !== tool.program && !content.includes(0);
  }

  /** The tool says which files it misses, and gets those that we hold under another name. */
  const asWritten = once(async () => {
    let last = await attempt(new Map(), [], 'plain');
    for (let retry = 0; retry < MOST_RETRIES && last.run.ending.kind === 'exit' && !isBuilt(last); retry += 1) {
      const aliases = aliasesFor(project, String(last.run.stderr), last.aliases);
      const kept = [...new Set([...last.kept, ...(last.failedTargets ?? []).filter(isGivenText)])];
      if (aliases.size === last.aliases.size && kept.length === last.kept.length) break;
      const next = await attempt(aliases, kept, 'plain');
      // A build that takes every source in sight would now compile some of them twice.
      if (isDoubled(next) && !isDoubled(last)) break;
      last = next;
    }
    return last;
  });

  const made = onceEach(async (variant: Variant) => {
    const plain = await asWritten();
    const reading = variant === 'plain' ? plain : await attempt(plain.aliases, plain.kept, variant);
    const all = new Map([...reading.run.files].filter(([path]) => !path.startsWith(`${STAND_INS}/`)));
    const compiled = compiledIn(reading);
    const instrument = INSTRUMENTS[variant];
    if (compiled.output && instrument) proveInstrument(tool, all, reading.program, instrument);
    return { ...compiled, all, files: new Map([...all].filter(([path]) => !driver.isInternal?.(path))) };
  });

  const programNames = [EXECUTABLE, tool.program];
  return {
    command: tool.name,
    buildFile: isCourses ? 'course' : 'student',
    programNames,
    generated: async () => (await made('plain')).files,
    async recipe() {
      const [{ run, aliases }, { all }, sources] = [await asWritten(), await made('plain'), await project.sources()];
      const recipe = readRecipe(run.files.get(CALL_LOG), project.files, all, aliases);
      const units = recipe.units.filter(({ path }) => sources.has(path));
      if (units.length === 0) return plainRecipe(project);
      // Tests take the first unit's flags, and a library's lack the headers and definitions of those that use it.
      const last = driver.buildsLibrariesFirst ? units.findLastIndex(({ path }) => project.own.has(path)) : -1;
      if (last > 0) units.unshift(...units.splice(last, 1));
      // The build file decides about warnings.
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
      const products = new Map([...aliasFiles(project.files, (await asWritten()).aliases), ...files]);
      const paths = [...products.keys(), ...project.files.keys()];
      for (const name of programNames) if (output && isFree(name, paths)) products.set(name, output);
      return { output, diagnostics, products };
    },
    async transcript() {
      const last = await asWritten();
      const aliases = [...last.aliases].map(([alias, path]) => `${alias} (for ${path})`);
      return { folder: [...project.files.keys(), ...aliases], ...transcriptOf(last) };
    },
  };
}

const isBuilt = ({ run, program }: Reading) => exitedWith(run, 0) && run.files.has(program);
const isDoubled = ({ run }: Reading) => run.stderr.includes('multiple definition');

function compiledIn(reading: Reading): Compiled {
  const { run, program, setUpFault, cause } = reading;
  if (!isBuilt(reading) && setUpFault) throw new GraderFault(`The build is set up wrongly: ${setUpFault}`);
  if (!isBuilt(reading) && cause) return { diagnostics: [{ severity: 'error', message: '', cause }] };
  return readBuild(run, program, SET_UP_FAULT);
}

function transcriptOf(reading: Reading): Omit<Transcript, 'folder'> {
  const { stdout, stderr, files } = reading.run;
  const replaced = [...new Set(String(files.get(REPLACED_LOG) ?? '').match(/\S+/g))];
  const isFlag = (word: string) => word.startsWith('-');
  return {
    commands: commandsIn(files.get(CALL_LOG), String(stdout)),
    errors: isBuilt(reading) ? undefined : String(stderr),
    replaced: { compilers: replaced.filter((word) => !isFlag(word)), flags: replaced.filter(isFlag) },
  };
}

/** Code built without the sanitizer would show no fault, and so earn full marks. */
function proveInstrument(tool: BuildTool, made: Files<Buffer>, program: string, instrument: string): void {
  const isBinary = (content: Buffer) => /^(.ELF|!<arch>)/.test(content.toString('latin1', 0, 7));
  const compiled = [...made].filter(
    ([path, content]) => isBinary(content) && (path === program || content.includes('GCC: (')),
  );
  const bare = compiled.length === 0 ? program : compiled.find(([, content]) => !content.includes(instrument))?.[0];
  if (bare) {
    throw new GraderFault(
      `${tool.name} built ${bare} without the sanitizer, so it could not be checked. The build must call its compiler through the PATH that it is given.`,
    );
  }
}
