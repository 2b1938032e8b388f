/** Links a suite with the student's code. What stands in the way is set aside, round by round, until the rest can run. */
import { type Files, isCSource } from '../../core/files.js';
import { onceEach } from '../../core/once.js';
import { demangle } from '../demangle.js';
import { type Diagnostic, distinct, isError } from '../diagnostics.js';
import type { TestFunction } from '../frameworks/framework.js';
import { withIncluded } from '../includes.js';
import { LANGUAGES, languageOf, linkerOf } from '../languages/index.js';
import type { CompiledFile, Project } from '../project.js';
import { type Compiled, compileUnit, librariesAmong, link, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { adapted, HARNESS } from './harness.js';
import type { Plan } from './plan.js';
import { Quarantine } from './quarantine.js';
import { compileRunner, isAbiFlag } from './runner.js';
import { linkable, testedObjects } from './student-objects.js';
import { compileTests, supportSources, unitForTests } from './test-objects.js';

export interface SuiteBuild extends Compiled {
  /** Why each stubbed function could not be built. */
  reasons: readonly Diagnostic[];
  /** Whether something was left out altogether, and not just stubbed. */
  hasDropped?: boolean;
}

/** Each round sets aside all that the last one found, so few are needed. */
const MOST_ROUNDS = 10;
const SYMBOL = /^[A-Za-z_]\w*$/;

/** By their stubs. All the variants of a suite share them. */
const harnesses = onceEach((_: Files<Buffer>) => new Map<string, Promise<Compiled>>());

export class SuiteBuilder {
  private readonly reasons: Diagnostic[] = [];
  private readonly quarantines: Quarantine[];
  /** Sources that the tests include, and that must not be linked a second time. */
  private readonly included: string[];
  private students: CompiledFile[] = [];
  private hasSpare = false;
  private stubs = '';
  /** Names that the course's side defines, so that the student's must give way. */
  private readonly clashes = new Set<string>();
  private takesFirstDefinition = false;

  constructor(
    private readonly project: Project,
    private readonly plan: Plan,
    private readonly files: Files<Buffer>,
    private readonly functions: readonly TestFunction[],
    private readonly variant: Variant,
  ) {
    this.quarantines = plan.paths.map((path) => new Quarantine(path, files.get(path) as Buffer, this.reasons));
    this.included = withIncluded(plan.paths, files).filter(isCSource);
  }

  async build(): Promise<SuiteBuild> {
    const [tested] = await Promise.all([testedObjects(this.project, this.plan), this.compileCourse()]);
    this.addStudents(tested);
    let errors: Diagnostic[] = [];
    for (let round = 0; round < MOST_ROUNDS; round += 1) {
      const course = await this.compileCourse();
      errors = course.flatMap(({ diagnostics }) => diagnostics).filter(isError);
      if (errors.length > 0) {
        if (this.isolate(errors)) continue;
        break;
      }
      const { output, diagnostics } = await this.link(course.flatMap((each) => each.output ?? []));
      const hasDropped = this.quarantines.some((each) => each.hasDropped);
      if (output) return { output, diagnostics: [], reasons: this.reasons, hasDropped };
      const raw = distinct(diagnostics.filter(isError));
      errors = await demangle(this.project.sandbox, raw);
      if (!(await this.supplyMissing(raw, errors)) && !this.settleClashes(errors, course.length)) break;
    }
    return { diagnostics: errors, reasons: [] };
  }

  private addStudents(objects: readonly CompiledFile[]): void {
    const { reserved } = this.plan.framework;
    this.students = [...this.students, ...objects.filter(({ path }) => !this.included.includes(path))];
    for (const { output } of objects) {
      for (const name of (reserved && output?.toString('latin1').match(reserved)) ?? []) this.clashes.add(name);
    }
  }

  private async compileCourse(): Promise<Compiled[]> {
    const { project, plan, files, variant } = this;
    const { flags } = await unitForTests(project, plan.suite.name);
    const tests = this.quarantines.map((each) => [each.path, adapted(each.source(), plan, this.functions)] as const);
    const parts = await Promise.all([
      ...supportSources(plan, this.included).map(this.compileSupport),
      ...tests.map(([path, source]) => compileTests(project, plan, path, new Map([...files, [path, source]]), variant)),
      // The runner's weak main must come before the harness's.
      compileRunner(project.sandbox, plan, flags),
      this.compileHarness(this.stubs),
    ]);
    return parts.flat();
  }

  private readonly compileSupport = onceEach((path: string) => {
    const source = adapted(this.files.get(path) as Buffer, this.plan, []);
    return compileTests(this.project, this.plan, path, new Map([...this.files, [path, source]]), this.variant);
  });

  private async compileHarness(stubs: string): Promise<Compiled> {
    const { flags } = await unitForTests(this.project, this.plan.suite.name);
    const files = new Map([...this.files].filter(([path]) => path.startsWith(HARNESS.folder)));
    files.set(HARNESS.source, Buffer.from(`${files.get(HARNESS.source)}${stubs}`));
    const unit = { path: HARNESS.source, flags: flags.filter(isAbiFlag), language: LANGUAGES.c };
    const compiled = harnesses(this.files).get(stubs) ?? compileUnit(this.project.sandbox, unit, ['-w'], files);
    harnesses(this.files).set(stubs, compiled);
    return compiled;
  }

  private async link(course: readonly Buffer[]): Promise<Compiled> {
    const { project, plan, variant } = this;
    const flags = [
      ...(await project.recipe()).linkFlags,
      ...VARIANT_FLAGS[variant],
      ...(plan.framework.libraries?.(plan.course) ?? []),
      ...['main', ...(plan.framework.wraps ?? [])].map((name) => `-Wl,--wrap=${name}`),
      '-Wl,--no-demangle',
      ...(this.takesFirstDefinition ? ['-Wl,--allow-multiple-definition'] : []),
    ];
    const linker = linkerOf([
      (await unitForTests(project, plan.suite.name)).language,
      ...[...plan.suite.support.keys()].map(languageOf),
      ...this.students.map(({ language }) => language),
    ]);
    const objects = await linkable(project, this.students, variant, [...this.clashes]);
    return link(project.sandbox, [...course, ...objects], flags, linker, librariesAmong(project.files));
  }

  private isolate(errors: readonly Diagnostic[]): boolean {
    return this.quarantines.filter((each) => each.isolate(errors)).length > 0;
  }

  /** `raw` and `readable` are the same errors, with the linker's names and with the student's. */
  private async supplyMissing(raw: readonly Diagnostic[], readable: readonly Diagnostic[]): Promise<boolean> {
    const missing = raw.flatMap(({ undefinedName: symbol = '' }, index) =>
      SYMBOL.test(symbol) ? { symbol, error: readable[index] as Diagnostic } : [],
    );
    if (missing.length === 0) return false;
    const spare = this.hasSpare ? [] : await this.project.spareUnits();
    this.hasSpare = true;
    if (spare.length > 0) {
      this.addStudents(await Promise.all(spare.map((unit) => this.project.object(unit, 'plain'))));
      return true;
    }
    // A C++ name may belong to many functions, so there the stub alone decides which tests fail.
    this.isolate(missing.flatMap(({ symbol, error }) => (symbol === error.undefinedName ? error : [])));
    // The student's own code may call what is missing, too.
    for (const { symbol, error } of missing) this.stubs += stubFor(symbol, this.reasons.push(error) - 1);
    return true;
  }

  /** The first `courseObjects` objects of the link were the course's. */
  private settleClashes(errors: readonly Diagnostic[], courseObjects: number): boolean {
    const twice = errors.filter(({ duplicateName }) => duplicateName);
    const withCourse = twice
      .filter(({ firstDefinedIn = 0 }) => firstDefinedIn < courseObjects)
      .flatMap(({ duplicateName = '' }) => /(\w+)(?:\(|$)/.exec(duplicateName)?.[1] ?? []);
    const known = this.clashes.size;
    for (const name of withCourse) this.clashes.add(name);
    if (withCourse.length > 0) return this.clashes.size > known;
    // A Makefile may build several programs, each with its own function of one name.
    if (twice.length === 0 || this.project.builder.buildFile === 'none' || this.takesFirstDefinition) return false;
    this.takesFirstDefinition = true;
    return true;
  }
}

/** Named by a label, so that it cannot contradict a declaration in the harness's headers. */
function stubFor(symbol: string, reason: number): string {
  const stub = `rubricate_stub_${reason}`;
  return `void ${stub}(void) __asm__("${symbol}");\nvoid ${stub}(void) { rubricate_unbuildable(${reason}); }\n`;
}
