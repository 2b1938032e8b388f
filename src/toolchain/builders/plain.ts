/** Compiles every source with the rubric's flags, and links them all. */
import { isStudentTest } from '../../assignment/assignment.js';
import { isCppFile, isCSource } from '../../core/files.js';
import type { Diagnostic } from '../diagnostics.js';
import { isFrameworkTest } from '../frameworks/index.js';
import { includersOf } from '../includes.js';
import { LANGUAGES, languageOf, linkerOf } from '../languages/index.js';
import type { Project } from '../project.js';
import { type Compiled, librariesAmong, link, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import { type Builder, EXECUTABLE, type Recipe, type Way } from './builder.js';

export const plainBuilder = (project: Project): Builder => ({
  command: [LANGUAGES[project.program.language].driver, ...project.program.flags].join(' '),
  buildFile: 'none',
  programNames: [EXECUTABLE],
  recipe: async () => plainRecipe(project),
  generated: async () => new Map(),
  async build(variant) {
    const { output, diagnostics } = await compileAndLink(project, variant);
    return { output, diagnostics, products: new Map(output && [[EXECUTABLE, output]]) };
  },
});

export const plain: Way = { builderFor: plainBuilder, packages: () => [], mayCompileCpp: () => false };

export function plainRecipe({ program, own, files }: Project): Recipe {
  const { flags, libs, language } = program;
  const isTest = (path: string) => own.has(path) && (isStudentTest(program, path) || isFrameworkTest(path, files));
  // A header that includes a .cpp file is the usual way to split a template.
  const isTemplatePart = (path: string) => isCppFile(path) && !includersOf(path, files).every(isCSource);
  const isInLanguage = (path: string) => !isCppFile(path) || language === 'c++';
  const units = [...files.keys()]
    .filter((path) => isCSource(path) && isInLanguage(path) && !isTest(path) && !isTemplatePart(path))
    .map((path) => ({ path, flags, language: languageOf(path) }));
  return { units, linkFlags: [...flags, ...libs.map((library) => `-l${library}`)] };
}

async function compileAndLink(project: Project, variant: Variant): Promise<Compiled> {
  const compiled = await project.objects(variant);
  const diagnostics = compiled.flatMap((file) => file.diagnostics);
  const objects = compiled.flatMap((file) => file.output ?? []);
  if (compiled.length === 0) return compileHeaders(project);
  if (objects.length < compiled.length) return { diagnostics };
  const flags = [...(await project.recipe()).linkFlags, ...VARIANT_FLAGS[variant]];
  const linker = linkerOf(compiled.map(({ language }) => language));
  const linked = await link(project.sandbox, objects, flags, linker, librariesAmong(project.files));
  return { output: linked.output, diagnostics: [...diagnostics, ...linked.diagnostics] };
}

/** A C++ library may be all headers. It compiles, but makes no program. */
async function compileHeaders(project: Project): Promise<Compiled> {
  const units = await project.headerUnits();
  const extension = project.program.language === 'c' ? '.c' : '.cpp';
  if (units.length === 0)
    return { diagnostics: [{ severity: 'error', message: '', cause: { kind: 'no-source', file: extension } }] };
  const compiled = await Promise.all(units.map((unit) => project.compile(unit, [])));
  const noMain: Diagnostic = { severity: 'error', message: "undefined reference to 'main'", undefinedName: 'main' };
  return { diagnostics: [...compiled.flatMap(({ diagnostics }) => diagnostics), noMain] };
}
