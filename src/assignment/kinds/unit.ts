import { basename } from 'node:path';
import * as z from 'zod';
import type { Files } from '../../core/files.js';
import { cleanSource } from '../../documents/source.js';
import { filledList, list, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import { env, runBase } from '../run-settings.js';
import { MEASURED } from '../traits.js';

/** The keys of an item that builds unit tests. */
export const suiteBase = {
  ...runBase,
  env: env.optional(),
  support: list(path).default([]),
  framework: z.enum(['assert', 'unity', 'criterion', 'check', 'cmocka', 'googletest', 'catch2']).optional(),
};

export const traits = { ...MEASURED, subject: 'cases' } as const;

export const schema = z.strictObject({ ...suiteBase, kind: z.literal('unit'), tests: filledList(path) });
type Spec = z.output<typeof schema>;

/** One file of unit tests. */
export interface Suite {
  name: string;
  source: Buffer;
  support: Files<Buffer>;
  /** The item's other files of tests. */
  siblings: Files<Buffer>;
  framework?: Spec['framework'];
  env?: Record<string, string>;
  /** A student wrote it, so it may not see the sources that it tests. */
  isStudents?: boolean;
}

const HOLDS_TESTS = /test|scenario|theory|\bmain\s*\(/i;

export function load(spec: Spec, context: ItemContext) {
  const suites = loadSuites(spec, context);
  return { suites, limits: { ...context.limits, ...spec.limits }, needs: { suites } };
}

function loadSuites(spec: Spec, { place, files }: ItemContext): Suite[] {
  const support = files.sideBySide(spec.support, [...place, 'support']);
  const tests = spec.tests.map((path, index) => {
    const testPlace = [...place, 'tests', index];
    const source = cleanSource(files.bytes(path, testPlace));
    if (!HOLDS_TESTS.test(String(source))) {
      throw new RubricProblem(testPlace, `"${path}" has neither a framework's tests nor functions named test_...`);
    }
    return [basename(path), source] as const;
  });
  return tests.map(([name, source]) => ({
    name,
    source,
    support,
    siblings: new Map(tests.filter(([other]) => other !== name)),
    framework: spec.framework,
    env: spec.env,
  }));
}
