import type { Assignment } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { sumTokens, type Tokens } from '../core/exchange.js';
import { costOf } from '../model/budget.js';
import { type Chat, estimateTokens } from '../model/chat.js';
import { concurrentRuns } from '../sandbox/capacity.js';
import { assessEntry, type ClassServices, type Plan } from './regrade.js';
import type { Entry } from './roster.js';
import { readStudent } from './run.js';

export interface Estimate {
  requests: number;
  tokens: Tokens;
  cost?: number;
  seconds: number;
}

const SAMPLE = 20;
const SECONDS_FOR_A_REPLY = 2;
/** The closing comment cannot be built without the verdicts. */
export const SUMMARY_TOKENS = { input: 600, output: 300 };

/** What `work` would ask of the model for them all, judged by an even sample and a model that is sent nothing. */
export async function dryRun<Each>(
  { model, feedback }: Pick<Assignment, 'model'> & { feedback?: Assignment['feedback'] },
  { identity }: Chat,
  all: readonly Each[],
  size: number,
  work: (each: Each, chat: Chat) => Promise<unknown>,
): Promise<Estimate> {
  const sample = all.filter((_, index) => index % Math.ceil(all.length / size) === 0);
  const calls: Tokens[] = [];
  const complete: Chat['complete'] = async (request) => {
    calls.push(estimateTokens(request));
    throw new GraderFault('This is a dry run.');
  };
  const started = performance.now();
  for (const each of sample) {
    const asked = calls.length;
    await work(each, { identity, complete });
    if (feedback?.summary && calls.length > asked) calls.push(SUMMARY_TOKENS);
  }
  const scaled = (amount: number) => Math.round((amount * all.length) / Math.max(1, sample.length));
  const { input, output } = sumTokens(calls);
  const tokens = { input: scaled(input), output: scaled(output) };
  const seconds = scaled(performance.now() - started) / 1000;
  return { requests: scaled(calls.length), tokens, cost: model.price && costOf(tokens, model.price), seconds };
}

/** Of a regrade. It takes as long as the slowest of the tests, the replies and the provider's limits allow. */
export async function estimate(plan: Plan, entries: readonly Entry[], services: ClassServices): Promise<Estimate> {
  const { assignment, out } = plan;
  const dry = await dryRun(assignment, services.chat, entries, SAMPLE, async (entry, chat) =>
    assessEntry(plan, entry, await readStudent(out, entry.name, assignment), { ...services, chat }),
  );
  const { rate } = assignment.model;
  const seconds = Math.max(
    dry.seconds / concurrentRuns(),
    dry.requests > 0 ? Math.ceil(entries.length / services.jobs) * 2 * SECONDS_FOR_A_REPLY : 0,
    (60 * dry.requests) / (rate?.requests ?? Number.POSITIVE_INFINITY),
    (60 * (dry.tokens.input + dry.tokens.output)) / (rate?.tokens ?? Number.POSITIVE_INFINITY),
  );
  return { ...dry, seconds };
}
