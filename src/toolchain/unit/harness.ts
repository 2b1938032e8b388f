/** The files from which a suite is compiled: the tests, our runner, and a view of the student's headers. */
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Suite } from '../../assignment/assignment.js';
import { dropDirectives } from '../../core/c-text.js';
import { type Files, isCSource } from '../../core/files.js';
import { INSTALLATION } from '../../core/installation.js';
import { fixIncludes } from '../includes.js';
import type { Project } from '../project.js';
import type { Discovered } from './discover.js';

export const HARNESS = {
  folder: '.harness',
  source: '.harness/harness.c',
  header: '.harness/harness.h',
  verdict: '.verdict',
};

/** Macros by these names would change what a test checks. */
const LOAD_BEARING =
  /^(NDEBUG|assert|RUN_TEST|setUp|tearDown|if|else|for|while|do|switch|return|void|sizeof|strn?cmp|memcmp|rubricate_\w+|UNITY\w*|Unity\w*|TEST_(ASSERT|FAIL|PASS|IGNORE|ABORT|PROTECT)\w*)$/;

export function filesForSuite(project: Project, suite: Suite, cases: Discovered, nonce: string): Files<Buffer> {
  const native = (name: string) =>
    fs.readFileSync(join(INSTALLATION, 'native/unit', name), 'utf8').replaceAll('NONCE', nonce);
  const disarms = (directive: string) => {
    const name = /^(?:define|undef)\s+(\w+)/.exec(directive)?.[1];
    return name !== undefined && (LOAD_BEARING.test(name) || cases.names.includes(name));
  };
  const studentsView = [...project.own].map(([path, content]): [string, string] => {
    const source = dropDirectives(content.toString(), disarms);
    // A test may include a .c file, to reach its static functions.
    return [
      path,
      isCSource(path) ? `#undef main\n#define main rubricate_main\n#line 1\n${source}\n#undef main\n` : source,
    ];
  });
  const files: [string, string | Buffer][] = [
    ...studentsView,
    ...project.program.provided,
    ...suite.support,
    [suite.name, `${suite.source}\n${runner(cases, nonce)}`],
    ['assert.h', native('assert.h')],
    [`${HARNESS.folder}/assert.h`, native('assert.h')],
    [HARNESS.header, cases.style === 'plain' ? `${native('harness.h')}#undef RUN_TEST\n` : native('harness.h')],
    [HARNESS.source, native('harness.c')],
  ];
  const libraries = [...project.program.provided.keys(), ...suite.support.keys()];
  return fixIncludes(new Map(files.map(([path, content]) => [path, Buffer.from(content)])), libraries);
}

/** It follows the tests in their own file, and so can call static ones. As a constructor, it runs before any main. */
function runner({ style, names }: Discovered, nonce: string): string {
  if (style === 'unity-main') return '';
  const calls =
    style === 'unity'
      ? ['UnityBegin(__FILE__);', ...names.map((name) => `RUN_TEST(${name});`)]
      : names.map((name) => `if (rubricate_selected("${name}")) { ${name}(); rubricate_finish_${nonce}(0); }`);
  return `__attribute__((constructor)) static void rubricate_run(void) {\n${calls.join('\n')}\n}\n`;
}
