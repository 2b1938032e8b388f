import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { captures, type Framework, SuiteRefused } from './framework.js';

const shared = {
  macros: /RUN_TEST\w*|setUp|tearDown|UNITY\w*|Unity\w*|TEST_(ASSERT|FAIL|PASS|IGNORE|ABORT|PROTECT)\w*/,
  skip: /TEST_IGNORE/,
  packages: () => [],
  readFailure(_, run) {
    const output = stripVTControlCharacters(run.stdout.toString());
    const report = [...output.matchAll(/[\w.-]{1,100}:\d+:[^:\n]{0,200}:(?:FAIL|IGNORE):? ?(.*)/g)].at(-1);
    return { message: report?.[1] ?? '', printed: output.slice(0, report?.index) };
  },
} satisfies Framework;

/** The course brings Unity's three files. */
export const unity: Framework = {
  ...shared,
  sign: /\bUnityBegin\b|^(?=[\s\S]*unity\.h)[\s\S]*\b(UNITY_BEGIN|TEST_ASSERT)/,
  mention: { pattern: /\bRUN_TEST\s*\(\s*(\w+)\s*[,)]/g },
  searchFlags: ['-DRUN_TEST(...)=rubricate_listed'],
  compileFlags: ['-DRUBRICATE_UNITY'],
  followsHarness: true,
  /** Only for a file that has no runner of Unity's kind. Unity's own generator of runners goes by the names, too. */
  findFunctions({ name: file, code }) {
    if (!/\bUnityBegin\b/.test(code) && /\bUNITY_BEGIN\b|\bTEST_ASSERT/.test(code)) {
      throw new SuiteRefused(
        `${file} uses Unity. List unity.c, unity.h and unity_internals.h under the item's "support".`,
      );
    }
    if (code.includes('rubricate_listed')) return [];
    return captures(code, /\b(test_\w+)\s*\(\s*(?:void\s*)?\)\s*\{/g).map((name) => ({
      name,
      call: `UnityBegin(__FILE__); RUBRICATE_RUN_TEST("${name}", ${name});`,
    }));
  },
  own: { failedIn: (output) => captures(output, /:\d+:([^:\n]+):FAIL/g) },
};

/** TEST_GROUP and its kin, from unity_fixture.h, which the course brings as well. */
export const unityFixture: Framework = {
  ...shared,
  sign: /\bunity_fixture\.h\b/,
  sharesMain: true,
  mention: { pattern: /\bRUN_TEST_CASE\s*\(\s*(\w+)\s*,\s*(\w+)/g, separator: '.' },
  wraps: ['UnityTestRunner'],
  runner(suite, flags) {
    const files = new Map([...suite.files].filter(([path]) => /(^|\/)unity\w*\.h$/.test(path)));
    const folders = new Set([...files.keys()].map((path) => `-I${posix.dirname(path)}`));
    return { file: 'unity-fixture.c', files, flags: [...folders, ...flags.filter((flag) => /^-DUNITY/.test(flag))] };
  },
  own: { failedIn: (output) => captures(output, /:\d+:TEST\((\w+), (\w+)\):FAIL/g, '.') },
};
