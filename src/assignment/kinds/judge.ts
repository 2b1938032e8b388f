import * as z from 'zod';
import { DEFAULT_LEVELS, itemBase, levels, path, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import { type Problem, suggest } from '../problems.js';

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

export interface Example {
  code: string;
  verdict: string;
  why?: string;
}

export interface Details extends Pick<Spec, 'ask' | 'levels' | 'comments' | 'absence' | 'feedback'> {
  examples: Example[];
  statement?: string;
  showSolution: boolean;
  showTests: boolean;
}

export function load(spec: Spec, { place, files, statement }: ItemContext): Details {
  const examples = spec.examples.map(({ file, verdict, why }, index) => ({
    code: files.text(file, [...place, 'examples', index, 'file']),
    verdict,
    why,
  }));
  return { ...spec, examples, statement, showSolution: spec.show_solution, showTests: spec.show_tests };
}

export function* problems(spec: Spec): Generator<Problem> {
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
