import * as z from 'zod';
import { count } from './fields.js';

export const policy = z
  .strictObject({
    late: z.strictObject({
      per_day: z.number().refine((share) => share >= 0 && share <= 1, 'is a share of the score: write 0.1 for 10%'),
      grace_minutes: z.number().min(0).default(0),
    }),
    submissions: z.strictObject({
      max: count,
      per_hours: z.number().positive().optional(),
      applies_to: z.enum(['all', 'model']).default('all'),
    }),
  })
  .partial()
  .prefault({});
