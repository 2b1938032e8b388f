/**
 * What an endpoint's failure means, for chat and embeddings alike. A message may quote a student, so whatever concerns
 * other requests is read from statuses, codes and the first words of a message.
 */
import * as z from 'zod';
import { causesOf, rootMessageOf } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { FILTERED } from './chat.js';
import { ErrorAnswer } from './client.js';

/** What staff can do about each. */
export const CURES = {
  unreachable: 'Check GRADER_BASE_URL and the network, then grade again.',
  stalled: 'Try again later, once the provider has recovered.',
  passing: 'Try again later, once the provider has recovered.',
  limited: "The provider's rate limit outlasts the deadline: try again later, or move to a larger plan.",
  'wrong-key': 'Check the key.',
  'no-credit': "The account's quota is spent: add credit, or set another key.",
  'spending-limit':
    "The account has reached its spending limit: raise it in the provider's billing settings, then try again.",
  account: "The account's settings or standing forbid this: see to that on the provider's site.",
  'no-model': 'The model may be retired, or the address wrong: check GRADER_MODEL and GRADER_BASE_URL.',
  'too-long': 'Use a model or a plan that takes longer requests.',
  filtered: FILTERED,
  forbidden:
    "If only this submission is refused, the provider's moderation or firewall blocked it: grade the item yourself. If all are, check that the key may use this model.",
  /** The provider threw the model's reply out before we could. */
  'bad-json': 'Try again.',
  /** The request has something that this endpoint does not take. */
  rejected: 'If that does not name the cause, check the key, the model\'s name, and "params" in the rubric.',
};
export type FailureKind = keyof typeof CURES;

export interface RequestFailure {
  kind: FailureKind;
  /** The status and the provider's words, in one line. */
  what: string;
  waitMs?: number;
  details?: ErrorDetails;
}

/** Of all providers together, since any of them may stand behind a gateway. */
const BY_CODE = new Map<string, FailureKind>([
  ['invalid_api_key', 'wrong-key'],
  ['API_KEY_INVALID', 'wrong-key'],
  ['insufficient_quota', 'no-credit'],
  ['blocked_api_access', 'spending-limit'],
  ['organization_restricted', 'account'],
  ['model_not_found', 'no-model'],
  ['model_decommissioned', 'no-model'],
  ['DeploymentNotFound', 'no-model'],
  ['context_length_exceeded', 'too-long'],
  ['content_filter', 'filtered'],
  ['content_policy_violation', 'filtered'],
  ['json_validate_failed', 'bad-json'],
]);
const BY_STATUS: Record<number, FailureKind> = {
  401: 'wrong-key',
  402: 'no-credit',
  403: 'forbidden',
  404: 'no-model',
  413: 'too-long',
  429: 'limited',
};
const PASSING_STATUSES = [200, 408, 409, 425, 498];
/** These first words say more than the status beside them, which may be a plain 400 or a 429 that no wait will cure. */
const BY_OPENING: [RegExp, FailureKind][] = [
  [/^your credit balance is too low|^your team \S+ has either used all available credits/i, 'no-credit'],
  [/^rate limit exceeded: free-models-per-day/i, 'no-credit'],
  [/^you have reached your specified [\w ]*usage limits|^key limit exceeded/i, 'spending-limit'],
  [/^no endpoints found matching your data policy/i, 'account'],
  [/^request too large for /i, 'too-long'],
  [/^\W?max_(completion_)?tokens\W? must be/i, 'rejected'],
];
/** Small servers send no code. */
const TOO_LONG = /context[ _](length|size|window)|(request|prompt)( is)? too l/i;
const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|CERT|SELF_SIGNED/;

export function readFailure(error: unknown): RequestFailure {
  const causes = causesOf(error);
  const answer = causes.find((cause) => cause instanceof ErrorAnswer);
  if (answer) return readAnswer(answer);
  const what = rootMessageOf(error);
  // `fetch` has no code for a port that it refuses to call.
  const isUnreachable = what === 'bad port' || causes.some((cause) => NEVER_CONNECTED.test(Object(cause).code));
  return { kind: isUnreachable ? 'unreachable' : 'passing', what };
}

function readAnswer({ status, headers, body }: ErrorAnswer): RequestFailure {
  const details = detailsOf(body);
  const { code, type, message } = details;
  const waitMs = waitAskedFor(headers, message);
  // With a wait, a 402 means that the credit is only held by requests in flight.
  const isPassing = status >= 500 || PASSING_STATUSES.includes(status) || (status === 402 && waitMs !== undefined);
  const kind =
    [code, type, ...details.details.map(({ reason }) => reason)].map((each) => BY_CODE.get(each)).find(Boolean) ??
    BY_OPENING.find(([pattern]) => pattern.test(message))?.[1] ??
    (isPassing ? 'passing' : BY_STATUS[status]) ??
    (TOO_LONG.test(message) ? 'too-long' : 'rejected');
  return { kind, what: `HTTP ${status}: ${shorten(message.replace(/\s+/g, ' '), 300)}`, waitMs, details };
}

const text = z.string().catch('');
const ErrorDetails = z.object({
  message: text,
  code: text,
  type: text,
  /** The field of the request, where the endpoint names one. */
  param: text,
  failed_generation: text,
  details: z.array(z.object({ reason: text })).catch([]),
  /** OpenRouter's own message may say nothing. This is the answer of the provider behind it. */
  metadata: z.object({ raw: z.unknown() }).optional().catch(undefined),
});
export type ErrorDetails = z.output<typeof ErrorDetails>;
const Wrapped = z
  .object({ error: z.preprocess((error) => (typeof error === 'string' ? { message: error } : error), ErrorDetails) })
  .transform(({ error }) => error);
const ErrorBody = z.union([Wrapped, z.tuple([Wrapped]).transform(([details]) => details), ErrorDetails]);

function detailsOf(body: string): ErrorDetails {
  try {
    const details = ErrorBody.parse(JSON.parse(body));
    const raw = details.metadata?.raw;
    if (raw) return detailsOf(typeof raw === 'string' ? raw : JSON.stringify(raw));
    return { ...details, message: details.message || body };
  } catch {
    return ErrorDetails.parse({ message: body });
  }
}

const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

function waitAskedFor(headers: Headers, message: string): number | undefined {
  const after = headers.get('retry-after') ?? '';
  // Such as `2m59.56s`.
  const spelt = /(?:try again|retry) in ((?:[\d.]+(?:ms|[hms]))+)/i.exec(message)?.[1]?.matchAll(/([\d.]+)(ms|[hms])/g);
  const waits = [
    Number(headers.get('retry-after-ms') ?? Number.NaN),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    spelt && [...spelt].reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0),
  ];
  return waits.find((wait) => wait !== undefined && wait >= 0);
}
