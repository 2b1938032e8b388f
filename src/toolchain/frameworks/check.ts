import { captures, type Framework } from './framework.js';

export const check: Framework = {
  header: /(^|\/)check\.h$/,
  sign: /\b(START_TEST|srunner_create)\s*\(/,
  macros: /_?ck_\w+|CK_\w+|CHECK_H|(START|END)_TEST|fail(_if|_unless)?|_?tcase_\w+|srunner_\w+/,
  sharesMain: true,
  mention: { pattern: /\btcase_add_\w*test\w*\s*\([^,]*,\s*(\w+)/g },
  packages: () => ['check'],
  // Debian's and Ubuntu's Check is a static library that needs these.
  libraries: () => ['-lcheck', '-lsubunit', '-lrt', '-lm', '-pthread'],
  wraps: [
    'tcase_create',
    'tcase_add_checked_fixture',
    'tcase_add_unchecked_fixture',
    '_tcase_add_test',
    'suite_add_tcase',
    'srunner_create',
    'srunner_add_suite',
    'srunner_free',
    'srunner_run',
    'srunner_run_all',
  ],
  runner: () => ({ file: 'check.c' }),
  own: {
    env: { CK_TAP_LOG_FILE_NAME: '-' },
    setUpFailed: /:unchecked_setup:/,
    failedIn: (output) => captures(output, /not ok \d+ - [^:\n]*:.*?:(\w+): /g),
  },
};
