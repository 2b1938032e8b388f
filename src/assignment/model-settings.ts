import * as z from 'zod';
import { CHAT_PROVIDERS } from '../core/providers.js';
import { baseUrl, count, text } from './fields.js';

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
