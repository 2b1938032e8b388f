import { findIncluded } from '../includes.js';
import { captures, type Framework, type SuiteFiles } from './framework.js';

const HEADER = /(^|\/)(catch\.hpp|catch_amalgamated\.[ch]pp|catch2\/[\w/]+\.hpp)$/;

/** The course's own copy of the framework in one header, if it has one. */
function ownCopy({ includes, files }: SuiteFiles): string | undefined {
  const single = includes.filter((header) => /(^|\/)catch(_amalgamated)?\.hpp$/.test(header));
  return single.flatMap((header) => findIncluded(header, [...files.keys()]) ?? [])[0];
}

/** Version 3 may also be a library with many headers, the system's or the course's. */
const isLibrary = (suite: SuiteFiles) =>
  !ownCopy(suite) && suite.includes.some((header) => /catch2\/catch_(\w*test_macros|all|session)\.hpp$/.test(header));

/** The folder of the course's files that holds this one, wherever it installed the library. */
function folderOf(name: string, { files }: SuiteFiles): string {
  const path = [...files.keys()].find((each) => `/${each}`.endsWith(`/${name}`));
  return path?.slice(0, -name.length) ?? '';
}
const headersOf = (suite: SuiteFiles) => folderOf('catch2/catch_all.hpp', suite);

const ENTITIES: Record<string, string> = { lt: '<', gt: '>', quot: '"', amp: '&' };

export const catch2: Framework = {
  header: HEADER,
  macros:
    /(INTERNAL_)?CATCH_\w+|TWOBLUECUBES\w+|(REQUIRE|CHECK)(_(FALSE|THAT|NOTHROW|THROWS\w*))?|(TEMPLATE_)?TEST_CASE\w*|SCENARIO|SECTION|GIVEN|WHEN|THEN|FAIL/,
  runsWithoutMain: true,
  compilesIn: /^define\s+CATCH_CONFIG_(MAIN|RUNNER)\b/,
  packages: (suite) => ['g++', ...(ownCopy(suite) ? [] : ['catch2'])],
  mention: { pattern: /\b\w*(?:TEST_CASE|SCENARIO)\w*\s*\([^"()]*"((?:\\.|[^"\\])*)"(?![^)]*\[(?:\.|!hide))/g },
  skip: /SKIP\s*\(/,
  // A course that has always had catch.hpp beside its tests may leave it to the system, which may have version 1 too.
  includeFlags: (suite) => [headersOf(suite) || [], '/usr/include/catch2'].flat().map((folder) => `-isystem${folder}`),
  compileFlags: ['-include', 'catch2-session.h'],
  libraries: (suite) => (isLibrary(suite) ? [`-L./${folderOf('libCatch2.a', suite)}`, '-lCatch2'] : []),
  adapt: (source) => source.replace(/\bCatch::Session\b/g, 'RubricateSession'),
  own: {
    args: ['--reporter', 'xml'],
    failedIn: (output) =>
      captures(output, /<TestCase name="([^"]*)"(?:(?!<TestCase ).)*?<OverallResult success="false"/gs).map((name) =>
        name.replace(/&(\w+);/g, (whole, entity: string) => ENTITIES[entity] ?? whole),
      ),
  },
  runner(suite, flags) {
    const copy = ownCopy(suite);
    // Version 3 in two files is compiled as version 2 is, with the framework inside the runner.
    const own = copy ? [copy, copy.replace(/(?<=amalgamated)\.hpp$/, '.cpp')] : [];
    const headers = headersOf(suite);
    const source = String(suite.files.get(suite.name));
    const settings = [...source.matchAll(/^#[ \t]*define[ \t]+(CATCH_CONFIG_(?!MAIN|RUNNER)\w+)[ \t]*$/gm)].map(
      ([, name]) => `-D${name}`,
    );
    const header = copy ? `"${own[1]}"` : isLibrary(suite) ? '<catch2/catch_all.hpp>' : '<catch2/catch.hpp>';
    return {
      file: 'catch2.cpp',
      flags: [
        `-DRUBRICATE_CATCH_HEADER=${header}`,
        `-I./${headers}`,
        // The runner shares containers with the library, which was built with ordinary ones.
        ...(isLibrary(suite) ? ['-U_GLIBCXX_DEBUG'] : []),
        ...settings,
        ...flags.filter((flag) => /^-DCATCH_CONFIG_(?!MAIN|RUNNER)/.test(flag)),
      ],
      files: new Map([...suite.files].filter(([path]) => own.includes(path) || path.startsWith(`${headers}catch2/`))),
    };
  },
  readFailure: (said, run) => ({
    message: said
      .replace(
        /^(Filters:|RNG seed:|Randomness seeded|(Failed|Passed) .*test cases?\b|test cases:|assertions:).*\n?/gm,
        '',
      )
      .replace(/^(\S+:\d+): failed: /, '$1: This check was false: ')
      .replace(/This check was false: (?=unexpected exception|expected exception|explicitly)/, '')
      .replace(/ for: /, '\nWith your code it came to: '),
    printed: String(run.stdout),
  }),
};
