/** The providers' own SDKs, with their retries off: those outwait any deadline, and retry a spent quota. */
import * as z from 'zod';
import { type ModelChoice, PROVIDERS } from '../core/providers.js';

export type Route = '/chat/completions' | '/embeddings';

/** An answer other than success. The SDKs' own errors hide some bodies, such as Gemini's. */
export class ErrorAnswer extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
    readonly headers = new Headers(),
  ) {
    super(`HTTP ${status}`);
  }
}

const WithStatus = z.object({ code: z.int().min(400).max(599) });

/** A gateway may send its 200 before the model behind it has failed. */
export function throwIfError(part: unknown): void {
  const { error } = Object(part);
  if (!error) return;
  const body = typeof error === 'string' ? error : JSON.stringify(error);
  throw new ErrorAnswer(WithStatus.safeParse(error).data?.code ?? 200, body);
}

/** The SDKs add headers from the environment, which were meant for their own provider. */
const SENT_HEADERS = /^(accept|content-type|user-agent|x-stainless-.*)$/;
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export async function openClient({ provider, baseUrl = '', apiKey }: ModelChoice) {
  const { origin, pathname, searchParams } = new URL(baseUrl);
  // Azure's portal shows a deployment's whole address, with a query, which people paste as it is.
  const path = pathname.replace(/(\/chat\/completions)?\/*$/, '') || (PROVIDERS[provider].basePath ?? '');
  const { keyHeader } = PROVIDERS[searchParams.has('api-version') ? 'azure' : provider];
  const isOwnHeader = (name: string) =>
    SENT_HEADERS.test(name) || (provider === 'openai' && name.startsWith('openai-'));
  const Sdk = provider === 'groq' ? (await import('groq-sdk')).Groq : (await import('openai')).OpenAI;
  const sdk = new Sdk({
    apiKey: apiKey || 'none',
    baseURL: origin + path,
    defaultQuery: Object.fromEntries(searchParams),
    maxRetries: 0,
    timeout: LONGEST_TIMEOUT_MS,
    logLevel: 'off',
    async fetch(url: string | URL | Request, init?: RequestInit) {
      const headers = [...new Headers(init?.headers)].filter(([name]) => isOwnHeader(name));
      if (apiKey) headers.push(keyHeader ? [keyHeader, apiKey] : ['authorization', `Bearer ${apiKey}`]);
      const response = await fetch(url, { ...init, headers });
      if (response.ok) return response;
      throw new ErrorAnswer(response.status, await response.text(), response.headers);
    },
  });
  return (route: Route, body: object, signal: AbortSignal): Promise<unknown> => sdk.post(route, { body, signal });
}
