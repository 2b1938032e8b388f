import { type Assignment, type Checker, isTraced, itemsOf, programsOf } from '../assignment/assignment.js';
import { CourseFiles } from '../assignment/course-files.js';
import { buildText, filesOf, isBuildInput } from '../core/build-files.js';
import type { Files } from '../core/files.js';
import { wayOf } from '../toolchain/builders/index.js';
import { asksFor32Bits, frameworksOf, languagesOf } from '../toolchain/prepare.js';

/** What `setup.sh` installs. */
export function systemPackages(assignment: Assignment): string[] {
  const items = itemsOf(assignment);
  const programs = programsOf(assignment);
  const solution = solutionFiles(assignment);
  const is32Bits = programs.some(asksFor32Bits) || /-m32\b/.test(otherBuildText(assignment, solution));
  const checksOpenMp =
    items.some(
      ({ needs }) => needs.instruments?.includes('ThreadSanitizer') || needs.packages?.includes('clang-tidy'),
    ) && /openmp/i.test([...programs.flatMap(({ flags }) => flags), otherBuildText(assignment, solution)].join(' '));
  const packages = [
    ...languagesOf(assignment).flatMap((language) => [...language.packages, ...(is32Bits ? [language.multilib] : [])]),
    ...programs.flatMap((program) => {
      // Where students write the build file, the solution's shows what theirs will need.
      const files = new Map([...solution, ...program.provided]);
      return wayOf(program).packages(program.tool ? buildText(filesOf(program.tool), files) : '');
    }),
    ...frameworksOf(assignment).flatMap(({ framework, course }) => framework.packages(course)),
    ...items.flatMap(({ needs }) => needs.packages ?? []),
    ...(items.some(({ needs }) => needs.scripts?.some(isPython)) ? ['python3'] : []),
    ...(items.some(isTraced) ? ['gdb'] : []),
    ...(checksOpenMp ? ['libomp-dev'] : []),
    ...assignment.packages,
  ];
  return [...new Set(packages)];
}

const solutionFiles = ({ folder, solutionPath }: Assignment): Files<Buffer> =>
  new CourseFiles(folder, {}).sideBySide(solutionPath ? [solutionPath] : [], ['solution']);

/** A script may build too: by itself, or with a Makefile among its support. */
function otherBuildText(assignment: Assignment, solution: Files<Buffer>): string {
  const course = [...assignment.sources].flatMap(([path, { contents }]) =>
    [...contents].map(([inner, content]) => [inner ? `${path}/${inner}` : path, content] as const),
  );
  const scripts = itemsOf(assignment).flatMap(({ needs }) => needs.scripts ?? []);
  return [
    buildText({ isInput: isBuildInput }, new Map([...solution, ...course])),
    ...scripts.map((script) => `${script?.name} ${script?.content}`),
  ].join('\n');
}

const isPython = (script?: Checker) =>
  script && (/\.py\b|\bpython3?\b/.test(script.name) || /^#!.*python/.test(script.content.toString('utf8', 0, 100)));
