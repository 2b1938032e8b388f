/** Plain functions named test_..., which fail by `assert`, or by what they return, as in MinUnit. */
import { topLevelDeclarations } from '../../core/c-text.js';
import { type Framework, SuiteRefused, type Test, type TestFile } from './framework.js';

interface Definition {
  name: string;
  /** All that stands before the name. */
  type: string;
  hasParameters: boolean;
  body: string;
}

/** A failure that reaches one of these cannot be missed. */
const STOPS = /\b(assert|__assert_fail|abort|exit|_exit|_Exit|raise|throw|__builtin_trap)\b/;
const DECIDES = /\bif\b|\?|[+|&]=\s*[!(]/;
const REPORTS = /\b(f?printf|f?puts|perror|cout|cerr)\b|fail/i;
const CONSTANT = /^[(\s]*(-?\d+|true|false|EXIT_\w+)[)\s]*$/;

export const assert: Framework = {
  packages: () => [],
  findTests(file) {
    const own = definitionsIn(file.code);
    const all = [...own, ...definitionsIn(file.support)];
    const tests = own.filter(({ name, hasParameters }) => name.startsWith('test_') && !hasParameters);
    const counters = [file.code, file.support].flatMap(countersIn);
    const calls = tests.map((test) => callOf(test, reachedFrom(test, all), counters));
    const unseen = tests.find((_, index) => calls[index] === undefined);
    if (tests.length > 0 && !unseen) return tests.map(({ name }, index) => ({ name, call: calls[index] }));
    return wholeProgram(file, own, all, unseen);
  },
  drive: (tests) => tests.map(({ name, call }) => `if (rubricate_selected("${name}")) { ${call} }`).join('\n'),
};

function definitionsIn(code: string): Definition[] {
  return topLevelDeclarations(code).flatMap(({ start, bodyStart, end }) => {
    if (bodyStart === undefined) return [];
    const head = code.slice(Math.max(start, bodyStart - 1000), bodyStart).replace(/__attribute__\s*\(\(.*?\)\)/gs, '');
    const [, type = '', name = '', parameters = ''] = /^([^(]*?)(\w+)\s*\(([^)]*)/.exec(head) ?? [];
    return { name, type, hasParameters: !/^\s*(void\s*)?$/.test(parameters), body: code.slice(bodyStart, end) };
  });
}

/** The whole numbers that are declared outside any function. */
function countersIn(code: string): string[] {
  return topLevelDeclarations(code)
    .map(({ start, end, bodyStart }) => (bodyStart === undefined ? code.slice(start, end) : ''))
    .filter((text) => /\b(int|long|unsigned|bool|_Bool|size_t)\b/.test(text) && !/[(*[{]/.test(text))
    .flatMap((text) => text.match(/\b[A-Za-z_]\w*(?=\s*[=,;])/g) ?? []);
}

/** The body, with those of all the functions that it can call. */
function reachedFrom(start: Definition, all: readonly Definition[]): string {
  const reached = new Set([start]);
  for (const { body } of reached) {
    const words = new Set(body.split(/\W+/));
    for (const other of all) if (words.has(other.name)) reached.add(other);
  }
  return [...reached].map(({ body }) => body).join('\n');
}

const returnedBy = ({ body }: Definition) =>
  [...body.matchAll(/\breturn\b([^;]*);/g)].map(([, value = '']) => value.trim());

/** Nothing, where the test may report a failure in a way that we would not see. */
function callOf(test: Definition, reached: string, counters: readonly string[]): string | undefined {
  const { name, type } = test;
  if (/\bchar\b[\w\s]*\*/.test(type)) {
    return `const char *message = ${name}(); if (message) rubricate_say("%s", message); rubricate_finish(message != 0);`;
  }
  const returned = /\bvoid\s*$/.test(type) ? [] : returnedBy(test);
  if (
    /\b(_Bool|bool)\s*$/.test(type) &&
    new Set(returned).size + Number(!returned.every((value) => CONSTANT.test(value))) > 1
  )
    return `rubricate_finish(!${name}());`;

  const changed = counters.filter((each) =>
    new RegExp(`\\+\\+${each}\\b|\\b${each}\\s*(\\+\\+|[+|&]?=(?!=))`).test(reached),
  );
  // An assertion beside a count of failures, such as one on malloc, is no proof that the test stops at a failure.
  const isAsserted = (counter: string) =>
    new RegExp(`!${counter}\\b|\\b${counter}\\s*[=<>]=|==\\s*${counter}\\b`).test(test.body);
  const isCounted = (counter: string) => new RegExp(`\\+\\+${counter}\\b|\\b${counter}\\s*\\+[+=]`).test(reached);
  if (changed.some((each) => /fail|err|wrong|bad/i.test(each) && isCounted(each) && !isAsserted(each)))
    return undefined;

  const stops = STOPS.test(reached);
  const last = returned.at(-1) ?? '0';
  if (!CONSTANT.test(last)) return undefined;
  // Whether 0 or 1 means a pass differs from course to course. Past its assertions, a test ends on the one that does.
  if (returned.some((value) => value !== last)) return stops ? `rubricate_finish(${name}() != ${last});` : undefined;
  const keepsScore = DECIDES.test(reached) && (changed.length > 0 || REPORTS.test(reached));
  return stops || !keepsScore ? `${name}(); rubricate_finish(0);` : undefined;
}

/** Only the suite's main knows the result, so its exit status is the one test. */
function wholeProgram(file: TestFile, own: Definition[], all: Definition[], unseen?: Definition): Test[] {
  const main = own.find(({ name }) => name === 'main');
  const tellsByStatus = main && returnedBy(main).some((value) => !/^(0|EXIT_SUCCESS)$/.test(value));
  if (main && (tellsByStatus || (!unseen && STOPS.test(reachedFrom(main, all))))) {
    const call = `int status = __real_main(rubricate_argc, rubricate_argv); if (status) rubricate_say("The tests ended with exit status %d.", status); rubricate_finish(status != 0);`;
    return [{ name: file.name, call }];
  }
  if (!unseen) return [];
  throw new SuiteRefused(
    `${unseen.name} in ${file.name} reports a failure in a way that the grader cannot see. Make it fail with assert, or make main return a status other than 0.`,
  );
}
