import * as z from 'zod';
import { baseUrl, count, filledList, path, text } from './fields.js';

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
