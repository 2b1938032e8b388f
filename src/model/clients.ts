/** The providers' own SDKs, with their retries off: those outwait any deadline, and retry a spent quota. */
import type { ChatCompletionCreateParamsNonStreaming as GroqBody } from 'groq-sdk/resources/chat/completions';
import type { ChatCompletionCreateParamsNonStreaming as OpenAiBody } from 'openai/resources/chat/completions';
import { type ModelChoice, PROVIDERS } from '../core/providers.js';

export type Send = (body: object, signal: AbortSignal) => Promise<unknown>;

/** An answer other than success. The SDKs' own errors hide some bodies, such as Gemini's. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    readonly headers: Headers,
    readonly body: string,
  ) {
    super(`HTTP ${status}`);
  }
}

/** The SDKs add headers from the environment, which were meant for their own provider. */
const SENT_HEADERS = /^(accept|content-type|user-agent|x-stainless-.*)$/;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export async function openClient({ provider, baseUrl = '', apiKey }: ModelChoice): Promise<Send> {
  const { origin, pathname, searchParams } = new URL(baseUrl);
  // Azure's portal shows a deployment's whole address, with a query, which people paste as it is.
  const path = pathname.replace(/(\/chat\/completions)?\/*$/, '') || (PROVIDERS[provider].basePath ?? '');
  const { keyHeader } = PROVIDERS[searchParams.has('api-version') ? 'azure' : provider];
  const isOwnHeader = (name: string) =>
    SENT_HEADERS.test(name) || (provider === 'openai' && name.startsWith('openai-'));
  const options = {
    apiKey: apiKey ?? 'none',
    baseURL: origin + path,
    defaultQuery: Object.fromEntries(searchParams),
    maxRetries: 0,
    timeout: LONGEST_TIMEOUT_MS,
    logLevel: 'off' as const,
    async fetch(url: string | URL | Request, init?: RequestInit) {
      const headers = [...new Headers(init?.headers)].filter(([name]) => isOwnHeader(name));
      if (apiKey) headers.push(keyHeader ? [keyHeader, apiKey] : ['authorization', `Bearer ${apiKey}`]);
      const response = await fetch(url, { ...init, headers });
      if (response.ok) return response;
      throw new Refused(response.status, response.headers, await response.text());
    },
  };
  if (provider === 'groq') {
    const { Groq } = await import('groq-sdk');
    const groq = new Groq(options);
    // The SDK's own path starts with /openai/v1, which our base URL holds already.
    return (body, signal) => groq.chat.completions.create(body as GroqBody, { signal, path: '/chat/completions' });
  }
  const { OpenAI } = await import('openai');
  const openai = new OpenAI(options);
  return (body, signal) => openai.chat.completions.create(body as OpenAiBody, { signal });
}
