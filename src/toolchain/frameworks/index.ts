import type { Suite } from '../../assignment/assignment.js';
import { blankComments } from '../../core/c-text.js';
import type { Files } from '../../core/files.js';
import { allIncludes, withIncluded } from '../includes.js';
import { assert } from './assert.js';
import { catch2 } from './catch2.js';
import { check } from './check.js';
import { cmocka } from './cmocka.js';
import { criterion } from './criterion.js';
import type { Framework, SuiteFiles } from './framework.js';
import { googletest } from './googletest.js';
import { unity, unityFixture } from './unity.js';

const FRAMEWORKS: Record<NonNullable<Suite['framework']>, Framework> = {
  criterion,
  cmocka,
  googletest,
  catch2,
  check,
  unity,
  assert,
};

function recognise(text: string, includes: readonly string[]): Framework | undefined {
  return [unityFixture, ...Object.values(FRAMEWORKS)].find(
    ({ header, sign }) =>
      (header || sign) && (!header || includes.some((name) => header.test(name))) && (!sign || sign.test(text)),
  );
}

/** The framework that the rubric names, or else the one whose header the suite includes. */
export function frameworkOf(suite: Suite, provided: Files<Buffer>): { framework: Framework; course: SuiteFiles } {
  const files = new Map([...provided, ...suite.support, ...suite.siblings, [suite.name, suite.source]]);
  const text = withIncluded([suite.name], files)
    .map((path) => blankComments(String(files.get(path))))
    .join('\n');
  const includes = allIncludes(text);
  const recognised = recognise(text, includes) ?? assert;
  const framework = suite.framework && recognised !== unityFixture ? FRAMEWORKS[suite.framework] : recognised;
  return { framework, course: { name: suite.name, files, includes } };
}

/** Students often hand in the tests that they were given. Those are no part of their program. */
export function isFrameworkTest(path: string, files: Files<Buffer>): boolean {
  if (!/test|check|spec|catch/i.test(path)) return false;
  const text = blankComments(String(files.get(path)));
  return !/(^|\/)unity(_\w+)?\.c$/.test(path) && recognise(text, allIncludes(text)) !== undefined;
}
