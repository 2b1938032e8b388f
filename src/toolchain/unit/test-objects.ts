/** The course's side of a program of tests. */
import { posix } from 'node:path';
import { holdsMain } from '../../core/c-text.js';
import { type Files, isCSource } from '../../core/files.js';
import { hashOf } from '../../core/hash.js';
import { isError } from '../diagnostics.js';
import { withIncluded } from '../includes.js';
import { LANGUAGES, languageOf } from '../languages/index.js';
import { asVariant, servesBoth } from '../objcopy.js';
import { type CourseFile, compileCourseFile } from '../precompiled.js';
import type { Project } from '../project.js';
import { type Unit, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { HARNESS, isGuarded } from './harness.js';
import { compilesFramework, type Plan } from './plan.js';

/** Where the course makes warnings fatal, these still are: they mean that a test and a function disagree. */
const MISMATCHES = ['implicit-function-declaration', 'incompatible-pointer-types', 'int-conversion'];
const MOST_KEPT = 6;

/** As make compiles this file, or else as it compiles the program. */
export async function unitForTests(project: Project, path: string): Promise<Unit> {
  const { units } = await project.recipe();
  const same = units.find((unit) => !project.own.has(unit.path) && posix.basename(unit.path) === posix.basename(path));
  const model = same ?? units.find((unit) => unit.language === languageOf(path)) ?? units[0];
  return { path, flags: model?.flags ?? project.program.flags, language: same?.language ?? languageOf(path) };
}

/** Those of the flags that a student's own Makefile has no say in. */
export async function coursesFlags(project: Project, path: string): Promise<readonly string[]> {
  return project.builder.buildFile === 'student' ? project.program.flags : (await unitForTests(project, path)).flags;
}

function testFlags(unit: Unit, plan: Plan, variant: Variant, trusted: readonly string[]): string[] {
  const { flags: given, language } = unit;
  const { framework } = plan;
  const flags = given.filter((flag) => trusted.includes(flag) || !isGuarded(/^-[DU](\w+)/.exec(flag)?.[1] ?? '', plan));
  const isStrict = flags.includes('-Werror') && language === LANGUAGES.c;
  // A mismatch must fail in every variant alike, so -w goes too.
  const kept = [...flags, ...(servesBoth(unit, variant) ? ['-g'] : VARIANT_FLAGS[variant])].filter(
    (flag) => !/^(-w|-Werror(=.*)?|-pedantic-errors)$/.test(flag),
  );
  return [
    ...['-I', HARNESS.folder, '-include', HARNESS.header],
    ...kept,
    ...(isStrict ? MISMATCHES.map((warning) => `-Werror=${warning}`) : []),
    ...(framework.includeFlags?.(plan.course) ?? []),
    ...(framework.compileFlags ?? []),
    // Puts an error inside a framework's macro on the test's line. Link-time optimisation would hide the suite's main.
    ...['-ftrack-macro-expansion=0', '-fno-lto'],
    // Optimising a framework's templates takes far longer than running them.
    ...(language === LANGUAGES.c ? [] : ['-O0']),
  ];
}

/** A file of tests, or of their support, as it is compiled. */
export async function testFile(
  project: Project,
  plan: Plan,
  path: string,
  all: Files<Buffer>,
  variant: Variant,
): Promise<CourseFile> {
  const unit = await unitForTests(project, path);
  const reached = withIncluded([path], all);
  const isComputed = reached.some(
    (each) => plan.paths.includes(each) && /#[ \t]*include[ \t]+\w/.test(String(all.get(each))),
  );
  const files = new Map([...all].filter(([each]) => isComputed || !isCSource(each) || reached.includes(each)));
  const flags = [
    ...testFlags(unit, plan, variant, await coursesFlags(project, path)),
    ...(plan.paths.includes(path) ? [] : ['-w']),
  ];
  const { followsHarness, header: libraryHeader } = plan.framework;
  const forced = followsHarness ? [] : [HARNESS.header, 'catch2-session.h'];
  return { unit: { ...unit, flags }, files, forced, overriding: [`${HARNESS.folder}/assert.h`], libraryHeader };
}

/** Compiles it, unless the very same was compiled a moment ago. */
export async function compileTests(project: Project, plan: Plan, path: string, all: Files<Buffer>, variant: Variant) {
  const file = await testFile(project, plan, path, all, variant);
  const key = hashOf([path, file.unit.flags, file.files]);
  const compiled = plan.compiled.get(key) ?? compileCourseFile(project.sandbox, file, isError);
  plan.compiled.delete(key);
  plan.compiled.set(key, compiled);
  for (const old of [...plan.compiled.keys()].slice(0, -MOST_KEPT)) plan.compiled.delete(old);
  // A failure of the machine's is not kept for the next student.
  compiled.catch(() => plan.compiled.delete(key));
  return servesBoth(await unitForTests(project, path), variant)
    ? asVariant(project.sandbox, await compiled, variant)
    : compiled;
}

/** The support's sources, but for those that a test includes, and for the framework's own, which its runner holds. */
export function supportSources({ suite, framework, paths }: Plan, included: readonly string[]): string[] {
  const isFrameworks = (content: Buffer) => compilesFramework(content, framework) && !holdsMain(content);
  return [...suite.support].flatMap(([path, content]) =>
    isCSource(path) &&
    ![...paths, ...included].includes(path) &&
    !isFrameworks(content) &&
    !framework.header?.test(path)
      ? path
      : [],
  );
}
