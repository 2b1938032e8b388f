import { posix } from 'node:path';
import * as z from 'zod';
import { exportedFunctions } from '../../core/c-text.js';
import { type Files, isCFile, isCSource } from '../../core/files.js';
import { isStudentTest } from '../assignment.js';
import { filledList, innerPath, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { type Place, RubricProblem } from '../problems.js';
import { AGAINST_SOLUTION } from '../traits.js';
import { loadSuiteSettings, suiteBase } from './unit.js';

export const traits = AGAINST_SOLUTION;

export const schema = z.strictObject({
  ...suiteBase,
  kind: z.literal('mutants'),
  tests: innerPath.refine(isCSource, 'must name the source file of tests that students hand in'),
  against: filledList(path),
});
type Spec = z.output<typeof schema>;

/** The solution, with a fault in it. */
export interface Mutant {
  name: string;
  files: Files<Buffer>;
}

export const studentTests = (spec: Spec): string[] => [spec.tests];

export function load(spec: Spec, context: ItemContext) {
  const { place, files, program } = context;
  const all = [...files.solutionOf(program, spec.kind, place)];
  const solution = new Map(all.filter(([name]) => !isStudentTest(program, name)));
  const mutants = spec.against.map((written, index): Mutant => {
    const at = [...place, 'against', index];
    const faulty = [...files.sideBySide([written], at)].map(
      ([name, content]) => [replaced(name, content, solution, at), content] as const,
    );
    return { name: posix.parse(written).name, files: new Map([...solution, ...faulty]) };
  });
  const suite = loadSuiteSettings(spec, context);
  // The solution's own tests show the framework that students will use.
  const source = all.find(([name]) => posix.basename(name) === posix.basename(spec.tests))?.[1] ?? Buffer.alloc(0);
  return {
    ...suite,
    tests: spec.tests,
    needs: { packages: ['valgrind'], suites: [{ ...suite, name: spec.tests, source, siblings: new Map() }] },
    solution,
    mutants,
  };
}

/** The solution's file of that name, or else the one that defines the same functions. */
function replaced(name: string, content: Buffer, solution: Files<Buffer>, place: Place): string {
  if (solution.has(name)) return name;
  const alike = [...solution.keys()].filter((path) => isCFile(path) && isCSource(path) === isCSource(name));
  const functions = exportedFunctions(String(content));
  const sharesFunctions = (path: string) =>
    exportedFunctions(String(solution.get(path))).some((each) => functions.includes(each));
  const choices = [
    alike.filter((path) => posix.basename(path) === posix.basename(name)),
    alike,
    alike.filter(sharesFunctions),
  ];
  const [only] = choices.find((paths) => paths.length === 1) ?? [];
  if (only) return only;
  throw new RubricProblem(
    place,
    `it is not clear which file of the solution "${name}" replaces. Put it in a folder of its own, under that file's name.`,
  );
}
