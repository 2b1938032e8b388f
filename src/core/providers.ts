export interface ProviderFacts {
  baseUrl?: string;
  /** What follows an address that has no path. */
  basePath?: string;
  /** The provider's own key, which is sent to no other. */
  keyVariable?: string;
  /** In place of `Authorization: Bearer`. */
  keyHeader?: string;
  defaultModel?: string;
  /** It may ignore `max_completion_tokens` without a word. */
  prefersMaxTokens?: true;
  /** It ignores `response_format` without a word, so the prompt must spell the schema out. */
  ignoresSchema?: true;
  /** It may cut a long prompt without a word. */
  cutsPrompts?: true;
  /** Its limit on tokens a minute counts the output that a request allows. */
  reservesOutput?: true;
  /** The models that charge for writing to the cache, and must be told where the shared part of a prompt ends. */
  marksCacheFor?: RegExp;
}

/** IBM's original weights, which are converted as they download. */
export const GRANITE_WEIGHTS = 'ibm-granite/granite-3.3-2b-instruct';

/** Where no local model is named, the first of these that can be downloaded answers. */
export const LOCAL_MODELS = [
  'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF/qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
  GRANITE_WEIGHTS,
];

const PAID_CACHE = /\bgpt-(5\.([6-9]|\d\d)|[6-9])/i;

const FACTS = {
  groq: {
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    defaultModel: 'openai/gpt-oss-120b',
    reservesOutput: true,
  },
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY', marksCacheFor: PAID_CACHE },
  gemini: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai', keyVariable: 'GEMINI_API_KEY' },
  azure: {
    basePath: '/openai/v1',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    keyHeader: 'api-key',
    marksCacheFor: PAID_CACHE,
  },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY', ignoresSchema: true },
  openrouter: {
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    prefersMaxTokens: true,
    marksCacheFor: PAID_CACHE,
  },
  ollama: { baseUrl: 'http://localhost:11434/v1', basePath: '/v1', prefersMaxTokens: true, cutsPrompts: true },
  // A server with one model, such as llama.cpp's, takes any name.
  compatible: { defaultModel: 'default', prefersMaxTokens: true, cutsPrompts: true },
  local: { defaultModel: LOCAL_MODELS[0] },
} satisfies Record<string, ProviderFacts>;

export type ChatProvider = keyof typeof FACTS;
export const PROVIDERS: Record<ChatProvider, ProviderFacts> = FACTS;
export const CHAT_PROVIDERS = Object.keys(FACTS) as ChatProvider[];

/** A chat or embedding model, and how to reach it. */
export interface ModelChoice {
  provider: ChatProvider;
  name: string;
  baseUrl?: string;
  apiKey?: string;
  /** Nobody named this model, so another of LOCAL_MODELS may stand in. */
  mayFallBack?: true;
}
