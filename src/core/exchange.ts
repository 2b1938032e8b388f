import * as z from 'zod';

export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  /** Of the input, those that were read from the provider's cache. */
  cached: z.number().optional(),
  /** Of the input, those that were written to it. */
  written: z.number().optional(),
  /** Of the output. */
  reasoning: z.number().optional(),
});
export type Tokens = z.infer<typeof Tokens>;

export function sumTokens(all: readonly Tokens[]): Tokens {
  const sum: Tokens = { input: 0, output: 0 };
  for (const tokens of all) {
    for (const kind of Tokens.keyof().options) if (tokens[kind]) sum[kind] = (sum[kind] ?? 0) + tokens[kind];
  }
  return sum;
}

const Attempt = z.object({
  /** The endpoint's failures before it answered. */
  retries: z.array(z.string()),
  reply: z.string().optional(),
  /** What was wrong with the reply, as the model was told. */
  problem: z.string().optional(),
  tokens: Tokens,
  milliseconds: z.number(),
});
export type Attempt = z.infer<typeof Attempt>;

/** A conversation with the model about some items, as the record keeps it. */
export const Exchange = z.object({
  items: z.array(z.string()),
  system: z.string(),
  /** The user's message, in the parts that different questions share. */
  parts: z.array(z.string()),
  /** What was retrieved for it, best first. */
  passages: z.array(z.object({ id: z.string(), citation: z.string(), score: z.number() })),
  /** As it was sent. Null where the endpoint refused one. */
  temperature: z.number().nullable(),
  attempts: z.array(Attempt),
  /** It took place in an earlier run, and cost this one nothing. */
  reused: z.literal(true).optional(),
});
export type Exchange = z.infer<typeof Exchange>;
