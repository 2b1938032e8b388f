import { captures, type Framework } from './framework.js';

/** Its second line names the group, which is no test. */
const GROUP_FAILURE = /\[ +FAILED +\] GROUP (SETUP|TEARDOWN)\n\[ +ERROR +\] .*/g;

export const cmocka: Framework = {
  header: /(^|\/)cmocka\.h$/,
  macros: /_?assert_\w+|_?cmocka_\w+|CMOCKA_\w+|_?fail(_msg)?|_?skip|_?(expect|check_expected|will_return|mock)\w*/,
  reserved: /\b_(assert_\w+|fail|check_expected|function_called)\b/g,
  sharesMain: true,
  mention: { pattern: /\bcmocka_unit_test\w*\s*\(\s*(\w+)/g },
  skip: /skip\s*\(/,
  packages: () => ['libcmocka-dev'],
  libraries: () => ['-lcmocka'],
  wraps: ['_cmocka_run_group_tests', '_skip'],
  own: {
    setUpFailed: /\[ +FAILED +\] GROUP SETUP/,
    failedIn: (output) =>
      captures(output.replace(GROUP_FAILURE, ''), /\[ +(?:FAILED|ERROR) +\] (?!--- |.*\d+ test\(s\))(.*)/g),
  },
  runner: () => ({ file: 'cmocka.c' }),
  readFailure(_, { stdout, stderr }) {
    const errors = String(stderr)
      .replace(GROUP_FAILURE, '[  ERROR   ] GROUP $1')
      .replace(/^\[ +(FAILED|PASSED|SKIPPED) +\].*|^ \d+ FAILED.*/gm, '');
    const start = Math.max(0, errors.search(/^(\[ +(ERROR|LINE) +\]|ERROR:)/m));
    return {
      message: errors
        .slice(start)
        .replace(/^(.*)\n\[ +LINE +\] --- (\S+:\d+).*/, '$2: This check failed: $1')
        .replace(/\[ +\w+ +\] (--- )?|: error: Failure!/gm, '')
        .replace(/\n+/g, '\n'),
      printed: String(stdout)
        .replace(/\[(=+| RUN +| +[A-Z]+ +)\].*\n|^ \d+ (FAILED|SKIPPED).*\n/gm, '')
        .trim(),
    };
  },
};
