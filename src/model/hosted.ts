/**
 * Gets one reply out of an OpenAI-style endpoint, however it misbehaves, or says why there is none.
 * What one request meets changes another only where the endpoint's code says that it concerns the account or the model.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from 'async-mutex';
import pRetry from 'p-retry';
import { untilAborted } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import { PROVIDERS } from '../core/providers.js';
import { duration } from '../core/text.js';
import { type Chat, type ChatReply, type ChatRequest, estimateTokens } from './chat.js';
import { openClient } from './clients.js';
import { readCompletion, wasCut } from './completion.js';
import { type Dialect, firstDialect, requestBody, simplerDialect } from './dialect.js';
import { type Failure, readFailure } from './failures.js';
import type { ChatOptions } from './open-chat.js';
import { Patience } from './patience.js';
import { RateLimiter } from './rate-limiter.js';

/** With jitter, because a whole class is turned away at the same moment. */
const BACKOFF = { retries: Number.POSITIVE_INFINITY, minTimeout: 200, maxTimeout: 20_000, randomize: true };
/** Stopping this early leaves time to report the provider's own words. */
const MARGIN_MS = 500;
const SHORTEST_WAIT_SHOWN_MS = 2000;

const RETRIED = {
  unreachable: { tries: 4, cure: 'Check GRADER_BASE_URL and the network, then grade again.' },
  stalled: { tries: 10, cure: 'Grade again once the provider has recovered.' },
  passing: { tries: 10, cure: 'Grade again once the provider has recovered.' },
  limited: {
    tries: Number.POSITIVE_INFINITY,
    cure: "The provider's rate limit outlasts the deadline: grade again later, or move to a larger plan.",
  },
};
const REJECTED = 'If that does not name the cause, check the key, the model\'s name, and "params" in the rubric.';

/** Its message is what staff read if no later try does better. */
class FailedTry extends GraderFault {
  constructor(
    message: string,
    readonly failure: Failure,
  ) {
    super(message);
  }
}

export async function openHosted(options: ChatOptions): Promise<Chat['complete']> {
  const facts = PROVIDERS[options.provider];
  const mayCut = facts.cutsPrompts || options.baseUrl !== facts.baseUrl;
  const send = await openClient(options);
  const slots = new Semaphore(options.concurrency);
  const limiter = new RateLimiter(options.rate);
  const patience = new Patience();
  const hideKey = (text: string) => (options.apiKey ? text.replaceAll(options.apiKey, '[key]') : text);
  let usualDialect = firstDialect(facts, options.name);
  let accountFault: GraderFault | undefined;
  let waitShownUntil = 0;

  async function tryOnce(request: ChatRequest, dialect: Dialect, stalls: number): Promise<ChatReply> {
    if (accountFault) throw accountFault;
    const { input, output } = estimateTokens(request);
    const settle = await limiter.admit(
      input + (facts.reservesOutput ? request.maxTokens : output),
      request.deadline.signal,
    );
    const body = requestBody(options.name, request, dialect, options.params);
    const temperature = typeof body.temperature === 'number' ? body.temperature : null;
    const watch = patience.watch(request.deadline, stalls);
    try {
      const reply = readCompletion(await untilAborted(send(body, watch.signal), watch.signal));
      watch.answered();
      settle(reply.tokens.input + reply.tokens.output);
      return { ...reply, text: hideKey(reply.text), temperature };
    } catch (error) {
      request.deadline.signal.throwIfAborted();
      const failure: Failure = watch.signal.aborted
        ? { kind: 'stalled', what: `no reply in ${duration(watch.elapsedMs() / 1000)}` }
        : readFailure(error, facts);
      request.onRetry(hideKey(failure.what));
      if (failure.kind === 'malformed') {
        // It is empty where reasoning used up the limit.
        const finish = /^\s*$|max completion tokens/.test(failure.generation) ? 'length' : 'stop';
        return { text: hideKey(failure.generation), finish, tokens: { input: 0, output: 0 }, temperature };
      }
      const cure =
        'cure' in failure ? failure.cure : failure.kind === 'rejected' ? REJECTED : RETRIED[failure.kind].cure;
      const message = hideKey(`${options.name} at ${options.baseUrl} failed (${failure.what}). ${cure}`);
      if (failure.kind === 'account') accountFault = new GraderFault(message);
      if (failure.kind === 'rejected' && failure.complaint.holdsForAll && dialect === usualDialect) {
        usualDialect = simplerDialect(dialect, failure.complaint) ?? dialect;
      }
      throw new FailedTry(message, failure);
    } finally {
      watch.release();
    }
  }

  /** False where the wait would pass the deadline. */
  async function waitAsAsked(failure: Failure, { deadline }: ChatRequest): Promise<boolean> {
    const waitMs = ('waitMs' in failure && failure.waitMs) || 0;
    const isInTime = waitMs + MARGIN_MS < deadline.remainingMs();
    const until = performance.now() + waitMs;
    // Many requests are told of one wait.
    if (waitMs >= SHORTEST_WAIT_SHOWN_MS && Math.abs(until - waitShownUntil) >= SHORTEST_WAIT_SHOWN_MS) {
      waitShownUntil = until;
      const wait = duration(waitMs / 1000);
      const reason = `${failure.kind === 'limited' ? "the provider's rate limit" : 'the provider'} (${hideKey(failure.what)})`;
      options.progress.note(
        isInTime ? `Waiting ${wait} for ${reason}.` : `There is no time to wait ${wait} for ${reason}.`,
      );
    }
    if (!isInTime) return false;
    if (failure.kind === 'limited') limiter.holdFor(waitMs);
    await sleep(waitMs, undefined, { signal: deadline.signal });
    return true;
  }

  async function persist(request: ChatRequest): Promise<ChatReply> {
    const failures: Failure['kind'][] = [];
    const countOf = (kind: Failure['kind']) => failures.filter((each) => each === kind).length;
    let own: Dialect | undefined;
    let sent = usualDialect;
    const once = () =>
      slots.runExclusive(() => {
        sent = own ?? usualDialect;
        return tryOnce(request, sent, countOf('stalled'));
      });
    return pRetry(once, {
      ...BACKOFF,
      signal: request.deadline.signal,
      maxRetryTime: Math.max(0, request.deadline.remainingMs() - MARGIN_MS),
      // A simpler request can go at once.
      shouldConsumeRetry: ({ error }) => !(error instanceof FailedTry && error.failure.kind === 'rejected'),
      shouldRetry({ error }) {
        if (!(error instanceof FailedTry)) return false;
        const { failure } = error;
        failures.push(failure.kind);
        if (failure.kind === 'rejected') {
          own = simplerDialect(sent, failure.complaint);
          return own !== undefined;
        }
        if ('cure' in failure || failure.kind === 'malformed') return false;
        return countOf(failure.kind) < RETRIED[failure.kind].tries && waitAsAsked(failure, request);
      },
    });
  }

  return async (request) => {
    const reply = await persist(request);
    if (!mayCut || !(await wasCut(request.messages, reply.tokens.input))) return reply;
    throw new GraderFault(
      `The server read only ${reply.tokens.input} tokens of a longer prompt. Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH).`,
    );
  };
}
