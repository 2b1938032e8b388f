/** How findings and exchanges are read back from a file. Each format that holds them has a version of its own. */
import * as z from 'zod';
import type { Exchange } from './exchange.js';
import type { Finding, Judgment } from './finding.js';

const StoredBlock = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('prose'), text: z.string() }),
  z.object({ kind: z.literal('listing'), label: z.string(), text: z.string() }),
]);

const StoredCriterion = z.object({
  name: z.string(),
  pass: z.boolean(),
  message: z.string(),
  quote: z.string().optional(),
  verdict: z.string().optional(),
});

export const StoredJudgment = z.object({
  verdict: z.string(),
  reason: z.string(),
  advice: z.string(),
  evidence: z.array(z.object({ file: z.string(), line: z.number(), lastLine: z.number(), quote: z.string() })),
  passages: z.array(z.object({ id: z.string(), citation: z.string() })),
  votes: z.array(z.string()).optional(),
  answer: z.object({ pass: z.boolean(), score: z.number(), criteria: z.array(StoredCriterion) }).optional(),
}) satisfies z.ZodType<Judgment>;

const reported = { id: z.string(), key: z.string(), feedback: z.array(StoredBlock), review: z.string().optional() };

export const StoredFinding = z.discriminatedUnion('state', [
  z.object({
    ...reported,
    state: z.literal('graded'),
    fraction: z.number().min(0).max(1),
    facts: z.string().optional(),
    judgment: StoredJudgment.optional(),
  }),
  z.object({ ...reported, state: z.enum(['skipped', 'pending']) }),
]) satisfies z.ZodType<Finding>;

export const StoredTokens = z.object({ input: z.number(), output: z.number() });

export const StoredExchange = z.object({
  items: z.array(z.string()),
  system: z.string(),
  parts: z.array(z.string()),
  passages: z.array(z.object({ id: z.string(), citation: z.string(), score: z.number() })),
  temperature: z.number(),
  attempts: z.array(
    z.object({
      retries: z.array(z.string()),
      reply: z.string().optional(),
      problem: z.string().optional(),
      tokens: StoredTokens,
      milliseconds: z.number(),
    }),
  ),
  reused: z.literal(true).optional(),
}) satisfies z.ZodType<Exchange>;
