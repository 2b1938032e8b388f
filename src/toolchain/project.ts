import type { Program } from '../assignment/assignment.js';
import { isStudentTest } from '../assignment/program.js';
import { type Files, isCppFile, isCSource } from '../core/files.js';
import { once, onceEach } from '../core/once.js';
import type { Sandbox } from '../sandbox/run.js';
import { withCauses } from './causes.js';
import { type Diagnostic, distinct, isError, placeAmong } from './diagnostics.js';
import { isFrameworkTest } from './frameworks/index.js';
import { fixIncludes, includersOf } from './includes.js';
import { LANGUAGES, languageOf, linkerOf } from './languages/index.js';
import { hasOwnMakefile, layOutProvided } from './make/layout.js';
import { type Made, runMake } from './make/run.js';
import type { Recipe, Unit } from './recipe.js';
import { type Compiled, compileUnit, librariesAmong, link, VARIANT_FLAGS, type Variant } from './toolchain.js';

export const EXECUTABLE = 'program';

export interface CompiledFile extends Compiled, Unit {}

/** One student's files for one program. Each variant is built once, when it is needed, with no test in reach. */
export class Project {
  /** The student's files and the course's, as the compiler gets them. */
  readonly files: Files<Buffer>;
  private readonly compiled = new Map<string, Promise<CompiledFile>>();

  constructor(
    readonly sandbox: Sandbox,
    readonly program: Program,
    /** As the student wrote them. */
    readonly own: Files<Buffer>,
  ) {
    const provided = layOutProvided(program, own);
    this.files = fixIncludes(new Map([...own, ...provided]), [...provided.keys()]);
  }

  /** Under a Makefile it takes a run of make to know. */
  readonly recipe = once(async (): Promise<Recipe> => {
    const { flags, libs, make } = this.program;
    const libraries = libs.map((library) => `-l${library}`);
    const made = make ? (await this.made('plain')).recipe : undefined;
    const sources = await this.sources();
    const units = made?.units.filter(({ path }) => sources.has(path)) ?? [];
    if (made && units.length > 0) {
      // The Makefile decides about warnings.
      const added = flags.filter((flag) => !/^-(W(?!l,)|pedantic)/.test(flag));
      // A wrapper of the student's choosing could stand in for a framework's assertions.
      const isTrusted = (flag: string) => !flag.startsWith('-Wl,') || !hasOwnMakefile(this.program);
      return {
        units: units.map((unit) => ({ ...unit, flags: [...added, ...unit.flags] })),
        linkFlags: [...added, ...made.linkFlags.filter(isTrusted), ...libraries],
      };
    }
    return {
      units: this.candidateSources().map((path) => ({ path, flags, language: languageOf(path) })),
      linkFlags: [...flags, ...libraries],
    };
  });

  /** The student's sources that make leaves alone. Unit tests may still need them. */
  readonly spareUnits = once(async (): Promise<Unit[]> => {
    const { units } = await this.recipe();
    return this.candidateSources()
      .filter((path) => this.own.has(path) && !units.some((unit) => unit.path === path))
      .map((path) => ({ path, flags: units[0]?.flags ?? [], language: languageOf(path) }));
  });

  /** `files`, and the sources and headers that make writes. */
  readonly sources = once(async (): Promise<Files<Buffer>> => {
    return this.program.make ? new Map([...(await this.made('plain')).files, ...this.files]) : this.files;
  });

  async compile(unit: Unit, extraFlags: readonly string[], files?: Files): Promise<Compiled> {
    return compileUnit(this.sandbox, unit, extraFlags, files ?? (await this.sources()));
  }

  /** One of the recipe's or the spare units, compiled once. */
  object(unit: Unit, variant: Variant): Promise<CompiledFile> {
    const key = `${variant} ${unit.path}`;
    const compiled =
      this.compiled.get(key) ??
      this.compile(unit, VARIANT_FLAGS[variant]).then(({ output, diagnostics }) => ({ ...unit, output, diagnostics }));
    this.compiled.set(key, compiled);
    return compiled;
  }

  async objects(variant: Variant): Promise<CompiledFile[]> {
    return Promise.all((await this.recipe()).units.map((unit) => this.object(unit, variant)));
  }

