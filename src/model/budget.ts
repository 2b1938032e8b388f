import { GraderFault } from '../core/errors.js';
import { type Chat, type ChatReply, estimateTokens } from './chat.js';

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
}

export const costOf = (tokens: ChatReply['tokens'], price: Price): number =>
  (tokens.input * price.input + tokens.output * price.output) / 1e6;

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
  let spent = 0;
  let isExhausted = false;
  const committed = () => [...inFlight.values()].reduce((sum, cost) => sum + cost, spent);
  return {
    identity: chat.identity,
    identify: chat.identify,
    spent: () => spent,
    isExhausted: () => isExhausted,
    async complete(request) {
      const estimate = costOf(estimateTokens(request), price);
      while (committed() + estimate > most) {
        isExhausted ||= inFlight.size === 0;
        if (isExhausted) throw new GraderFault(`The run reached its limit of $${most}. Run it again to go on.`);
        await Promise.race(inFlight.keys()).catch(() => undefined);
      }
      const pay = (reply: ChatReply) => {
        spent += reply.tokens.input > 0 ? costOf(reply.tokens, price) : estimate;
        return reply;
      };
      const call: Promise<ChatReply> = chat
        .complete(request)
        .then(pay)
        .finally(() => inFlight.delete(call));
      inFlight.set(call, estimate);
      return call;
    },
  };
}
