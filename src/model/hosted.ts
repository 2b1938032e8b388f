/** Gets one reply out of an OpenAI-style endpoint, however it misbehaves, or says why there is none. */

import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from 'async-mutex';
import { deadlineIn, untilAborted } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import type { Chat, ChatReply, ChatRequest } from './chat.js';
import { openClient } from './clients.js';
import { readCompletion } from './completion.js';
import { type Dialect, PREFERRED, requestBody, simplerDialect } from './dialect.js';
import { type Failure, readFailure } from './failures.js';
import type { ChatOptions } from './open-chat.js';
import { RateLimiter } from './rate-limiter.js';

const MOST_TRIES = { unreachable: 4, passing: 10, limited: Number.POSITIVE_INFINITY };
const BACKOFF_MS = { first: 400, longest: 20_000 };
/** A request may take this share of the time left, so that one that stalls can be tried again. */
const PATIENCE = { share: 1 / 3, leastMs: 2000 };

export async function openHosted(options: ChatOptions): Promise<Chat['complete']> {
  const send = await openClient(options);
  const slots = new Semaphore(options.concurrency);
  const limiter = new RateLimiter(options.rate);
  const hideKey = (text: string) => (options.apiKey ? text.replaceAll(options.apiKey, '[key]') : text);
  const fault = (what: string, cure: string) =>
    new GraderFault(hideKey(`${options.name} at ${options.baseUrl} failed (${what}). ${cure}`));
  let dialect = PREFERRED;
  let broken: GraderFault | undefined;

  async function tryOnce(request: ChatRequest): Promise<{ reply: ChatReply } | { failure: Failure; sent: Dialect }> {
    if (broken) throw broken;
    const settle = await limiter.admit(request);
    const sent = dialect;
    const patienceMs = Math.max(PATIENCE.leastMs, request.deadline.remainingMs() * PATIENCE.share);
    const { signal, release } = deadlineIn(patienceMs / 1000, request.deadline.signal);
    try {
      const body = requestBody(options.name, request, sent, options.params);
      const reply = await readCompletion(await untilAborted(send(body, signal), signal), request);
      settle(reply.tokens.input + reply.tokens.output);
      return { reply };
    } catch (error) {
      request.deadline.signal.throwIfAborted();
      if (error instanceof GraderFault) throw error;
      const stalled: Failure = { kind: 'passing', what: `no reply in ${Math.round(patienceMs / 1000)} s` };
      return { failure: signal.aborted ? stalled : readFailure(error), sent };
    } finally {
      release();
    }
  }

  return async (request) => {
    for (let tries = 1; ; tries += 1) {
      request.deadline.signal.throwIfAborted();
      const result = await slots.runExclusive(() => tryOnce(request));
      if ('reply' in result) return { ...result.reply, text: hideKey(result.reply.text) };
      const { failure, sent } = result;
      request.onRetry(hideKey(failure.what));

      switch (failure.kind) {
        case 'malformed':
          return {
            text: failure.generation,
            finish: /max completion tokens/.test(failure.generation) ? 'length' : 'stop',
            tokens: { input: 0, output: 0 },
          };
        case 'too-long':
          throw fault(failure.what, failure.cure);
        case 'permanent':
          broken = fault(failure.what, failure.cure);
          throw broken;
        case 'rejected': {
          const next = simplerDialect(failure.complaint, sent, dialect);
          if (!next) throw fault(failure.what, 'Check the model\'s name, and "params" in the rubric.');
          dialect = next;
          break;
        }
        default: {
          const waitMs = backoffMs(tries) + ((failure.kind === 'limited' && failure.waitMs) || 0);
          if (tries >= MOST_TRIES[failure.kind] || waitMs >= request.deadline.remainingMs()) {
            throw fault(failure.what, CURES[failure.kind]);
          }
          if (failure.kind === 'limited') limiter.holdFor(failure.waitMs ?? 0);
          await sleep(waitMs, undefined, { signal: request.deadline.signal });
        }
      }
    }
  };
}

const CURES = {
  unreachable: 'Check GRADER_BASE_URL and the network, then grade again.',
  passing: 'Grade again once the provider has recovered.',
  limited: "The provider's rate limit outlasts the deadline: grade again later, or move to a larger plan.",
};

/** With jitter, because a whole class is turned away at the same moment. */
function backoffMs(tries: number): number {
  return Math.min(BACKOFF_MS.longest, BACKOFF_MS.first * 2 ** (tries - 1)) * (0.5 + Math.random() / 2);
}