  /** Rejects with a GraderFault where make left out the variant's sanitizer. */
  readonly executable = onceEach(async (variant: Variant): Promise<Compiled> => {
    const { output, diagnostics } = await (this.program.make ? this.made(variant) : this.compileAndLink(variant));
    const isStudents = ({ at }: Diagnostic) => !at || this.own.has(at.file) || !this.files.has(at.file);
    const shown = this.inOwnTerms(diagnostics).filter((found) => isError(found) || isStudents(found));
    return { output, diagnostics: shown };
  });

  /** All that the build makes. The program is there under its own name, and as `program`. */
  readonly built = onceEach(async (variant: Variant): Promise<Files<Buffer>> => {
    const { output } = await this.executable(variant);
    const files = new Map(this.program.make ? (await this.made(variant)).files : []);
    const isTaken = [...files.keys(), ...this.files.keys()].some((path) => path.split('/')[0] === EXECUTABLE);
    return output && !(isTaken && this.program.make) ? files.set(EXECUTABLE, output) : files;
  });

  /** Each once, at the student's own line where there is one, and with its cause where we know it. */
  inOwnTerms(diagnostics: readonly Diagnostic[]): Diagnostic[] {
    return withCauses(distinct(diagnostics.map((found) => placeAmong(found, this.files))), this.own);
  }

  private readonly made = onceEach((variant: Variant): Promise<Made> => {
    return runMake(this.sandbox, this.program.make as NonNullable<Program['make']>, this.files, variant);
  });

  /** The files to compile where no Makefile chooses them. */
  private candidateSources(): string[] {
    const isTest = (path: string) =>
      this.own.has(path) && (isStudentTest(this.program, path) || isFrameworkTest(path, this.files));
    // A header that includes a .cpp file is the usual way to split a template.
    const isTemplatePart = (path: string) => isCppFile(path) && !includersOf(path, this.files).every(isCSource);
    const isInLanguage = (path: string) => !isCppFile(path) || this.program.language === 'c++';
    return [...this.files.keys()].filter(
      (path) => isCSource(path) && isInLanguage(path) && !isTest(path) && !isTemplatePart(path),
    );
  }

  private async compileAndLink(variant: Variant): Promise<Compiled> {
    const compiled = await this.objects(variant);
    const diagnostics = compiled.flatMap((file) => file.diagnostics);
    const objects = compiled.flatMap((file) => file.output ?? []);
    if (compiled.length === 0) return this.compileHeaders();
    if (objects.length < compiled.length) return { diagnostics };
    const flags = [...(await this.recipe()).linkFlags, ...VARIANT_FLAGS[variant]];
    const linked = await link(
      this.sandbox,
      objects,
      flags,
      linkerOf(compiled.map(({ language }) => language)),
      librariesAmong(this.files),
    );
    return { output: linked.output, diagnostics: [...diagnostics, ...linked.diagnostics] };
  }

  /** A C++ library may be all headers. It compiles, but makes no program. */
  private async compileHeaders(): Promise<Compiled> {
    const units = await this.headerUnits();
    const extension = this.program.language === 'c' ? '.c' : '.cpp';
    if (units.length === 0)
      return { diagnostics: [{ severity: 'error', message: `there is no ${extension} file to compile` }] };
    const compiled = await Promise.all(units.map((unit) => this.compile(unit, [])));
    const noMain: Diagnostic = { severity: 'error', message: "undefined reference to 'main'", undefinedName: 'main' };
    return { diagnostics: [...compiled.flatMap(({ diagnostics }) => diagnostics), noMain] };
  }

  /** The student's C++ headers that none of the project's files includes. */
  async headerUnits(): Promise<Unit[]> {
    if (this.program.language !== 'c++') return [];
    const flags = (await this.recipe()).units[0]?.flags ?? this.program.flags;
    const isUsed = (path: string) => includersOf(path, this.files).some((other) => !isFrameworkTest(other, this.files));
    return [...this.own.keys()]
      .filter((path) => /\.(h|hh|hpp|hxx)$/.test(path) && !/(^|\/)catch\w*\.hpp$/.test(path) && !isUsed(path))
      .map((path) => ({ path, flags, language: LANGUAGES['c++'] }));
  }
}
