export const CHAT_PROVIDERS = ['groq', 'openai', 'gemini', 'compatible', 'local'] as const;
export type ChatProvider = (typeof CHAT_PROVIDERS)[number];

export interface ProviderFacts {
  baseUrl?: string;
  /** The provider's own key, which is sent to no other. */
  keyVariable?: string;
  defaultModel?: string;
}

/** IBM's original weights, which are converted as they download. */
export const GRANITE_WEIGHTS = 'ibm-granite/granite-3.3-2b-instruct';

/** Where no local model is named, the first of these that can be downloaded answers. */
export const LOCAL_MODELS = [
  'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF/qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
  GRANITE_WEIGHTS,
];

export const PROVIDERS: Record<ChatProvider, ProviderFacts> = {
  groq: { baseUrl: 'https://api.groq.com/openai/v1', keyVariable: 'GROQ_API_KEY', defaultModel: 'openai/gpt-oss-120b' },
  openai: { baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY' },
  gemini: { baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai', keyVariable: 'GEMINI_API_KEY' },
  // A server with one model, such as llama.cpp's, takes any name.
  compatible: { defaultModel: 'default' },
  local: { defaultModel: LOCAL_MODELS[0] },
};

/** A chat or embedding model, and how to reach it. */
export interface ModelChoice {
  provider: ChatProvider;
  name: string;
  baseUrl?: string;
  apiKey?: string;
  /** Nobody named this model, so another of LOCAL_MODELS may stand in. */
  mayFallBack?: true;
}
