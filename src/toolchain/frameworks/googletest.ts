import { type Framework, macroUses, type SuiteFiles } from './framework.js';

/** A test with parameters or types is one case, which runs all its instances. */
const FILTERS: Record<string, (suite: string, test: string) => string> = {
  TEST_P: (suite, test) => `*/${suite}.${test}/*:${suite}.${test}/*`,
  TYPED_TEST: (suite, test) => `${suite}/*.${test}`,
  TYPED_TEST_P: (suite, test) => `*/${suite}/*.${test}`,
};

const usesMocks = ({ includes }: SuiteFiles) => includes.some((header) => header.includes('gmock'));

export const googletest: Framework = {
  header: /(^|\/)(gtest|gmock)[\w-]*\.h$/,
  macros: /(EXPECT|ASSERT|GTEST|GMOCK|GOOGLETEST)_\w+|(TYPED_)?TEST(_[FP])?|FAIL|ADD_FAILURE|RUN_ALL_TESTS/,
  packages: (suite) => ['g++', 'libgtest-dev', ...(usesMocks(suite) ? ['libgmock-dev'] : [])],
  findTests: (file) =>
    macroUses(file, /(?:GTEST_|TYPED_)?TEST(?:_[FP])?/).flatMap(({ macro, args: [suite = '', test = ''], body }) => {
      const isOff = [suite, test].some((part) => part.startsWith('DISABLED_')) || /^\s*\{\s*GTEST_SKIP\b/.test(body);
      return isOff ? [] : { name: `${suite}.${test}`, selector: FILTERS[macro]?.(suite, test) };
    }),
  linkFlags: (suite) => ['-Wl,--wrap=mkstemp', ...(usesMocks(suite) ? ['-lgmock'] : []), '-lgtest', '-pthread'],
  runner: () => ({ file: 'googletest.cpp' }),
};
