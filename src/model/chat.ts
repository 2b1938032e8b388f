import type { Deadline } from '../core/deadline.js';
import type { ModelChoice } from '../core/providers.js';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export type JsonSchema = Record<string, unknown>;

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
  finish: 'stop' | 'length' | 'refusal';
  tokens: { input: number; output: number };
}

export interface Chat {
  /** All that shapes a reply besides the request. It holds no key. */
  identity: Omit<ModelChoice, 'apiKey'> & { params: Readonly<Record<string, unknown>> };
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
