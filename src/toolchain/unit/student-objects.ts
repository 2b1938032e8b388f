/** The student's side of a program of tests. */
import { posix } from 'node:path';
import { isStudentTest } from '../../assignment/assignment.js';
import { isFrameworkTest } from '../frameworks/index.js';
import { objcopy } from '../objcopy.js';
import type { CompiledFile, Project } from '../project.js';
import { type Unit, VARIANT_FLAGS, type Variant } from '../toolchain.js';
import type { Plan } from './plan.js';

/** The program's files, without any tests that its Makefile builds as well. */
export async function testedObjects(
  project: Project,
  { suite, course }: Pick<Plan, 'suite' | 'course'>,
): Promise<CompiledFile[]> {
  const suiteNames = [suite.name, ...suite.siblings.keys(), ...suite.support.keys()].map((path) =>
    posix.basename(path),
  );
  const isTest = ({ path }: Unit) =>
    isFrameworkTest(path, project.files) ||
    isStudentTest(project.program, path) ||
    (project.builder.buildFile !== 'none' && course.files.has(path) && suiteNames.includes(posix.basename(path)));
  const { units } = await project.recipe();
  return Promise.all(units.filter((unit) => !isTest(unit)).map((unit) => project.object(unit, 'plain')));
}

/** Those of the files that compile, with `main`, and each name in `clashes`, set aside. */
export async function linkable(
  project: Project,
  files: readonly CompiledFile[],
  variant: Variant,
  clashes: readonly string[],
): Promise<Buffer[]> {
  const compiled = await Promise.all(
    files.map(async (file, index) => {
      const { output } = file;
      if (!output) return undefined;
      const renames = clashes.filter((name) => output.includes(name)).map((name) => `-D${name}=${name}_of_student`);
      const main = output.includes('main\0') && `main=rubricate_main_${index}`;
      // objcopy cannot reach into code that is kept for link-time optimisation.
      if (renames.length > 0 || (main && output.includes('.gnu.lto_'))) {
        const flags = [...VARIANT_FLAGS[variant], '-w', ...renames, ...(main ? [`-D${main}`] : [])];
        return (await project.compile(file, flags)).output;
      }
      const object = (await project.object(file, variant)).output;
      return object && main ? objcopy(project.sandbox, object, ['--redefine-sym', main]) : object;
    }),
  );
  return compiled.filter((object) => object !== undefined);
}
