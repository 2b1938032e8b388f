/** The rubric's keys that hold settings for the whole assignment. */
import * as z from 'zod';
import { CHAT_PROVIDERS } from '../core/providers.js';
import { baseUrl, count, filledList, fraction, path, text } from './fields.js';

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

/** The `repair` key: the search for a small edit that makes the visible cases pass. */
const repairSettings = z.strictObject({
  credit: fraction.default(0),
  show: z.enum(['none', 'line', 'fix']).default('line'),
  max_tokens: count.default(12),
  model: z.boolean().default(false),
});
export type RepairSettings = z.output<typeof repairSettings>;

/** `repair: true` is short for the defaults. */
export const repair = z
  .preprocess((value) => (value === true ? {} : value === false ? undefined : value), repairSettings.optional())
  .optional();

export const textbook = z.strictObject({
  sources: filledList(path),
  top_k: count.max(20).default(3),
  rerank: z.boolean().default(true),
  embedder: z
    .strictObject({
      provider: z.enum(['local', 'openai', 'compatible']).default('local'),
      name: text.optional(),
      base_url: baseUrl.optional(),
    })
    .prefault({}),
});

const dollars = z.number().min(0);

export const model = z
  .strictObject({
    provider: z.enum(CHAT_PROVIDERS).optional(),
    name: text.optional(),
    base_url: baseUrl.optional(),
    max_attempts: count.max(10).default(3),
    votes: count.max(9).default(1),
    calls: z.enum(['per-item', 'per-criterion']).default('per-item'),
    when: z.enum(['always', 'after_due']).default('always'),
    concurrency: count.max(1000).optional(),
    params: z.record(z.string(), z.json()).default({}),
    rate: z.strictObject({ requests: z.number().positive(), tokens: z.number().positive() }).partial().optional(),
    price: z
      .strictObject({
        input: dollars,
        output: dollars,
        cached_input: dollars.optional(),
        cache_write: dollars.optional(),
      })
      .optional(),
  })
  .prefault({});
