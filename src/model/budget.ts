import { GraderFault } from '../core/errors.js';
import { type Chat, type ChatReply, estimateTokens } from './chat.js';

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  /** Default: as much as other input. */
  cached_input?: number;
  cache_write?: number;
}

/** What providers that report writes to their cache charge for them, against other input. */
const WRITE_SURCHARGE = 1.25;

/** Reasoning is part of the output. */
export function costOf({ input, output, cached = 0, written = 0 }: ChatReply['tokens'], price: Price): number {
  const { cached_input = price.input, cache_write = price.input * WRITE_SURCHARGE } = price;
  const plain = Math.max(0, input - cached - written);
  return (plain * price.input + cached * cached_input + written * cache_write + output * price.output) / 1e6;
}

export interface MeteredChat extends Chat {
  /** In dollars. */
  spent(): number;
  isExhausted(): boolean;
}

/** A request in flight counts at its estimate, so that many at once cannot overshoot. */
export function metered(
  chat: Chat,
  price: Price = { input: 0, output: 0 },
  most = Number.POSITIVE_INFINITY,
): MeteredChat {
  const inFlight = new Map<Promise<ChatReply>, number>();
  const replies = { count: 0, output: 0 };
  let spent = 0;
  let isExhausted = false;
  const committed = () => [...inFlight.values()].reduce((sum, cost) => sum + cost, spent);
  return {
    identity: chat.identity,
    identify: chat.identify,
    spent: () => spent,
    isExhausted: () => isExhausted,
    async complete(request) {
      const { input, output } = estimateTokens(request);
      // A model that thinks writes many times the usual reply.
      const estimate = () => costOf({ input, output: Math.max(output, replies.output / (replies.count || 1)) }, price);
      // Before the first reply, nothing shows how much it thinks.
      const reserve = () => (replies.count > 0 ? estimate() : costOf({ input, output: request.maxTokens }, price));
      while (committed() + (inFlight.size > 0 ? reserve() : estimate()) > most) {
        isExhausted ||= inFlight.size === 0;
        if (isExhausted) throw new GraderFault(`The run reached its limit of $${most}. Run it again to go on.`);
        await Promise.race(inFlight.keys()).catch(() => undefined);
      }
      const pay = (reply: ChatReply) => {
        spent += reply.tokens.input > 0 ? costOf(reply.tokens, price) : estimate();
        replies.count += 1;
        replies.output += reply.tokens.output;
        return reply;
      };
      const call: Promise<ChatReply> = chat
        .complete(request)
        .then(pay)
        .finally(() => inFlight.delete(call));
      inFlight.set(call, reserve());
      return call;
    },
  };
}
