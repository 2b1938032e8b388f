/** `only`, `except` and `weights`: which of a suite's or a report's tests count, and for how much. */
import * as z from 'zod';
import { filledList, text } from './fields.js';

export const testChoiceKeys = {
  only: filledList(text).optional(),
  except: filledList(text).optional(),
  weights: z.record(text, z.number().min(0)).optional(),
};
export type TestChoice = z.output<z.ZodObject<typeof testChoiceKeys>>;

/** Nothing where none of the keys is given, so that such an item is as it was without them. */
export const testChoiceOf = ({ only, except, weights }: TestChoice): TestChoice | undefined =>
  (only ?? except ?? weights) ? { only, except, weights } : undefined;

const WILDCARDS: Record<string, string> = { '*': '.*', '?': '.' };

/** Names are not paths, and often hold brackets and slashes. So only `*` and `?` are special, unless after a backslash. */
function matches(glob: string, name: string): boolean {
  const literal = (part: string) => part.slice(-1).replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  return new RegExp(`^${glob.replace(/\\[*?\\]|./gs, (part) => WILDCARDS[part] ?? literal(part))}$`, 's').test(name);
}

/** The tests that count, with their weights. Where several globs of `weights` match, the longest decides. */
export function chooseTests<Test extends { name: string; weight: number }>(
  tests: readonly Test[],
  { only = ['*'], except = [], weights = {} }: TestChoice = {},
): Test[] {
  const globs = Object.keys(weights).sort((a, b) => b.length - a.length || (a < b ? -1 : 1));
  return tests.flatMap((test) => {
    const isNamed = (glob: string) => matches(glob, test.name);
    if (!only.some(isNamed) || except.some(isNamed)) return [];
    const glob = globs.find(isNamed);
    return { ...test, weight: glob === undefined ? test.weight : (weights[glob] as number) };
  });
}

/** What is wrong with the choice, for staff. `tests` must be all that there are, as in the solution's run. */
export function choiceProblem(
  tests: readonly { name: string; weight: number }[],
  choice: TestChoice = {},
): string | undefined {
  const { only = [], except = [], weights = {} } = choice;
  const some = tests.slice(0, 5).map(({ name }) => `"${name}"`);
  for (const [key, globs] of Object.entries({ only, except, weights: Object.keys(weights) })) {
    const idle = globs.find((glob) => !tests.some(({ name }) => matches(glob, name)));
    if (idle) return `"${idle}" under "${key}" matches no test. The tests have names such as ${some.join(', ')}.`;
  }
  if (tests.length > 0 && !chooseTests(tests, choice).some(({ weight }) => weight > 0))
    return 'No test is left that is worth anything. See "only", "except" and "weights".';
  return undefined;
}
