/** The files from which a suite is compiled: the tests, our runner, and a view of the student's headers. */
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import fs from 'fs-extra';
import { blankCommentsAndLiterals, dropDirectives, editSource, topLevelDeclarations } from '../../core/c-text.js';
import { type Files, isCFile, isCSource } from '../../core/files.js';
import { INSTALLATION } from '../../core/installation.js';
import { onceEach } from '../../core/once.js';
import { decodeText } from '../../documents/decode.js';
import type { TestFunction } from '../frameworks/framework.js';
import { fixIncludes } from '../includes.js';
import type { Project } from '../project.js';
import { mentionedTests, type Plan, withoutFramework } from './plan.js';

export const HARNESS = {
  folder: '.harness',
  source: '.harness/harness.c',
  header: '.harness/harness.h',
};

/** Macros by these names would change what any test checks. */
const LOAD_BEARING =
  /NDEBUG|assert|if|else|for|while|do|switch|return|void|sizeof|try|catch|throw|strn?cmp|memcmp|__real_main|(rubricate_|Rubricate|RUBRICATE_)\w+/;

export function isGuarded(macro: string, { framework }: Plan): boolean {
  return new RegExp(`^(?:${LOAD_BEARING.source}|${framework.macros?.source ?? '(?!)'})$`).test(macro);
}

export const nativeFile = onceEach((name: string) => fs.readFileSync(join(INSTALLATION, 'native/unit', name)));

export async function filesForSuite(
  project: Project,
  plan: Plan,
  functions: readonly TestFunction[],
): Promise<Files<Buffer>> {
  const { suite, framework, course, paths, nonce } = plan;
  const native = (name: string) => Buffer.from(String(nativeFile(name)).replaceAll('NONCE', nonce));
  const names = [...functions.map(({ name }) => name), ...mentionedTests(plan)];
  const disarms = (directive: string) => {
    const name = /^(?:define|undef)\s+(\w+)/.exec(directive)?.[1];
    return name !== undefined && (isGuarded(name, plan) || names.includes(name));
  };
  const asTestsSeeIt = (path: string, content: Buffer) =>
    editSource(content, (written) => {
      const source = dropDirectives(written, disarms);
      // A test may include a source file, to reach its static functions.
      return isCSource(path) ? `#undef main\n#define main rubricate_main\n#line 1\n${source}\n#undef main\n` : source;
    });

  const files = new Map<string, Buffer>();
  for (const [path, content] of await project.sources()) {
    const isCourses = project.files.has(path) && !project.own.has(path);
    const isCopyOfFramework = !isCourses && framework.header?.test(path);
    const isBinary = content.subarray(0, 100).includes(0) || content.includes('\x7fELF');
    if (isCopyOfFramework || (suite.isStudents && isCSource(path)) || (isBinary && !project.files.has(path))) continue;
    // What make writes may come from the student as well.
    files.set(path, isCourses ? content : asTestsSeeIt(path, project.own.get(path) ?? content));
  }
  for (const [path, content] of [
    ...suite.support,
    ...paths.map((each) => [each, course.files.get(each) as Buffer] as const),
  ]) {
    files.set(path, withoutFramework(path, content, framework));
  }
  if (!framework.runner) files.set(suite.name, Buffer.concat([suite.source, Buffer.from(driver(functions))]));
  files.set('assert.h', native('assert.h'));
  for (const name of ['assert.h', 'runner.h', 'harness.h', 'harness.c', 'catch2-session.h'])
    files.set(`${HARNESS.folder}/${name}`, native(name));
  const libraries = [...project.program.provided.keys(), ...suite.support.keys()];
  return fixIncludes(files, libraries);
}

const driver = (functions: readonly TestFunction[]) => `
int rubricate_drive(int rubricate_argc, char **rubricate_argv, rubricate_finisher rubricate_finish) {
if (!rubricate_skips_main()) return __real_main(rubricate_argc, rubricate_argv);
${functions.flatMap(({ call, hasParameters }) => (hasParameters ? [] : call)).join('\n')}
return 0;
}
`;

/** A source of the course's, as it is compiled. Its calls of exit are marked, since a student's must not end a suite well. */
export function adapted(content: Buffer, plan: Plan, functions: readonly TestFunction[]): Buffer {
  return editSource(content, (source) => {
    const code = blankCommentsAndLiterals(source);
    const bodies = topLevelDeclarations(source);
    const marked = source.replace(/(?<![\w.>:])(?:std::|::)?exit(?=\s*\()/g, (call, offset: number) => {
      const isInBody = bodies.some(({ bodyStart, end }) => bodyStart && bodyStart < offset && offset < end);
      return isInBody && code.startsWith(call, offset) ? `rubricate_exit_${plan.nonce}` : call;
    });
    const guarded = plan.framework.adapt?.(marked, functions) ?? marked;
    return guarded.replaceAll('RUBRICATE_TEST_NONCE', `RUBRICATE_TEST_${plan.nonce}`);
  });
}

/** Strings in the tests must equal the student's, so files in different encodings all become UTF-8. */
export function isMixedEncoding(files: readonly Buffer[]): boolean {
  const isForeign = (content: Buffer) => isUtf8(content) && content.some((byte) => byte > 127);
  return files.some((content) => !isUtf8(content)) && files.some(isForeign);
}

export const inUtf8 = (files: Files<Buffer>): Files<Buffer> =>
  new Map([...files].map(([path, content]) => [path, isCFile(path) ? Buffer.from(decodeText(content)) : content]));
