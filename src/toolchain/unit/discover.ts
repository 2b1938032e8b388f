import type { Suite } from '../../assignment/assignment.js';
import { blankCommentsAndLiterals, dropDirectives } from '../../core/c-text.js';
import { GraderFault } from '../../core/errors.js';
import { isCFile } from '../../core/files.js';
import { describeAll } from '../diagnostics.js';
import { findIncluded, fixIncludes } from '../includes.js';
import type { Project } from '../project.js';
import { asArgument, gcc } from '../toolchain.js';

export interface Discovered {
  /** `unity-main` has its own RUN_TEST lines; `unity` uses Unity and leaves the runner to us. */
  style: 'unity-main' | 'unity' | 'plain';
  names: string[];
}

const namesIn = (code: string, pattern: RegExp) => [
  ...new Set([...code.matchAll(pattern)].map((match) => match[1] ?? '')),
];

/** Asks the preprocessor, for `#if 0` and macros, but without the student's files: everyone gets the same cases. */
export async function discoverCases(project: Project, suite: Suite): Promise<Discovered> {
  const course = new Map([...project.program.provided, ...suite.support, [suite.name, Buffer.from(suite.source)]]);
  const coursePaths = [...course.keys()];
  const includesStudents = (directive: string) => {
    const [, opening, name = ''] = /^include\s*(["<])([^">]+)/.exec(directive) ?? [];
    return opening !== undefined && !findIncluded(name, coursePaths) && (opening === '"' || project.own.has(name));
  };
  const files = new Map(
    [...fixIncludes(course, coursePaths)]
      .filter(([path]) => isCFile(path))
      .map(([path, content]) => [path, dropDirectives(content.toString(), includesStudents)]),
  );
  const args = [
    ...project.program.flags,
    '-w',
    '-E',
    '-P',
    '-DRUN_TEST(test,...)=rubricate_case(test)',
    asArgument(suite.name),
  ];
  const { output, diagnostics } = await gcc(project.sandbox, args, files);
  if (!output) throw new GraderFault(`${suite.name} cannot be read as C: ${describeAll(diagnostics)}`);

  const code = blankCommentsAndLiterals(output.toString());
  const usesUnity = /\bUnityBegin\b/.test(code);
  if (!usesUnity && /\bUNITY_BEGIN\b|\bTEST_ASSERT/.test(code) && /unity\.h/.test(suite.source)) {
    throw new GraderFault(
      `${suite.name} uses Unity. List unity.c, unity.h and unity_internals.h under the item's "support".`,
    );
  }
  const run = usesUnity ? namesIn(code, /\brubricate_case\s*\(\s*(\w+)/g) : [];
  const defined = namesIn(code, /\b(test_\w+)\s*\(\s*(?:void\s*)?\)\s*\{/g);
  // A test that starts with TEST_IGNORE is one that the course has switched off.
  const ignored = namesIn(code, /\b(\w+)\s*\(\s*(?:void\s*)?\)\s*\{[\s{]*UnityIgnore\b/g);
  const names = (run.length > 0 ? run : defined).filter((name) => !ignored.includes(name));
  if (names.length === 0) throw new GraderFault(`${suite.name} holds no test that runs.`);
  return { style: run.length > 0 ? 'unity-main' : usesUnity ? 'unity' : 'plain', names };
}
