/** Chat with a model behind an endpoint, in the dialect that the endpoint turns out to take. */
import { setTimeout as sleep } from 'node:timers/promises';
import { GraderFault } from '../core/errors.js';
import { once } from '../core/once.js';
import { PROVIDERS } from '../core/providers.js';
import { type Chat, type ChatReply, type ChatRequest, estimateTokens } from './chat.js';
import { readCompletion, wasCut } from './completion.js';
import { concernsModel, type Dialect, firstDialect, requestBody, simplerDialect } from './dialect.js';
import { FailedRequest, openEndpoint } from './endpoint.js';
import type { ChatOptions } from './open-chat.js';

/** Families in which some models refuse a temperature. The first request goes ahead, so that only it is refused. */
const MAY_REFUSE = /anthropic|claude|\bo\d\b|gpt-[5-9]/i;
/** A refusal comes much sooner than a reply. */
const HEAD_START_MS = 2000;

export async function openHosted(options: ChatOptions): Promise<Chat['complete']> {
  const { provider, name, params } = options;
  const facts = PROVIDERS[provider];
  const mayCut = facts.cutsPrompts || options.baseUrl !== facts.baseUrl;
  const { post, hideKey } = await openEndpoint('/chat/completions', options);
  const firstAnswer = new AbortController();
  const headStart = once(() => sleep(HEAD_START_MS, undefined, { signal: firstAnswer.signal }).catch(() => {}));
  let usualDialect = firstDialect(facts, name);
  let requests = 0;

  async function ask(request: ChatRequest, own?: Dialect): Promise<ChatReply> {
    const { input, output } = estimateTokens(request);
    let sent = usualDialect;
    let simpler: Dialect | undefined;
    let temperature: number | null = null;
    try {
      const reply = await post({
        body() {
          sent = own ?? usualDialect;
          const body = requestBody(name, request, sent, params);
          temperature = typeof body.temperature === 'number' ? body.temperature : null;
          return body;
        },
        read: readCompletion,
        deadline: request.deadline,
        tokens: {
          estimate: input + (facts.reservesOutput ? request.maxTokens : output),
          countIn: ({ tokens }) => tokens.input + tokens.output,
        },
        onFailure({ kind, what, details }) {
          request.onRetry(what);
          if (kind !== 'rejected' || !details) return;
          simpler = simplerDialect(sent, details);
          if (simpler && sent === usualDialect && concernsModel(details)) usualDialect = simpler;
        },
      }).finally(() => firstAnswer.abort());
      return { ...reply, temperature };
    } catch (error) {
      if (simpler) return ask(request, simpler);
      if (!(error instanceof FailedRequest && error.failure.kind === 'bad-json')) throw error;
      const text = error.failure.details?.failed_generation ?? '';
      // It is empty where reasoning used up the limit.
      const finish = /^\s*$|max completion tokens/.test(text) ? 'length' : 'stop';
      return { text, finish, tokens: { input: 0, output: 0 }, temperature };
    }
  }

  return async (request) => {
    if (requests++ > 0 && MAY_REFUSE.test(`${provider} ${name}`)) await headStart();
    const reply = await ask(request);
    if (mayCut && (await wasCut(request.messages, reply.tokens.input))) {
      throw new GraderFault(
        `The server read only ${reply.tokens.input} tokens of a longer prompt. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).`,
      );
    }
    return { ...reply, text: hideKey(reply.text) };
  };
}
