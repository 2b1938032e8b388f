/** How long to wait for a reply before asking again. */
import { type Deadline, untilAborted } from '../core/deadline.js';
import { duration } from '../core/text.js';

/** A request may take this share of the time left, so that one that stalls can be tried again. */
const SHARE_OF_DEADLINE = 1 / 3;
const LEAST_MS = 2000;
/** Among quick replies, one that takes this many times the slowest of them has probably hung. */
const TIMES_THE_SLOWEST = 4;
const LEAST_AMONG_OTHERS_MS = 8000;
const REPLIES_REMEMBERED = 50;
const CHECK_EVERY_MS = 250;

export class Stalled extends Error {}

export class Patience {
  private recentMs: number[] = [];

  /** Each of a request's earlier `stalls` triples the wait, so one that is only slow still gets its reply. */
  async waitFor<Reply>(deadline: Deadline, stalls: number, ask: (signal: AbortSignal) => Promise<Reply>) {
    const started = performance.now();
    const longestMs = Math.max(LEAST_MS, deadline.remainingMs() * SHARE_OF_DEADLINE);
    const controller = new AbortController();
    // Checked again and again, since the quick replies may come after this request has left.
    const timer = setInterval(() => {
      const elapsedMs = performance.now() - started;
      if (deadline.signal.aborted || elapsedMs > Math.min(longestMs, this.usualLimitMs() * 3 ** stalls))
        controller.abort(new Stalled(`no reply in ${duration(elapsedMs / 1000)}`));
    }, CHECK_EVERY_MS);
    const reply = await untilAborted(ask(controller.signal), controller.signal).finally(() => clearInterval(timer));
    this.recentMs = [...this.recentMs, performance.now() - started].slice(-REPLIES_REMEMBERED);
    return reply;
  }

  private usualLimitMs(): number {
    if (this.recentMs.length === 0) return Number.POSITIVE_INFINITY;
    return Math.max(LEAST_AMONG_OTHERS_MS, TIMES_THE_SLOWEST * Math.max(...this.recentMs));
  }
}
