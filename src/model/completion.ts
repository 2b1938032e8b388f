/** Reads an answer whose status was a success. */
import * as z from 'zod';
import type { Tokens } from '../core/exchange.js';
import type { ChatReply, Message } from './chat.js';
import { throwIfError } from './client.js';

const Parts = z.array(z.object({ text: z.string().catch('') }));
const Choice = z.object({
  message: z
    .object({
      content: z.union([z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join(''))]).catch(''),
      refusal: z.string().catch(''),
    })
    .nullish(),
  finish_reason: z.string().catch('stop'),
  error: z.unknown().optional(),
});
const count = z.number().min(0).catch(0);
const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined),
  completion_tokens_details: z.object({ reasoning_tokens: count }).optional().catch(undefined),
});
const Completion = z.object({ choices: z.array(Choice).catch([]), usage: Usage.catch(() => Usage.parse({})) });

export function readCompletion(body: unknown): ChatReply {
  const { choices, usage } = Completion.parse({ ...Object(body) });
  const [choice] = choices;
  throwIfError(choice);
  if (choice?.finish_reason === 'error') throw new Error('the model stopped with an error');
  const tokens = tokensOf(usage);
  if (choice?.finish_reason.startsWith('content_filter')) return { text: '', finish: 'filtered', tokens };
  const finish = choice?.finish_reason === 'length' ? 'length' : 'stop';
  if (!choice?.message && finish !== 'length') throw new Error('the answer is not a chat completion');
  const { content = '', refusal = '' } = choice?.message ?? {};
  return refusal ? { text: refusal, finish: 'refusal', tokens } : { text: content, finish, tokens };
}

function tokensOf(usage: z.output<typeof Usage>): Tokens {
  const input = usage.prompt_tokens;
  // Gemini bills its thinking, and shows it only in the total.
  const unlisted = input > 0 ? Math.max(0, usage.total_tokens - input - usage.completion_tokens) : 0;
  const details = {
    cached: usage.prompt_tokens_details?.cached_tokens,
    written: usage.prompt_tokens_details?.cache_write_tokens,
    reasoning: unlisted || usage.completion_tokens_details?.reasoning_tokens,
  };
  const given = Object.entries(details).filter(([, tokens]) => tokens);
  return { input, output: usage.completion_tokens + unlisted, ...Object.fromEntries(given) };
}

/** No context is so small that half of it is less. */
const SHORTEST_CUT = 1000;

/**
 * Ollama cuts a long prompt to about half of its context, and its older releases to all of it. Tokenizers differ, but
 * none needs a third fewer tokens than ours.
 */
export async function wasCut(messages: readonly Message[], tokensRead: number): Promise<boolean> {
  if (tokensRead < SHORTEST_CUT) return false;
  const { countTokens } = await import('gpt-tokenizer');
  const sent = countTokens(messages.map(({ content }) => content).join('\n'), { disallowedSpecial: new Set() });
  const fillsContext = tokensRead >= 4096 && Number.isInteger(Math.log2(tokensRead));
  return tokensRead < sent * (fillsContext ? 0.95 : 2 / 3);
}
