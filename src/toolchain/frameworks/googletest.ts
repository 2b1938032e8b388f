import { captures, type Framework, type SuiteFiles } from './framework.js';

const usesMocks = ({ includes }: SuiteFiles) => includes.some((header) => header.includes('gmock'));

export const googletest: Framework = {
  header: /(^|\/)(gtest|gmock)[\w-]*\.h$/,
  macros: /(EXPECT|ASSERT|GTEST|GMOCK|GOOGLETEST)_\w+|(TYPED_)?TEST(_[FP])?|FAIL|ADD_FAILURE|RUN_ALL_TESTS/,
  packages: (suite) => ['g++', 'libgtest-dev', ...(usesMocks(suite) ? ['libgmock-dev'] : [])],
  mention: {
    pattern: /\b(?:GTEST_|TYPED_)?TEST(?:_[FP])?\s*\(\s*(?!DISABLED_)(\w+)\s*,\s*(?!DISABLED_)(\w+)/g,
    separator: '.',
  },
  skip: /GTEST_SKIP/,
  libraries: (suite) => [...(usesMocks(suite) ? ['-lgmock'] : []), '-lgtest', '-pthread'],
  wraps: ['_ZN7testing8UnitTest3RunEv', 'mkstemp'],
  own: {
    libraries: ['-lgtest_main'],
    isHindered: /\/tmp\/captured_stream/,
    setUpFailed: /\[ +FAILED +\] .*: SetUpTestSuite or/,
    failedIn: (output) =>
      captures(
        output,
        /\[ +FAILED +\] (?:\w+\/(?=[A-Za-z_]\w*[./]))?([A-Za-z_]\w*)(?:\/\w+)?\.([^\s/,]+).* ms\)/g,
        '.',
      ),
  },
  runner: () => ({ file: 'googletest.cpp' }),
};
