import { basename } from 'node:path';
import * as z from 'zod';
import type { Files } from '../../core/files.js';
import type { Limits } from '../../core/limits.js';
import { filledList, list, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import { runBase } from '../run-settings.js';

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('unit'),
  tests: filledList(path),
  support: list(path).default([]),
});
type Spec = z.output<typeof schema>;

/** One file of unit tests. */
export interface Suite {
  name: string;
  source: string;
  support: Files<Buffer>;
}

export function load(spec: Spec, context: ItemContext): { suites: Suite[]; limits: Limits } {
  return { suites: loadSuites(spec, context), limits: { ...context.limits, ...spec.limits } };
}

function loadSuites(spec: Spec, { place, files }: ItemContext): Suite[] {
  const support = files.sideBySide(spec.support, [...place, 'support']);
  return spec.tests.map((path, index) => {
    const testPlace = [...place, 'tests', index];
    const source = files.text(path, testPlace);
    if (!/\bRUN_TEST\b|\btest_/.test(source)) {
      throw new RubricProblem(testPlace, `"${path}" has neither RUN_TEST lines nor functions named test_...`);
    }
    return { name: basename(path), source, support };
  });
}
