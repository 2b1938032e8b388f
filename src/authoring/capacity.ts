/** What a submission costs, and how many of them the provider's limits let through. */
import type { Assignment } from '../assignment/assignment.js';
import { SUMMARY_TOKENS } from '../class/estimate.js';
import type { SubmissionRecord } from '../core/record.js';
import { plural } from '../core/text.js';
import { costOf } from '../model/budget.js';
import { estimateTokens } from '../model/chat.js';
import { ok, type Remark, warning } from './trial.js';

/** For openai/gpt-oss-120b, in December 2026. */
const GROQ = {
  free: { requests: 30, tokens: 8000 },
  freeTokensADay: 200_000,
  developer: { requests: 1000, tokens: 250_000 },
};

export function checkCapacity(
  { model, feedback }: Assignment,
  provider: string,
  own: readonly SubmissionRecord[],
): Remark[] {
  const calls = own
    .flatMap(({ exchanges }) => exchanges)
    .map(({ system, parts, attempts: [first] }) =>
      first?.tokens.input
        ? first.tokens
        : estimateTokens({ messages: [system, ...parts].map((content) => ({ role: 'user', content })) }),
    );
  if (calls.length === 0) return [];
  if (feedback.summary) calls.push(SUMMARY_TOKENS);
  const sum = (side: 'input' | 'output') => calls.reduce((all, call) => all + call[side], 0);
  const tokens = { input: sum('input'), output: sum('output') };
  const all = tokens.input + tokens.output;
  const aMinute = ({ requests = Number.POSITIVE_INFINITY, tokens: most = Number.POSITIVE_INFINITY }) =>
    `${Math.min(requests / calls.length, most / all).toFixed(1)} submissions a minute`;
  const cost = model.price ? `, or $${costOf(tokens, model.price).toFixed(4)}` : '. Set "model.price" to see the cost';
  const usage = ok(`A submission takes ${plural(calls.length, 'request')} and about ${all} tokens${cost}.`);
  if (model.rate) return [usage, ok(`Your "model.rate" allows ${aMinute(model.rate)}.`)];
  if (provider !== 'groq')
    return [
      usage,
      warning('Set "model.rate" to your plan\'s limits, to see how many submissions a minute they allow.'),
    ];
  const free = `${aMinute(GROQ.free)} and ${Math.floor(GROQ.freeTokensADay / all)} a day`;
  return [
    usage,
    warning(
      `Groq's free tier allows ${free}, and cannot carry a class. Its developer tier allows ${aMinute(GROQ.developer)}.`,
    ),
  ];
}
