/** The second phase: the questions for the model, and then the closing comment. */

import { type Item, isJudged, isVisible, itemsOf } from '../assignment/assignment.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Outcome, pending, prose } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { secretsOf } from '../judge/advice.js';
import { judge } from '../judge/judge.js';
import type { Question } from '../judge/question.js';
import { summaryQuestion } from '../judge/summary.js';
import { findingsOf } from '../policy/findings.js';
import type { Assessment } from './assessment.js';
import { gatherMaterial, type Material } from './material.js';

const AFTER_DUE: Outcome = {
  ...pending('The rubric leaves this item until after the due date. Then run "Regrade all".'),
  feedback: [prose('This item is graded once, after the due date.')],
};

/** `beforeComment` resolves once the visible checks have their findings. */
export async function askAll(assessment: Assessment, beforeComment?: Promise<void>): Promise<void> {
  const { assignment, submission, intake, services, record, settled } = assessment;
  const { deadline } = services;
  const material = await gatherMaterial(assignment, submission.people, intake, findingsOf(assignment, record));

  async function retrievalFor(item: Item<'judge' | 'text'>): Promise<Question['retrieval']> {
    // A prompt of the instructor's own gets no passages unless the item pins some.
    const isWanted = item.read ? item.read.length > 0 : item.kind === 'judge' || item.prompt === undefined;
    if (!assignment.textbook || !isWanted) return undefined;
    const { top_k: topK } = assignment.textbook;
    const retriever = await services.retriever();
    record.hashes.index = retriever.hash;
    return {
      key: hashOf([retriever.hash, item.read ?? topK]),
      formerKey: item.read ? undefined : hashOf([retriever.formerHash, topK]),
      passages: () => retriever.forItem(item),
    };
  }

  async function questionFor(item: Item<'judge' | 'text'>): Promise<Question | Outcome> {
    if (!assessment.mayAsk) return AFTER_DUE;
    const prepared = await material.prepare(item);
    if ('state' in prepared) return prepared;
    const { question, steering } = prepared;
    if (steering) record.flags.push({ id: item.id, reason: steering });

    const criterion = assignment.criteria.find(({ items }) => items.includes(item));
    const isBatched = assignment.model.calls === 'per-criterion' && item.kind === 'judge';
    const batch = isBatched ? `${criterion?.name} ${item.visibility}` : undefined;
    return { ...question, batch, retrieval: await retrievalFor(item) };
  }

  const questions: Question[] = [];
  for (const item of itemsOf(assignment).filter(isJudged)) {
    if (record.findings.has(item.id) || !assessment.isReady(item)) continue;
    const question = await untilAborted(questionFor(item), deadline.signal).catch((error) =>
      pending(causeOfFailure(error, deadline.signal)),
    );
    if ('state' in question) assessment.add({ ...question, id: item.id, key: '' });
    else questions.push(question);
  }
  const { asker } = assessment;
  await judge(questions, { ...asker, votes: assignment.model.votes, notToAsk: settled, onFinding: assessment.add });
  assessment.keepEarlier(settled);

  await beforeComment;
  const closing = assignment.feedback.summary && closingQuestion(assessment, material);
  if (!closing) return;
  // The student does not see the comment once staff or the cap have settled an item that it speaks of.
  const isUnseen = itemsOf(assignment).some((item) => isVisible(item) && settled.has(item.id));
  [record.summary] = await judge([closing], { ...asker, votes: 1, notToAsk: new Set(isUnseen ? [closing.id] : []) });
}

/** Without a verdict to agree with, or with one still to come, a closing comment could only mislead. */
function closingQuestion({ assignment, record }: Assessment, { redactor, courseText }: Material): Question | undefined {
  const findingOf = findingsOf(assignment, record);
  const visible = itemsOf(assignment)
    .filter((item) => isVisible(item) && item.kind !== 'staff')
    .map((item) => ({ title: item.title, finding: findingOf(item) }));
  const hasVerdict = visible.some(({ finding }) => finding.state === 'graded' && finding.judgment);
  if (!hasVerdict || visible.some(({ finding }) => finding.state === 'pending')) return undefined;
  const results = visible.map(({ title, finding }) =>
    finding.state === 'graded'
      ? { title, fraction: finding.fraction, facts: redactor.output(finding.facts ?? '') }
      : { title, fraction: 0, facts: 'It could not be assessed.' },
  );
  const secrets = itemsOf(assignment).flatMap(secretsOf);
  const known = [courseText, ...results.map(({ facts }) => facts)];
  return summaryQuestion(assignment, results, { hidden: [...assignment.solution.values(), ...secrets], known });
}
