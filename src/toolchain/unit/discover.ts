import { blankCommentsAndLiterals, dropDirectives } from '../../core/c-text.js';
import { isCFile, isCSource } from '../../core/files.js';
import type { Sandbox } from '../../sandbox/run.js';
import { describeAll, ownPath } from '../diagnostics.js';
import { type Framework, type SuiteFiles, SuiteRefused, type TestFunction } from '../frameworks/framework.js';
import { findIncluded, fixIncludes } from '../includes.js';
import { compileUnit, type Unit } from '../toolchain.js';

/** Asks the preprocessor, for `#if 0` and macros, but without the student's files: everyone gets the same cases. */
export async function discoverFunctions(
  sandbox: Sandbox,
  unit: Unit,
  framework: Framework,
  course: SuiteFiles,
): Promise<TestFunction[]> {
  if (!framework.findFunctions) return [];
  const paths = [...course.files.keys()];
  const isLeftOut = (directive: string) => {
    const [, opening, name = ''] = /^include\s*(["<])([^">]+)/.exec(directive) ?? [];
    return opening === '"' && !findIncluded(name, paths);
  };
  // A header in angle brackets that the system lacks is the student's, so it is passed over too.
  const optional = (source: string) =>
    source.replace(/^[ \t]*#[ \t]*include[ \t]*(<[^>\n]+>).*/gm, '#if __has_include($1)\n#include $1\n#endif');
  const files = new Map(
    [...fixIncludes(course.files, paths)].map(([path, content]) => [
      path,
      isCFile(path) ? optional(dropDirectives(String(content), isLeftOut)) : content,
    ]),
  );
  const { output, diagnostics } = await compileUnit(
    sandbox,
    unit,
    ['-w', '-E', ...(framework.searchFlags ?? [])],
    files,
  );
  if (!output)
    throw new SuiteRefused(`${unit.path} cannot be read as ${unit.language.name}: ${describeAll(diagnostics)}`);

  let isCourses = false;
  const lines = String(output)
    .split('\n')
    .filter((line) => {
      const marker = /^# \d+ "(.*)"/.exec(line)?.[1];
      if (marker !== undefined) isCourses = files.has(ownPath(marker));
      return isCourses && marker === undefined;
    });
  const support = [...files].flatMap(([path, content]) =>
    isCSource(path) && path !== unit.path ? String(content) : [],
  );
  return framework.findFunctions({
    name: unit.path,
    code: blankCommentsAndLiterals(lines.join('\n')),
    support: blankCommentsAndLiterals(support.join('\n')),
  });
}
