/** What an endpoint's failure means, and so what to do next. It is read from statuses and codes, since a message may quote a student. */
import * as z from 'zod';
import { messageOf } from '../core/errors.js';
import { type Cause, OPENAI_CODES, type ProviderFacts } from '../core/providers.js';
import { shorten } from '../core/text.js';
import { FILTERED } from './chat.js';
import { Refused } from './clients.js';

export interface Complaint {
  /** The field of the request, where the endpoint names one. */
  param: string;
  message: string;
  /** The endpoint says by its code that this model never takes that field. */
  holdsForAll: boolean;
}

export type Failure = { what: string } & (
  | { kind: 'unreachable' | 'stalled' }
  | { kind: 'passing' | 'limited'; waitMs?: number }
  /** The request has something that this endpoint does not take. */
  | { kind: 'rejected'; complaint: Complaint }
  /** The provider threw the model's reply out before we could. */
  | { kind: 'malformed'; generation: string }
  /** No retry can help this request, or any on this account. */
  | { kind: 'request' | 'account'; cure: string }
);

const ENDINGS = {
  'wrong-key': { kind: 'account', cure: 'Check the key.' },
  'no-credit': { kind: 'account', cure: "The account's quota is spent: add credit, or set another key." },
  'spending-limit': {
    kind: 'account',
    cure: "The account has reached its spending limit: raise it in the provider's billing settings, then grade again.",
  },
  'no-model': {
    kind: 'account',
    cure: 'The model may be retired, or the address wrong: check GRADER_MODEL and GRADER_BASE_URL.',
  },
  'too-long': { kind: 'request', cure: 'Use a model or a plan that takes longer requests.' },
  filtered: { kind: 'request', cure: FILTERED },
} as const;

const BY_STATUS: Record<number, keyof typeof ENDINGS> = {
  401: 'wrong-key',
  402: 'no-credit',
  404: 'no-model',
  413: 'too-long',
};
const PASSING_STATUSES = [200, 408, 409, 425, 498];
const FORBIDDEN =
  "If only this submission is refused, the provider's moderation or firewall blocked it: grade the item yourself. If all are, check that the key may use this model.";

const text = z.string().catch('');
const Details = z.object({
  message: text,
  code: text,
  type: text,
  param: text,
  failed_generation: text,
  details: z.array(z.object({ reason: text })).catch([]),
});
const Wrapped = z.object({ error: Details }).transform(({ error }) => error);
const ErrorBody = z.union([Wrapped, z.tuple([Wrapped]).transform(([details]) => details), Details]);

export function readFailure(error: unknown, facts: ProviderFacts): Failure {
  const causes = [error];
  for (const each of causes) if (each instanceof Error && each.cause && causes.length < 8) causes.push(each.cause);
  const refused = causes.find((cause) => cause instanceof Refused);
  if (refused) return readRefusal(refused, facts);
  const what = messageOf(causes.at(-1)) || messageOf(error);
  const neverConnected = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|CERT|SELF_SIGNED|bad port/;
  const codes = causes.map((cause) => `${(cause as NodeJS.ErrnoException).code} ${messageOf(cause)}`).join();
  return { kind: neverConnected.test(codes) ? 'unreachable' : 'passing', what };
}

function readRefusal({ status, headers, body }: Refused, facts: ProviderFacts): Failure {
  const { code, type, param, details, failed_generation, ...rest } = detailsOf(body);
  const message = rest.message || body;
  const what = `HTTP ${status}: ${shorten(message.replace(/\s+/g, ' '), 300)}`;
  const known = new Map<string, Cause>(Object.entries({ ...OPENAI_CODES, ...facts.codes }));
  const cause = [code, type, ...details.map(({ reason }) => reason)].map((each) => known.get(each)).find(Boolean);
  if (cause === 'bad-json') return { kind: 'malformed', what, generation: failed_generation };
  if (cause) return { ...ENDINGS[cause], what };

  const waitMs = waitAskedFor(headers, message);
  if (status === 429) return { kind: 'limited', what, waitMs };
  // With a wait, a 402 means that the credit is only held by requests in flight.
  if (status >= 500 || PASSING_STATUSES.includes(status) || (status === 402 && waitMs !== undefined)) {
    return { kind: 'passing', what, waitMs };
  }
  if (status === 403) return { kind: 'request', what, cure: FORBIDDEN };
  // Servers without codes. A wrong guess here changes only the cure for this one request.
  const ending =
    BY_STATUS[status] ?? (/context[ _](length|size|window)|(request|prompt)( is)? too l/i.test(message) && 'too-long');
  if (ending) return { ...ENDINGS[ending], what };
  return {
    kind: 'rejected',
    what,
    complaint: { param, message, holdsForAll: param !== '' && code.startsWith('unsupported_') },
  };
}

function detailsOf(body: string): z.output<typeof Details> {
  try {
    return ErrorBody.parse(JSON.parse(body));
  } catch {
    return Details.parse({});
  }
}

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

function waitAskedFor(headers: Headers, body: string): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const spelt = /(?:try again|retry) in ((?:[\d.]+(?:ms|[hms]))+)/i.exec(body)?.[1];
  const waits = [
    Number(headers.get('retry-after-ms') ?? Number.NaN),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    spelt ? durationMs(spelt) : Number.NaN,
  ];
  return waits.find((wait) => wait >= 0);
}

/** Such as `2m59.56s`. */
function durationMs(spelt: string): number {
  const parts = [...spelt.matchAll(/([\d.]+)(ms|[hms])/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}
