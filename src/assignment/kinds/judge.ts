import * as z from 'zod';
import { DEFAULT_LEVELS, type Example, itemBase, levels, path, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import { type Problem, suggest } from '../problems.js';

export const traits = { gradedBy: 'model', inherits: ['files', 'statement', 'starter'] } as const;

export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('judge'),
  ask: text,
  levels: levels.default(DEFAULT_LEVELS),
  examples: z.array(z.strictObject({ file: path, verdict: text, why: text.optional() })).default([]),
  comments: z.boolean().default(false),
  absence: z.boolean().default(false),
  show_solution: z.boolean().default(false),
  show_tests: z.boolean().default(true),
  feedback: z.boolean().default(true),
});
type Spec = z.output<typeof schema>;

export function load(spec: Spec, { place, files, statement }: ItemContext) {
  const examples = spec.examples.map(
    ({ file, verdict, why }, index): Example => ({
      text: files.text(file, [...place, 'examples', index, 'file']),
      verdict,
      why,
    }),
  );
  return {
    ...(spec as Pick<Spec, 'ask' | 'levels' | 'comments' | 'absence' | 'feedback'>),
    examples,
    statement,
    showSolution: spec.show_solution,
    showTests: spec.show_tests,
    asks: [spec.ask],
    needs: { solution: spec.show_solution },
  };
}

export function* problems(spec: Spec, rubric: { solution?: string }): Generator<Problem> {
  if (spec.show_solution && !rubric.solution)
    yield { place: ['show_solution'], cause: 'the rubric names no "solution" to show.' };
  const names = spec.levels.map((level) => level.name);
  if (new Set(names).size < names.length) yield { place: ['levels'], cause: 'two levels have the same name.' };
  for (const [index, { verdict }] of spec.examples.entries()) {
    if (names.includes(verdict)) continue;
    yield {
      place: ['examples', index, 'verdict'],
      cause: `"${verdict}" is not a level of this item.${suggest(verdict, names)}`,
    };
  }
}
