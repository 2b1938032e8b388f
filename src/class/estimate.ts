import { GraderFault } from '../core/errors.js';
import { costOf } from '../model/budget.js';
import { type Chat, estimateTokens } from '../model/chat.js';
import { concurrentRuns } from '../sandbox/capacity.js';
import { assessEntry, type ClassServices, type Plan } from './regrade.js';
import type { Entry } from './roster.js';
import { readStudent } from './run.js';

export interface Estimate {
  requests: number;
  tokens: { input: number; output: number };
  cost?: number;
  seconds: number;
}

const SAMPLE = 20;
const SECONDS_FOR_A_REPLY = 2;
/** The closing comment cannot be built without the verdicts. */
export const SUMMARY_TOKENS = { input: 600, output: 300 };

/** Sends nothing, and adds to `calls` what each request would take. */
export const dryChat = ({ identity }: Chat, calls: Estimate['tokens'][]): Chat => ({
  identity,
  async complete(request) {
    calls.push(estimateTokens(request));
    throw new GraderFault('This is a dry run.');
  },
});

export async function estimate(plan: Plan, entries: readonly Entry[], services: ClassServices): Promise<Estimate> {
  const { model, feedback } = plan.assignment;
  const sample = entries.filter((_, index) => index % Math.ceil(entries.length / SAMPLE) === 0);
  const calls: Estimate['tokens'][] = [];
  const chat = dryChat(services.chat, calls);
  const started = performance.now();
  for (const entry of sample) {
    const asked = calls.length;
    await assessEntry(plan, entry, await readStudent(plan.out, entry.name, plan.assignment), { ...services, chat });
    if (feedback.summary && calls.length > asked) calls.push(SUMMARY_TOKENS);
  }

  const scaled = (amount: number) => Math.round((amount * entries.length) / Math.max(1, sample.length));
  const total = (side: 'input' | 'output') => scaled(calls.reduce((sum, call) => sum + call[side], 0));
  const [requests, tokens] = [scaled(calls.length), { input: total('input'), output: total('output') }];
  const seconds = Math.max(
    scaled(performance.now() - started) / 1000 / concurrentRuns(),
    requests > 0 ? Math.ceil(entries.length / services.jobs) * 2 * SECONDS_FOR_A_REPLY : 0,
    (60 * requests) / (model.rate?.requests ?? Number.POSITIVE_INFINITY),
    (60 * (tokens.input + tokens.output)) / (model.rate?.tokens ?? Number.POSITIVE_INFINITY),
  );
  return { requests, tokens, cost: model.price && costOf(tokens, model.price), seconds };
}
