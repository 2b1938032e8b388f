import { basename } from 'node:path';
import * as z from 'zod';
import { type Files, isCFile } from '../../core/files.js';
import type { Limits } from '../../core/limits.js';
import { cleanSource } from '../../documents/source.js';
import { filledList, list, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { mistakes } from '../mistakes.js';
import { RubricProblem } from '../problems.js';
import { env, runBase } from '../run-settings.js';
import { type TestChoice, testChoiceKeys, testChoiceOf } from '../test-choice.js';
import { MEASURED } from '../traits.js';

/** The keys of an item that builds unit tests. */
export const suiteBase = {
  ...runBase,
  env: env.optional(),
  support: list(path).default([]),
  framework: z.enum(['assert', 'unity', 'criterion', 'check', 'cmocka', 'googletest', 'catch2']).optional(),
};

export const traits = { ...MEASURED, subject: 'cases', hasTraces: true } as const;

export const schema = z.strictObject({
  ...suiteBase,
  ...testChoiceKeys,
  kind: z.literal('unit'),
  tests: filledList(path),
  mistakes,
});
type Spec = z.output<typeof schema>;

/** A case of a suite, as its framework lists it. */
export interface ListedTest {
  name: string;
  /** How many tests of that name come before it. */
  namesakes: number;
  /** How often the suite runs it, as for the rounds of a loop. */
  visits: number;
  weight: number;
  /** The suite's main does not call it, or there is none. */
  skipsMain?: boolean;
  /** It expects a crash, which is no use of memory to check. */
  crashes?: boolean;
  /** The solution passes it only after the tests before it. */
  needsEarlier?: boolean;
}

/** What the solution's run shows of a suite. */
export interface SuiteWitness {
  /** None, where the suite can only be run whole. */
  tests: ListedTest[];
  /** How many tests ran then. */
  visits?: number;
  /** How the chosen tests went in one process, to the end of main. Missing where that proves nothing. */
  whole?: 'passes' | 'fails';
}

/** One file of unit tests. */
export interface Suite {
  name: string;
  source: Buffer;
  support: Files<Buffer>;
  /** What the tests find in their folder. */
  data: Files<Buffer>;
  /** The item's other files of tests. */
  siblings: Files<Buffer>;
  framework?: Spec['framework'];
  env?: Record<string, string>;
  limits: Limits;
  choice?: TestChoice;
  witness?: SuiteWitness;
  /** A student wrote it, so it may not see the sources that it tests. */
  isStudents?: boolean;
}

const HOLDS_TESTS = /test|scenario|theory|CATCH_CONFIG|\bmain\s*\(/i;

export function load(spec: Spec, context: ItemContext) {
  const settings = loadSuiteSettings(spec, context);
  const choice = testChoiceOf(spec);
  const tests = loadTests(spec, context);
  const suites = tests.map(([name, source]): Suite => {
    return { ...settings, name, source, choice, siblings: new Map(tests.filter(([other]) => other !== name)) };
  });
  return { suites, choice, limits: settings.limits, needs: { suites } };
}

export function loadSuiteSettings(
  spec: z.output<z.ZodObject<typeof suiteBase>>,
  { place, files, limits }: ItemContext,
) {
  const at = [...place, 'support'];
  return {
    support: files.sideBySide(spec.support, at),
    data: new Map([...files.underEveryPath(spec.support, at)].filter(([path]) => !isCFile(path))),
    framework: spec.framework,
    env: spec.env,
    limits: { ...limits, ...spec.limits },
  };
}

function loadTests(spec: Spec, { place, files }: ItemContext) {
  return spec.tests.map((path, index) => {
    const testPlace = [...place, 'tests', index];
    const source = cleanSource(files.bytes(path, testPlace));
    if (!HOLDS_TESTS.test(String(source))) {
      throw new RubricProblem(testPlace, `"${path}" has neither a framework's tests nor functions named test_...`);
    }
    return [basename(path), source] as const;
  });
}
