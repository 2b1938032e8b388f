import { type Framework, macroUses } from './framework.js';

const WRAPPED = ['tcase_create', '_tcase_add_test', 'srunner_run', 'srunner_run_all'];

export const check: Framework = {
  header: /(^|\/)check\.h$/,
  sign: /\b(START_TEST|srunner_create)\s*\(/,
  macros: /_?ck_\w+|CK_\w+|CHECK_H|(START|END)_TEST|fail(_if|_unless)?|_?tcase_\w+|srunner_\w+/,
  sharesMain: true,
  packages: () => ['check'],
  findTests(file) {
    // A test that is never added to a suite is one that the course has switched off.
    const isAdded = (name: string) => file.code.split(new RegExp(`\\b${name.replace(/\W/g, '')}\\b`)).length > 2;
    return macroUses(file, /START_TEST/).flatMap(({ args: [name = ''] }) =>
      isAdded(name) ? { name, selector: `${file.name}:${name}` } : [],
    );
  },
  // Debian's and Ubuntu's Check is a static library that needs these.
  linkFlags: () => [...WRAPPED.map((name) => `-Wl,--wrap=${name}`), '-lcheck', '-lsubunit', '-lrt', '-lm', '-pthread'],
  runner: () => ({ file: 'check.c' }),
};
