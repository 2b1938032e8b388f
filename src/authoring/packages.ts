import { type Assignment, type Checker, itemsOf, programsOf } from '../assignment/assignment.js';
import { makefileText } from '../core/makefile-text.js';
import { frameworksOf, languagesOf } from '../toolchain/prepare.js';

/** Programs that a Makefile may call, with their packages. */
const MAKE_TOOLS = {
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

/** What `setup.sh` installs. */
export function systemPackages(assignment: Assignment): string[] {
  const items = itemsOf(assignment);
  const programs = programsOf(assignment);
  const makefiles = programs.map(({ make, provided }) => (make ? makefileText(provided) : '')).join('\n');
  const named = (packages: Record<string, string>, before: string) =>
    Object.entries(packages).flatMap(([name, each]) =>
      new RegExp(`${before}${name}(?![\\w.:-])`).test(makefiles) ? each : [],
    );
  const is32Bit = /(?<![\w-])-m32\b/.test([makefiles, ...programs.flatMap(({ flags }) => flags)].join(' '));
  const packages = [
    ...languagesOf(assignment).flatMap((language) => language.packages),
    ...(is32Bit ? languagesOf(assignment).map(({ driver }) => `${driver}-multilib`) : []),
    ...(programs.some(({ make }) => make) ? ['make'] : []),
    ...named(MAKE_TOOLS, '[\\s`(=@]'),
    ...named(LIBRARIES, '(?:-l|--libs\\s+)'),
    ...frameworksOf(assignment).flatMap(({ framework, course }) => framework.packages(course)),
    ...items.flatMap(({ needs }) => needs.packages ?? []),
    ...(items.some(({ needs }) => needs.scripts?.some(isPython)) ? ['python3'] : []),
    ...assignment.packages,
  ];
  return [...new Set(packages)];
}

const isPython = (script?: Checker) =>
  script && (/\.py\b|\bpython3?\b/.test(script.name) || /^#!.*python/.test(script.content.toString('utf8', 0, 100)));
