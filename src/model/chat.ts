import type { Deadline } from '../core/deadline.js';
import type { Tokens } from '../core/exchange.js';
import type { ModelChoice } from '../core/providers.js';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export type JsonSchema = Record<string, unknown>;

/** In a grammar, a string that ends at its first full stop. Each word costs a local model a tenth of a second. */
export const ONE_SENTENCE = { type: 'string', maxLength: 300 };
export const TWO_SENTENCES = { type: 'string', maxLength: 600 };

export interface ChatRequest {
  messages: readonly Message[];
  schema: JsonSchema;
  /** A narrower schema than providers accept, for a model whose output we constrain ourselves. */
  grammar: JsonSchema;
  temperature: number;
  /** Reasoning counts too. */
  maxTokens: number;
  deadline: Deadline;
  /** Hears of each failed try on the way to the reply, for the audit record. */
  onRetry(what: string): void;
}

export interface ChatReply {
  text: string;
  finish: 'stop' | 'length' | 'refusal' | 'filtered';
  tokens: Tokens;
  /** As it was sent, where that may differ from the request's. Null where none was. */
  temperature?: number | null;
}

export const FILTERED =
  "The provider's content filter blocked this submission's prompt or its reply. Grade the item yourself, or relax the filter.";

export interface Chat {
  /** All that shapes a reply besides the request. It holds no key. */
  identity: Omit<ModelChoice, 'apiKey' | 'mayFallBack'> & { params: Readonly<Record<string, unknown>> };
  /** Settles which model will answer, where that depends on a download. Call it before `identity` goes into a key. */
  identify?(): Promise<void>;
  /** Rejects with a GraderFault where no reply can be had. */
  complete(request: ChatRequest): Promise<ChatReply>;
}

const TOKENS_IN_A_REPLY = 300;

/** Before the provider has counted. Code has shorter tokens than prose. */
export function estimateTokens({ messages }: Pick<ChatRequest, 'messages'>): ChatReply['tokens'] {
  return {
    input: Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / 3.5),
    output: TOKENS_IN_A_REPLY,
  };
}
