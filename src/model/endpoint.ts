/**
 * Gets one answer out of an OpenAI-style endpoint, however it misbehaves, or says why there is none.
 * What one request meets changes another only where it concerns the account or the model.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { Semaphore } from 'async-mutex';
import pRetry from 'p-retry';
import type { Deadline } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import type { ModelChoice } from '../core/providers.js';
import { duration } from '../core/text.js';
import { openClient, type Route, throwIfError } from './client.js';
import { CURES, type FailureKind, type RequestFailure, readFailure } from './failures.js';
import { Patience, Stalled } from './patience.js';
import { type Rate, RateLimiter } from './rate-limiter.js';

export interface EndpointOptions extends ModelChoice {
  /** Requests in flight at once. */
  concurrency: number;
  rate?: Rate;
  progress: Progress;
  /** In place of those that speak of the chat model's settings. */
  cures?: Partial<typeof CURES>;
  /** For one request, whatever the failures. */
  mostTries?: number;
}

interface Call<Reply> {
  /** Made anew for each try. */
  body(): object;
  /** It may throw for an answer that is worth another try. */
  read(answer: unknown): Reply;
  deadline: Deadline;
  /** For the rate limit: the estimate, and then the true count. */
  tokens?: { estimate: number; countIn(reply: Reply): number };
  /** Hears of each failed try, before any other request leaves. */
  onFailure?(failure: RequestFailure): void;
}

/** With jitter, because a whole class is turned away at the same moment. */
const BACKOFF = { minTimeout: 200, maxTimeout: 20_000, randomize: true };
/** Stopping this early leaves time to report the provider's own words. */
const MARGIN_MS = 500;
const SHORTEST_WAIT_SHOWN_MS = 2000;
/** Other kinds get one. */
const TRIES: Partial<Record<FailureKind, number>> = { unreachable: 4, stalled: 10, passing: 10, limited: Infinity };
const ENDS_ALL_REQUESTS: FailureKind[] = ['wrong-key', 'no-credit', 'spending-limit', 'account', 'no-model'];

/** Its message is what staff read if no later try does better. */
export class FailedRequest extends GraderFault {
  constructor(
    message: string,
    readonly failure: RequestFailure,
  ) {
    super(message);
  }
}

export async function openEndpoint(route: Route, options: EndpointOptions) {
  const { name, baseUrl = '', apiKey, progress, cures, mostTries = Infinity } = options;
  const send = await openClient(options);
  const slots = new Semaphore(options.concurrency);
  const limiter = new RateLimiter(options.rate);
  const patience = new Patience();
  /** Some servers repeat a key that they refuse. */
  const hideKey = (text: string) => (apiKey ? text.replaceAll(apiKey, '[key]') : text);
  let accountFault: FailedRequest | undefined;
  let waitShownUntil = 0;

  async function tryOnce<Reply>({ deadline, tokens, ...call }: Call<Reply>, stalls: number): Promise<Reply> {
    if (accountFault) throw accountFault;
    const settle = await limiter.admit(tokens?.estimate ?? 0, deadline.signal);
    try {
      const reply = await patience.waitFor(deadline, stalls, async (signal) => {
        const answer = await send(route, call.body(), signal);
        throwIfError(answer);
        return call.read(answer);
      });
      settle(tokens?.countIn(reply) ?? 0);
      return reply;
    } catch (error) {
      deadline.signal.throwIfAborted();
      const found: RequestFailure =
        error instanceof Stalled ? { kind: 'stalled', what: error.message } : readFailure(error);
      const failure = { ...found, what: hideKey(found.what) };
      call.onFailure?.(failure);
      const cure = cures?.[failure.kind] ?? CURES[failure.kind];
      const fault = new FailedRequest(`${name} at ${hideKey(baseUrl)} failed (${failure.what}). ${cure}`, failure);
      if (ENDS_ALL_REQUESTS.includes(failure.kind)) accountFault = fault;
      throw fault;
    }
  }

  /** False where the wait would pass the deadline. */
  async function waitAsAsked({ kind, what, waitMs = 0 }: RequestFailure, deadline: Deadline): Promise<boolean> {
    const isInTime = waitMs + MARGIN_MS < deadline.remainingMs();
    const until = performance.now() + waitMs;
    // Many requests are told of one wait.
    if (waitMs >= SHORTEST_WAIT_SHOWN_MS && Math.abs(until - waitShownUntil) >= SHORTEST_WAIT_SHOWN_MS) {
      waitShownUntil = until;
      const wait = `${duration(waitMs / 1000)} for the provider${kind === 'limited' ? "'s rate limit" : ''} (${what})`;
      progress.note(isInTime ? `Waiting ${wait}.` : `There is no time to wait ${wait}.`);
    }
    if (!isInTime) return false;
    if (kind === 'limited') limiter.holdFor(waitMs);
    await sleep(waitMs, undefined, { signal: deadline.signal });
    return true;
  }

  function post<Reply>(call: Call<Reply>): Promise<Reply> {
    const failed: Partial<Record<FailureKind, number>> = {};
    return pRetry(() => slots.runExclusive(() => tryOnce(call, failed.stalled ?? 0)), {
      ...BACKOFF,
      retries: mostTries - 1,
      signal: call.deadline.signal,
      maxRetryTime: Math.max(0, call.deadline.remainingMs() - MARGIN_MS),
      shouldRetry({ error }) {
        if (!(error instanceof FailedRequest)) return false;
        const { kind } = error.failure;
        failed[kind] = (failed[kind] ?? 0) + 1;
        return failed[kind] < (TRIES[kind] ?? 1) && waitAsAsked(error.failure, call.deadline);
      },
    });
  }

  return { post, hideKey };
}
