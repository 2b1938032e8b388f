/** Turns questions into findings. It owns batching and votes. */

import { formerKeys } from '../compat/verdict-keys.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import type { Exchange } from '../core/exchange.js';
import { type Finding, type Judgment, type Outcome, pending } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { plural } from '../core/text.js';
import { type Asker, type Batch, converse, openExchange } from './conversation.js';
import { keyOf, type Question } from './question.js';

/** What is kept of a question that was answered. */
export interface StoredAnswer {
  judgment: Judgment;
  exchanges: Exchange[];
  /** It comes from an earlier pass of the same run, and so still counts toward that run's cost. */
  isFromThisRun?: boolean;
}

export interface AnswerStore {
  recall(key: string): Promise<StoredAnswer | undefined>;
  keep(key: string, answer: StoredAnswer): Promise<void>;
}

export interface Judge extends Asker {
  votes: number;
  store?: AnswerStore;
  /** The questions that may get a stored answer, but must not be put to the model. They may get no finding. */
  notToAsk?: ReadonlySet<string>;
  onExchange?(exchange: Exchange): void;
  onFinding?(finding: Finding): void;
}

/** At 0, every vote would be the same vote. */
const VOTING_TEMPERATURE = 0.7;

/** Never rejects for the model's sake: what was not answered is pending. */
export async function judge(questions: readonly Question[], services: Judge): Promise<Finding[]> {
  if (questions.length > 0)
    await untilAborted(Promise.resolve(services.chat.identify?.()), services.deadline.signal).catch(() => undefined);
  const batches = new Map<string, Batch>();
  for (const question of questions) {
    const name =
      question.batch === undefined ? question.id : hashOf([question.batch, question.system, question.material]);
    const earlier = batches.get(name);
    batches.set(name, earlier ? [...earlier, question] : [question]);
  }
  return (await Promise.all([...batches.values()].map((batch) => judgeBatch(batch, services)))).flat();
}

/** An answer keeps the key that it was stored under, which is how a class's records tell that it is the same answer. */
async function recall(question: Question, batch: Batch, key: string, { store, chat, votes }: Judge) {
  for (const keys of store ? [() => [key], () => formerKeys(question, batch, chat.identity, votes)] : []) {
    for (const each of keys()) {
      const answer = await store?.recall(each);
      if (answer) return { ...answer, key: each };
    }
  }
  return undefined;
}

async function judgeBatch(batch: Batch, services: Judge): Promise<Finding[]> {
  const { store, notToAsk } = services;
  const keys = batch.map((question) => keyOf(question, services.chat, services.votes));
  const stored = await Promise.all(
    batch.map((question, index) => recall(question, batch, keys[index] ?? '', services)),
  );
  const [first, ...others] = batch.filter(({ id }, index) => !stored[index] && !notToAsk?.has(id));
  const asked = first && (await askBatch([first, ...others], services));

  const earlierExchanges = stored.flatMap((earlier) =>
    (earlier?.exchanges ?? []).map(
      (exchange): Exchange => (earlier?.isFromThisRun ? exchange : { ...exchange, reused: true }),
    ),
  );
  // The questions of a batch each remember the same ones.
  const distinct =
    batch.length > 1 ? new Map(earlierExchanges.map((each) => [hashOf(each), each])).values() : earlierExchanges;
  for (const exchange of distinct) services.onExchange?.(exchange);
  const findings = await Promise.all(
    batch.map(async (question, index) => {
      const { judgment: earlier, key = keys[index] ?? '' } = stored[index] ?? {};
      if (!earlier && notToAsk?.has(question.id)) return [];
      const judgment = earlier ?? decide(question, asked?.ballots ?? [], services.votes);
      if (judgment && !earlier) await store?.keep(key, { judgment, exchanges: asked?.exchanges ?? [] });
      const outcome = judgment ? conclude(question, judgment) : pending(asked?.failure ?? '');
      const finding = { ...outcome, taken: question.taken, id: question.id, key };
      services.onFinding?.(finding);
      return finding;
    }),
  );
  return findings.flat();
}

async function askBatch(batch: Batch, services: Judge) {
  const { votes, deadline } = services;
  const ballots = Array.from({ length: votes }, () => new Map<Question, Judgment>());
  const exchanges: Exchange[] = [];
  const retrieval = untilAborted(passagesFor(batch), deadline.signal);
  const results = await Promise.allSettled(
    ballots.map(async (ballot) => {
      const passages = await retrieval;
      const exchange = openExchange(batch, passages, votes > 1 ? VOTING_TEMPERATURE : 0);
      exchanges.push(exchange);
      services.onExchange?.(exchange);
      await untilAborted(converse(services, batch, passages, exchange, ballot), deadline.signal);
    }),
  );
  const rejection = results.find((result) => result.status === 'rejected');
  const problem = exchanges.map(({ attempts }) => attempts.at(-1)?.problem).find(Boolean);
  const failure = rejection
    ? causeOfFailure(rejection.reason, deadline.signal)
    : `The model gave no valid reply in ${plural(services.maxAttempts, 'attempt')}. The last one: ${problem}`;
  return { ballots, exchanges, failure };
}

async function passagesFor(batch: Batch) {
  const found = await Promise.all(batch.map((question) => question.retrieval?.passages() ?? []));
  return [...new Map(found.flat().map((passage) => [passage.id, passage])).values()];
}

/** The middle vote, which is the majority's where there is one. A tie goes to the student. */
function decide(question: Question, ballots: readonly Map<Question, Judgment>[], votes: number): Judgment | undefined {
  const cast = ballots.flatMap((ballot) => ballot.get(question) ?? []);
  const worth = (judgment: Judgment) => question.conclude(judgment).fraction;
  const middle = cast.toSorted((a, b) => worth(a) - worth(b))[Math.floor(cast.length / 2)];
  const agreeing = cast.filter(({ verdict }) => verdict === middle?.verdict);
  // A missing vote matters unless it could not have changed the result.
  if (!agreeing[0] || (cast.length < votes && agreeing.length * 2 <= votes)) return undefined;
  return votes > 1 ? { ...agreeing[0], votes: cast.map(({ verdict }) => verdict) } : agreeing[0];
}

function conclude(question: Question, judgment: Judgment): Outcome {
  const graded = question.conclude(judgment);
  if (new Set(judgment.votes).size < 2) return graded;
  return { ...graded, review: `The votes were split: ${judgment.votes?.join(', ')}. ${graded.review ?? ''}`.trim() };
}
