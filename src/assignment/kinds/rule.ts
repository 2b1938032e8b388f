import * as z from 'zod';
import { count, type ItemBaseSpec, itemBase, list, text } from '../fields.js';
import type { Problem } from '../problems.js';
import { MEASURED } from '../traits.js';

const constructs = list(z.enum(['goto', 'globals', 'recursion', 'loops'])).default([]);
const functions = list(
  z.string().regex(/^[A-Za-z_]\w*(::\w+)*$/, "must be a function's name, such as strtok or std::sort"),
).default([]);

export const traits = { ...MEASURED, parsesCode: true };

export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('rule'),
  forbid: functions,
  require: functions,
  forbid_headers: list(text.transform((header) => header.replace(/^[<"]|[>"]$/g, ''))).default([]),
  forbid_constructs: constructs,
  require_constructs: constructs,
  max_function_lines: count.optional(),
  max_nesting: count.optional(),
});
type Spec = z.output<typeof schema>;
export type Construct = Spec['forbid_constructs'][number];

export const load = (spec: Spec): Omit<Spec, keyof ItemBaseSpec | 'kind'> => spec;

export function* problems(spec: Spec): Generator<Problem> {
  const lists = [spec.forbid, spec.require, spec.forbid_headers, spec.forbid_constructs, spec.require_constructs];
  if (lists.flat().length === 0 && !spec.max_function_lines && !spec.max_nesting) {
    yield { place: [], cause: 'this rule checks nothing. Add a key such as "forbid" or "max_nesting".' };
  }
}
