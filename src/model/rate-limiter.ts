import { setTimeout as sleep } from 'node:timers/promises';
import { Mutex } from 'async-mutex';

/** For one minute. */
export interface Rate {
  requests?: number;
  tokens?: number;
}

/** A little over, since the provider's minute starts when a request arrives. */
const WINDOW_MS = 61_000;

export class RateLimiter {
  private sent: { at: number; tokens: number }[] = [];
  private notBefore = 0;
  private readonly queue = new Mutex();

  constructor(private readonly rate: Rate = {}) {}

  /** Waits for room. The result takes the true count of tokens in place of the estimate. */
  admit(estimate: number, signal: AbortSignal): Promise<(tokens: number) => void> {
    return this.queue.runExclusive(async () => {
      for (let wait = this.waitFor(estimate); wait > 0; wait = this.waitFor(estimate)) {
        // In short steps, because a reply may turn out smaller than its estimate.
        await sleep(Math.min(wait, 1000), undefined, { signal });
      }
      const entry = { at: performance.now(), tokens: estimate };
      if (this.rate.requests || this.rate.tokens) this.sent.push(entry);
      return (tokens) => {
        if (tokens > 0) entry.tokens = tokens;
      };
    });
  }

  /** What one request was told holds for all of them. */
  holdFor(milliseconds: number): void {
    this.notBefore = Math.max(this.notBefore, performance.now() + milliseconds);
  }

  private waitFor(wanted: number): number {
    const now = performance.now();
    const { requests = Number.POSITIVE_INFINITY, tokens = Number.POSITIVE_INFINITY } = this.rate;
    this.sent = this.sent.filter(({ at }) => at > now - WINDOW_MS);
    const isFull =
      this.sent.length + 1 > requests || this.sent.reduce((sum, entry) => sum + entry.tokens, wanted) > tokens;
    const [oldest] = this.sent;
    return Math.max(this.notBefore, isFull && oldest ? oldest.at + WINDOW_MS : 0) - now;
  }
}
