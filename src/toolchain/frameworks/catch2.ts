import { findIncluded } from '../includes.js';
import { type Framework, macroUses, type SuiteFiles } from './framework.js';

const HEADER = /(^|\/)(catch\.hpp|catch_amalgamated\.[ch]pp|catch2\/[\w/]+\.hpp)$/;
const HIDDEN = /\[(\.|!hide\])/;

/** The course's own copy of the framework, if it has one. */
function ownCopy({ includes, files }: SuiteFiles): string | undefined {
  return includes.flatMap((header) => (HEADER.test(header) ? (findIncluded(header, [...files.keys()]) ?? []) : []))[0];
}

/** Version 3 is a library with many headers, and version 2 is one header. */
const isLibrary = (suite: SuiteFiles) =>
  !ownCopy(suite) && suite.includes.some((header) => /catch2\/catch_(test_macros|all)\.hpp$/.test(header));

/** Adjacent string literals, as one text. */
function textOf(argument = ''): string {
  const parts = [...argument.matchAll(/R"(\w*)\((.*?)\)\1"|"((?:\\.|[^"\\])*)"/gs)];
  return parts
    .map(
      ([, , raw, plain = '']) =>
        raw ?? plain.replace(/\\(.)/g, (_, mark) => ({ n: '\n', t: '\t' })[mark as 'n'] ?? mark),
    )
    .join('');
}

export const catch2: Framework = {
  header: HEADER,
  macros:
    /(INTERNAL_)?CATCH_\w+|TWOBLUECUBES\w+|(REQUIRE|CHECK)(_(FALSE|THAT|NOTHROW|THROWS\w*))?|(TEMPLATE_)?TEST_CASE\w*|SCENARIO|SECTION|GIVEN|WHEN|THEN|FAIL/,
  ownMain: /^define\s+CATCH_CONFIG_(MAIN|RUNNER)\b/,
  packages: (suite) => ['g++', ...(ownCopy(suite) ? [] : ['catch2'])],
  findTests(file) {
    let unnamed = 0;
    const macros = /(?:CATCH_)?(?:(?:TEMPLATE_(?:LIST_|PRODUCT_)?)?TEST_CASE|SCENARIO)(?:_METHOD)?(?:_SIG)?/;
    return macroUses(file, macros).flatMap(({ macro, args }) => {
      const [title, tags] = args.slice(macro.includes('_METHOD') ? 1 : 0).map(textOf);
      const name =
        `${macro.includes('SCENARIO') ? 'Scenario: ' : ''}${title || `Anonymous test case ${++unnamed}`}`.trim();
      const selector = name.replace(/[\\,[\]"~]/g, '\\$&') + (macro.includes('TEMPLATE') ? ' - *' : '');
      return HIDDEN.test(tags ?? '') ? [] : { name, selector };
    });
  },
  // A course that has always had catch.hpp beside its tests may leave it to the system.
  compileFlags: ['-idirafter', '/usr/include/catch2'],
  linkFlags: (suite) => (isLibrary(suite) ? ['-lCatch2'] : []),
  runner(suite, flags) {
    const copy = ownCopy(suite);
    // Version 3 in two files is compiled as version 2 is, with the framework inside the runner.
    const own = copy ? [copy, copy.replace(/(?<=amalgamated)\.hpp$/, '.cpp')] : [];
    const source = String(suite.files.get(suite.name));
    const settings = [...source.matchAll(/^#[ \t]*define[ \t]+(CATCH_CONFIG_(?!MAIN|RUNNER)\w+)[ \t]*$/gm)].map(
      ([, name]) => `-D${name}`,
    );
    const header = copy ? `"${own[1]}"` : isLibrary(suite) ? '<catch2/catch_all.hpp>' : '<catch2/catch.hpp>';
    return {
      file: 'catch2.cpp',
      flags: [
        `-DRUBRICATE_CATCH_HEADER=${header}`,
        ...settings,
        ...flags.filter((flag) => /^-DCATCH_CONFIG_(?!MAIN|RUNNER)/.test(flag)),
      ],
      files: new Map([...suite.files].filter(([path]) => own.includes(path))),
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
