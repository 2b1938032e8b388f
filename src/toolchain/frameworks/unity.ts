import { stripVTControlCharacters } from 'node:util';
import { type Framework, SuiteRefused } from './framework.js';

const namesIn = (code: string, pattern: RegExp) => [
  ...new Set([...code.matchAll(pattern)].map((match) => match[1] ?? '')),
];

/** The course brings Unity's three files. */
export const unity: Framework = {
  sign: /\bUnityBegin\b|^(?=[\s\S]*unity\.h)[\s\S]*\b(UNITY_BEGIN|TEST_ASSERT)/,
  macros: /RUN_TEST|setUp|tearDown|UNITY\w*|Unity\w*|TEST_(ASSERT|FAIL|PASS|IGNORE|ABORT|PROTECT)\w*/,
  packages: () => [],
  searchFlags: ['-DRUN_TEST(test,...)=rubricate_case(test)'],
  compileFlags: ['-DRUBRICATE_UNITY'],
  findTests({ name: file, code }) {
    if (!/\bUnityBegin\b/.test(code) && /\bUNITY_BEGIN\b|\bTEST_ASSERT/.test(code)) {
      throw new SuiteRefused(
        `${file} uses Unity. List unity.c, unity.h and unity_internals.h under the item's "support".`,
      );
    }
    // A test that starts with TEST_IGNORE is one that the course has switched off.
    const ignored = namesIn(code, /\b(\w+)\s*\(\s*(?:void\s*)?\)\s*\{[\s{]*UnityIgnore\b/g);
    const listed = namesIn(code, /\brubricate_case\s*\(\s*(\w+)/g).map((name) => ({ name }));
    const defined = namesIn(code, /\b(test_\w+)\s*\(\s*(?:void\s*)?\)\s*\{/g).map((name) => ({
      name,
      call: `RUN_TEST(${name});`,
    }));
    return (listed.length > 0 ? listed : defined).filter(({ name }) => !ignored.includes(name));
  },
  drive: (tests) =>
    tests.some(({ call }) => call)
      ? ['UnityBegin(__FILE__);', ...tests.map(({ call }) => call)].join('\n')
      : '__real_main(rubricate_argc, rubricate_argv);',
  readFailure(_, run) {
    const output = stripVTControlCharacters(run.stdout.toString());
    const report = [...output.matchAll(/[\w.-]{1,100}:\d+:\w+:(?:FAIL|IGNORE):? ?(.*)/g)].at(-1);
    return { message: report?.[1] ?? '', printed: output.slice(0, report?.index) };
  },
};
