/** What an endpoint's failure means, and so what to do next. */
import * as z from 'zod';
import { messageOf } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { Refused } from './clients.js';

export type Failure = { what: string } & (
  | { kind: 'unreachable' | 'passing' }
  | { kind: 'limited'; waitMs?: number }
  /** The request has something that this endpoint does not take. */
  | { kind: 'rejected'; complaint: string }
  /** The provider threw the model's reply out before we could. */
  | { kind: 'malformed'; generation: string }
  | { kind: 'too-long' | 'permanent'; cure: string }
);

const Details = z.object({ message: z.string().catch(''), failed_generation: z.string().catch('') });
const Wrapped = z.object({ error: Details }).transform(({ error }) => error);
const ErrorBody = z.union([Wrapped, z.tuple([Wrapped]).transform(([details]) => details), Details]);

export function readFailure(error: unknown): Failure {
  const causes = [error];
  for (const each of causes) if (each instanceof Error && each.cause && causes.length < 8) causes.push(each.cause);
  const refused = causes.find((cause) => cause instanceof Refused);
  if (refused) return readRefusal(refused);
  const what = messageOf(causes.at(-1)) || messageOf(error);
  const neverConnected = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|CERT|SELF_SIGNED|bad port/;
  const codes = causes.map((cause) => `${(cause as NodeJS.ErrnoException).code} ${messageOf(cause)}`).join();
  return { kind: neverConnected.test(codes) ? 'unreachable' : 'passing', what };
}

function readRefusal({ status, headers, body }: Refused): Failure {
  const details = detailsOf(body);
  const what = `HTTP ${status}: ${shorten((details?.message || body).replace(/\s+/g, ' '), 300)}`;
  const permanent = (cure: string): Failure => ({ kind: 'permanent', what, cure });

  // First, because the failed reply is part of the body, and may say anything.
  if (status === 400 && body.includes('json_validate_failed')) {
    return { kind: 'malformed', what, generation: details?.failed_generation ?? '' };
  }
  if (status === 402 || body.includes('insufficient_quota')) {
    return permanent("The account's quota is spent: add credit, or set another key.");
  }
  if (status === 413 || (status < 500 && /context[ _](length|size|window)|request too large/i.test(body))) {
    return { kind: 'too-long', what, cure: 'Use a model or a plan that takes longer requests.' };
  }
  if (status === 429) return { kind: 'limited', what, waitMs: waitAskedFor(headers, body) };
  if (status >= 500 || [408, 409, 425, 498].includes(status)) return { kind: 'passing', what };
  if (status === 404 || /model_not_found|model_decommissioned/.test(body)) {
    return permanent('The model may be retired, or the address wrong: check GRADER_MODEL and GRADER_BASE_URL.');
  }
  if (status === 401 || status === 403 || /api[ _]key/i.test(body)) {
    return permanent('Check the key, and that it may use this model.');
  }
  return { kind: 'rejected', what, complaint: body };
}

function detailsOf(body: string): z.output<typeof Details> | undefined {
  try {
    return ErrorBody.parse(JSON.parse(body));
  } catch {
    return undefined;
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
