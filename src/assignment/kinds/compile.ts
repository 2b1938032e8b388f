import * as z from 'zod';
import { itemBase } from '../fields.js';
import { MEASURED } from '../traits.js';

export const traits = { ...MEASURED, subject: 'build' } as const;

export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('compile'),
  warnings: z.enum(['allow', 'deny']).default('allow'),
});

export const load = (spec: z.output<typeof schema>) => ({ denyWarnings: spec.warnings === 'deny' });
