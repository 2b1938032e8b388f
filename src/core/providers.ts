export const CHAT_PROVIDERS = [
  'groq',
  'openai',
  'gemini',
  'azure',
  'anthropic',
  'openrouter',
  'ollama',
  'compatible',
  'local',
] as const;
export type ChatProvider = (typeof CHAT_PROVIDERS)[number];

/** What an error's code tells us. */
export type Cause = 'wrong-key' | 'no-credit' | 'spending-limit' | 'no-model' | 'too-long' | 'filtered' | 'bad-json';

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
  /** Its own error codes, besides OpenAI's. */
  codes?: Readonly<Record<string, Cause>>;
}

export const OPENAI_CODES: Readonly<Record<string, Cause>> = {
  invalid_api_key: 'wrong-key',
  insufficient_quota: 'no-credit',
  model_not_found: 'no-model',
  context_length_exceeded: 'too-long',
  content_filter: 'filtered',
  content_policy_violation: 'filtered',
};

/** IBM's original weights, which are converted as they download. */
export const GRANITE_WEIGHTS = 'ibm-granite/granite-3.3-2b-instruct';

/** Where no local model is named, the first of these that can be downloaded answers. */
export const LOCAL_MODELS = [
  'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF/qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
  GRANITE_WEIGHTS,
];

const KNOWN = {
  groq: {
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    defaultModel: 'openai/gpt-oss-120b',
    reservesOutput: true,
    codes: { json_validate_failed: 'bad-json', blocked_api_access: 'spending-limit', model_decommissioned: 'no-model' },
  },
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    marksCacheFor: /^gpt-(5\.[6-9]|[6-9])/,
  },
  gemini: {
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
    codes: { API_KEY_INVALID: 'wrong-key' },
  },
  azure: {
    basePath: '/openai/v1',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    keyHeader: 'api-key',
    codes: { DeploymentNotFound: 'no-model' },
  },
  anthropic: { baseUrl: 'https://api.anthropic.com/v1', keyVariable: 'ANTHROPIC_API_KEY', ignoresSchema: true },
  openrouter: { baseUrl: 'https://openrouter.ai/api/v1', keyVariable: 'OPENROUTER_API_KEY', prefersMaxTokens: true },
  ollama: { baseUrl: 'http://localhost:11434/v1', basePath: '/v1', prefersMaxTokens: true, cutsPrompts: true },
} satisfies Record<string, ProviderFacts>;

export const PROVIDERS: Record<ChatProvider, ProviderFacts> = {
  ...KNOWN,
  // Any of the others may be behind it. A server with one model, such as llama.cpp's, takes any name.
  compatible: {
    defaultModel: 'default',
    prefersMaxTokens: true,
    cutsPrompts: true,
    codes: Object.assign({}, ...Object.values<ProviderFacts>(KNOWN).map(({ codes }) => codes)),
  },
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
