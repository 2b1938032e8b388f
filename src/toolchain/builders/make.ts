/** Builds with the course's or the student's Makefile. */
import { MAKEFILES } from '../../core/build-files.js';
import type { Way } from './builder.js';
import { type Driver, toolBuilder } from './tool.js';

/** Programs that a Makefile may call, with their packages. */
const PROGRAMS = {
  'pkg-config': 'pkg-config',
  flex: 'flex',
  lex: 'flex',
  bison: 'bison',
  yacc: 'bison',
  cmake: 'cmake',
  python3: 'python3',
};
const LIBRARIES = {
  criterion: 'libcriterion-dev',
  check: 'check',
  cmocka: 'libcmocka-dev',
  gtest: 'libgtest-dev',
  gmock: 'libgmock-dev',
};

/** As in "make: *** [Makefile:3: data.txt] Error 1". */
const FAILED_TARGET = /(?<=^make: \*\*\* \[[^\]\n]{1,300}: )[^\]\n:]+(?=\] Error)/gm;

const driver: Driver = {
  start({ target }, files, _isCourses, kept) {
    const makefile = [...files.keys()].find((path) => MAKEFILES.isMain(path) && !path.includes('/'));
    // Going on after an error shows us how the other files are compiled.
    const options = ['--always-make', '--keep-going', ...(makefile ? ['-f', makefile] : [])];
    const old = kept.map((path) => `--old-file=${path}`);
    return { command: ['make', ...options, ...old, '--', target ?? []].flat(), files };
  },
  read: ({ program }, run) => ({ run, program, failedTargets: String(run.stderr).match(FAILED_TARGET) ?? [] }),
};

export const make: Way = {
  builderFor: (project) => toolBuilder(project, driver),
  packages(text) {
    const named = (packages: Record<string, string>, before: string) =>
      Object.entries(packages).flatMap(([name, each]) =>
        new RegExp(`${before}${name}(?![\\w.:-])`).test(text) ? each : [],
      );
    return ['make', ...named(PROGRAMS, '[\\s`(=@]'), ...named(LIBRARIES, '(?:-l|--libs\\s+)')];
  },
  // A student's own Makefile may call either compiler.
  mayCompileCpp: (text) => text === '' || /\+\+|CXX|\.c(pp|c|xx)\b/.test(text),
};
