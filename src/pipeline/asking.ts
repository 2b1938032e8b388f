/** The second phase: the questions for the model, and then the closing comment. */
import { type Assignment, type Item, isJudged, isVisible, itemsOf } from '../assignment/assignment.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Finding, type Outcome, pending, prose } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { type Judge, judge } from '../judge/judge.js';
import type { Question } from '../judge/question.js';
import { summaryQuestion } from '../judge/summary.js';
import { gate } from './gates.js';
import type { Grading, Services, Submission } from './grading.js';
import type { Intake } from './intake.js';
import { gatherMaterial, type Material } from './material.js';
import { keyOf } from './measuring.js';

const AFTER_DUE: Outcome = {
  ...pending('The rubric leaves this item until after the due date. Then run "Regrade all".'),
  feedback: [prose('This item is graded once, after the due date.')],
};

export async function askAll(
  assignment: Assignment,
  submission: Submission,
  intake: Intake,
  services: Services,
  grading: Grading,
): Promise<void> {
  const { chat, deadline, memory } = services;
  const material = await gatherMaterial(assignment, submission.people, intake, grading);
  const record = (finding: Finding) => {
    grading.findings.set(finding.id, finding);
    services.onProgress?.(grading);
  };
  const retrievalFor = onceEach(async (query: string) => {
    const retriever = await services.retriever();
    grading.hashes.index = retriever.hash;
    return { key: hashOf([retriever.hash, assignment.textbook?.top_k]), search: retriever.forSubmission(query) };
  });

  async function questionFor(item: Item<'judge' | 'text'>): Promise<Question | Outcome> {
    const gated = gate(assignment, item, intake.selectionFor(item), grading.findings);
    if (gated) return gated;
    if (assignment.model.when === 'after_due' && submission.isBeforeDue) return AFTER_DUE;
    const prepared = await material.prepare(item);
    if ('state' in prepared) return prepared;
    const { question, query, steering } = prepared;
    if (steering) grading.flags.push({ id: item.id, reason: steering });

    const criterion = assignment.criteria.find(({ items }) => items.includes(item));
    const isBatched = assignment.model.calls === 'per-criterion' && item.kind === 'judge';
    const batch = isBatched ? `${criterion?.name} ${item.visibility}` : undefined;
    if (!assignment.textbook || query === undefined) return { ...question, batch };
    const { key, search } = await retrievalFor(query);
    return { ...question, batch, retrieval: { key, passages: () => search(item.id) } };
  }

  const questions: Question[] = [];
  for (const item of itemsOf(assignment).filter(isJudged)) {
    if (grading.findings.has(item.id)) continue;
    const question = await untilAborted(questionFor(item), deadline.signal).catch((error) =>
      pending(causeOfFailure(error, deadline.signal)),
    );
    if ('state' in question) record({ ...question, id: item.id, key: keyOf(item, intake.selectionFor(item)) });
    else questions.push(question);
  }
  const { votes, max_attempts: maxAttempts } = assignment.model;
  const onExchange: Judge['onExchange'] = (exchange) => grading.exchanges.push(exchange);
  const asker = { chat, deadline, memory, maxAttempts, onExchange };
  await judge(questions, { ...asker, votes, onFinding: record });
  const closing = assignment.feedback.summary && closingQuestion(assignment, grading, material);
  if (closing) [grading.summary] = await judge([closing], { ...asker, votes: 1 });
}

/** Without a verdict to agree with, or with one still to come, a closing comment could only mislead. */
function closingQuestion(
  assignment: Assignment,
  { findings }: Grading,
  { redactor, courseText }: Material,
): Question | undefined {
  const visible = itemsOf(assignment)
    .filter(isVisible)
    .map((item) => ({ title: item.title, finding: findings.get(item.id) }));
  const hasVerdict = visible.some(({ finding }) => finding?.state === 'graded' && finding.judgment);
  if (!hasVerdict || visible.some(({ finding }) => finding?.state === 'pending')) return undefined;
  const results = visible.map(({ title, finding }) =>
    finding?.state === 'graded'
      ? { title, fraction: finding.fraction, facts: redactor.output(finding.facts ?? '') }
      : { title, fraction: 0, facts: 'It could not be assessed.' },
  );
  const secrets = itemsOf(assignment).flatMap((item) =>
    item.kind === 'judge' ? item.examples.map(({ code }) => code) : item.kind === 'text' ? (item.reference ?? []) : [],
  );
  const known = [courseText, ...results.map(({ facts }) => facts)];
  return summaryQuestion(assignment, results, { hidden: [...assignment.solution.values(), ...secrets], known });
}
