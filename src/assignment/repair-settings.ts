/** The `repair` key: the search for a small edit that makes the visible cases pass. */
import * as z from 'zod';
import { count, fraction } from './fields.js';

const settings = z.strictObject({
  credit: fraction.default(0),
  show: z.enum(['none', 'line', 'fix']).default('line'),
  max_tokens: count.default(12),
  model: z.boolean().default(false),
});
export type RepairSettings = z.output<typeof settings>;

/** `repair: true` is short for the defaults. */
export const repair = z
  .preprocess((value) => (value === true ? {} : value === false ? undefined : value), settings.optional())
  .optional();
