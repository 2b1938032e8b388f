import * as z from 'zod';
import { GraderFault } from '../core/errors.js';
import type { ChatReply, ChatRequest } from './chat.js';

const Parts = z.array(z.object({ text: z.string().catch('') }));
const Completion = z.object({
  choices: z.array(
    z.object({
      message: z.object({
        content: z.union([z.string(), Parts.transform((parts) => parts.map(({ text }) => text).join(''))]).catch(''),
        refusal: z.string().catch(''),
      }),
      finish_reason: z.string().catch('stop'),
    }),
  ),
  usage: z
    .object({ prompt_tokens: z.number().min(0), completion_tokens: z.number().min(0) })
    .catch({ prompt_tokens: 0, completion_tokens: 0 }),
});

export async function readCompletion(body: unknown, request: ChatRequest): Promise<ChatReply> {
  const completion = Completion.safeParse(body).data;
  const choice = completion?.choices[0];
  if (!completion || !choice) throw new Error('the answer is not a chat completion');
  const { message, finish_reason: reason } = choice;
  const tokens = { input: completion.usage.prompt_tokens, output: completion.usage.completion_tokens };
  if (await wasCut(request, tokens.input)) {
    throw new GraderFault(
      `The server read only ${tokens.input} tokens of a longer prompt. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).`,
    );
  }
  if (message.refusal || reason === 'content_filter') return { text: message.refusal, finish: 'refusal', tokens };
  return { text: message.content, finish: reason === 'length' ? 'length' : 'stop', tokens };
}

/** Ollama cuts a prompt to its context without a word. The sign is a count at a power of two, well short of ours. */
async function wasCut({ messages }: ChatRequest, tokensRead: number): Promise<boolean> {
  const context = 2 ** Math.round(Math.log2(tokensRead));
  if (context < 2048 || Math.abs(tokensRead - context) > 16) return false;
  const { countTokens } = await import('gpt-tokenizer');
  const sent = countTokens(messages.map(({ content }) => content).join('\n'), { disallowedSpecial: new Set() });
  return sent > tokensRead * 1.05;
}
