import * as z from 'zod';
import { DEFAULT_LEVELS, itemBase, levels, text } from '../fields.js';

export const traits = { gradedBy: 'staff', inherits: [] } as const;

/** Only a person grades it, with an override. */
export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('staff'),
  ask: text,
  levels: levels.default(DEFAULT_LEVELS),
});

export const load = ({ ask, levels }: z.output<typeof schema>) => ({ asks: [ask], levels });
