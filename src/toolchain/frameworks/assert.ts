/** Plain functions named test_..., which fail by `assert`, or by what they return, as in MinUnit. */
import { blankCommentsAndLiterals, topLevelDeclarations } from '../../core/c-text.js';
import { type Framework, SuiteRefused, type TestFile, type TestFunction } from './framework.js';

interface Definition {
  name: string;
  /** All that stands before the name. */
  type: string;
  parameters: string;
  body: string;
  bodyStart: number;
}

/** A failure that reaches one of these cannot be missed. */
const STOPS = /\b(assert|__assert_fail|abort|exit|_exit|_Exit|raise|throw|__builtin_trap)\b/;
const DECIDES = /\bif\b|\?|[+|&]=\s*[!(]/;
const REPORTS = /\b(f?printf|f?puts|perror|cout|cerr)\b|fail/i;
const CONSTANT = /^[(\s]*(-?\d+|true|false|EXIT_\w+)[)\s]*$/;

export const assert: Framework = {
  runsWithoutMain: true,
  mayRunWhole: true,
  packages: () => [],
  findFunctions(file) {
    const own = definitionsIn(file.code);
    const all = [...own, ...definitionsIn(file.support)];
    const counters = [file.code, file.support].flatMap(countersIn);
    const named = own.filter(({ name }) => name.startsWith('test_'));
    const functionOf = (test: Definition) => asTest(test, reachedFrom(test, all), counters);
    const plain = named.filter(({ parameters }) => !parameters);
    const called = calledAmong(plain, file);
    // Where the suite calls its tests itself, one that it never calls is switched off.
    const tests = called.length > 0 ? called : plain;
    const unseen = tests.find((test) => !functionOf(test));
    if (tests.length === 0 || unseen) {
      requireStatus(file, own, all, unseen);
      return [];
    }
    // One that cannot fail, such as test_heading("Lists"), is only a helper.
    const withParameters = named.filter((test) => test.parameters && STOPS.test(reachedFrom(test, all)));
    const found = [...tests, ...withParameters].flatMap((test) => functionOf(test) ?? []);
    return found.map((test) => ({ ...test, isCalled: called.length > 0 }));
  },
  adapt: (source, functions) =>
    definitionsIn(blankCommentsAndLiterals(source)).reduceRight((text, { name, parameters, bodyStart }) => {
      const test = functions.find((each) => each.name === name && Boolean(each.hasParameters) === Boolean(parameters));
      return text.slice(0, bodyStart + 1) + (test?.guard ?? '') + text.slice(bodyStart + 1);
    }, source),
};

function definitionsIn(code: string): Definition[] {
  return topLevelDeclarations(code).flatMap(({ start, bodyStart, end }) => {
    if (bodyStart === undefined) return [];
    const head = code.slice(Math.max(start, bodyStart - 1000), bodyStart).replace(/__attribute__\s*\(\(.*?\)\)/gs, '');
    const [, type = '', name = '', list = ''] = /^([^(]*?)(\w+)\s*\((.*)\)/s.exec(head) ?? [];
    return { name, type, parameters: list.trim().replace(/^void$/, ''), body: code.slice(bodyStart, end), bodyStart };
  });
}

function calledAmong(tests: Definition[], { code }: TestFile): Definition[] {
  const uses = code.replace(/\b(void|int|_?[bB]ool|char\s*\*)\s*test_\w+\s*\(/g, '').split(/\W+/);
  return uses.includes('main') ? tests.filter(({ name }) => uses.includes(name)) : [];
}

/** The names by which a function can hand its parameters on, if they all have plain ones. */
function argumentsOf({ parameters }: Definition): string | undefined {
  const names = parameters
    .replace(/\(\s*\*\s*(\w+)\s*\)\s*\([^()]*\)/g, ' $1')
    .replace(/<[^()]*?>|\[[^\]]*\]|=[^,]*/g, ' ')
    .split(',')
    .map((each) => /[\w*]\W*\b(?!(?:int|char|long|short|double|float)\b)(\w+)\s*$/.exec(each)?.[1]);
  if (!parameters) return '';
  return names.includes(undefined) || /&&|unique_ptr/.test(parameters) ? undefined : names.join(', ');
}

/** When main calls a test, the guard calls it once more, from within, to see how it ends. Main is told that it passed. */
function asTest(test: Definition, reached: string, counters: readonly string[]): TestFunction | undefined {
  const handedOn = argumentsOf(test);
  const judged = handedOn === undefined ? undefined : judge(test, `${test.name}(${handedOn})`, reached, counters);
  if (!judged) return undefined;
  const call = `RUBRICATE_TEST_NONCE("${test.name}", 0, ${judged.statements});`;
  return {
    name: test.name,
    call,
    hasParameters: test.parameters !== '',
    guard: `if (!rubricate_is_in_test()) { ${call} return ${judged.pass}; }`,
  };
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

/** `pass` is what the test returns then. Nothing, where it may report a failure in a way that we would not see. */
function judge(test: Definition, call: string, reached: string, counters: readonly string[]) {
  const { type } = test;
  if (/\bchar\b[\w\s]*\*/.test(type)) {
    const say = 'if (rubricate_message) rubricate_say("%s", rubricate_message), rubricate_result = 1;';
    return { statements: `const char *rubricate_message = ${call}; ${say}`, pass: '0' };
  }
  const isVoid = /\bvoid\s*$/.test(type);
  const returned = isVoid ? [] : returnedBy(test);
  if (
    /\b(_Bool|bool)\s*$/.test(type) &&
    new Set(returned).size + Number(!returned.every((value) => CONSTANT.test(value))) > 1
  )
    return { statements: `rubricate_result = !${call};`, pass: '1' };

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
  if (returned.some((value) => value !== last))
    return stops ? { statements: `rubricate_result = ${call} != ${last};`, pass: last } : undefined;
  const keepsScore = DECIDES.test(reached) && (changed.length > 0 || REPORTS.test(reached));
  return stops || !keepsScore ? { statements: `${call};`, pass: isVoid ? '' : last } : undefined;
}

/** Only the suite's main knows the result, so its exit status must tell. */
function requireStatus(file: TestFile, own: Definition[], all: Definition[], unseen?: Definition): void {
  const main = own.find(({ name }) => name === 'main');
  const tellsByStatus = main && returnedBy(main).some((value) => !/^(0|EXIT_SUCCESS)$/.test(value));
  if (main && (tellsByStatus || (!unseen && STOPS.test(reachedFrom(main, all))))) return;
  if (!unseen) throw new SuiteRefused(`${file.name} holds no test that runs.`);
  throw new SuiteRefused(
    `${unseen.name} in ${file.name} reports a failure in a way that the grader cannot see. Make it fail with assert, or make main return a status other than 0.`,
  );
}
