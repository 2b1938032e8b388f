/** The second phase: the questions for the model, and then the closing comment. */
import { isForStaff, isVisible, isWritten, type JudgedItem } from '../assignment/assignment.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { judgmentIn, type Outcome, pending } from '../core/finding.js';
import { judge } from '../judge/judge.js';
import type { Question } from '../judge/question.js';
import { summaryQuestion } from '../judge/summary.js';
import { findingsOf } from '../policy/findings.js';
import type { Assessment } from './assessment.js';
import { materialOf } from './material.js';

const AFTER_DUE = pending('The rubric leaves this item until after the due date. Then run "Regrade all".', {
  kind: 'after-due',
});

export async function askAbout(assessment: Assessment, items: readonly JudgedItem[]): Promise<void> {
  const { assignment, services, record, settled } = assessment;
  const { signal } = services.deadline;

  async function retrievalFor(item: JudgedItem): Promise<Question['retrieval']> {
    // A prompt of the instructor's own gets no passages unless the item pins some.
    const isWanted = item.read ? item.read.length > 0 : !isWritten(item) || item.prompt === undefined;
    if (!assignment.textbook || !isWanted) return undefined;
    const retriever = await services.retriever();
    record.hashes.index = retriever.hash;
    return { retriever, choice: item.read ?? assignment.textbook.top_k, passages: () => retriever.forItem(item) };
  }

  async function questionFor(item: JudgedItem): Promise<Question | Outcome> {
    if (!assessment.mayAsk && !isWritten(item)) return AFTER_DUE;
    const question = await (await materialOf(assessment)).questionOn(item);
    if (!assessment.mayAsk) {
      // A misreading must be seen while the student can still submit again.
      const notices = 'state' in question ? (question.notices ?? []) : [];
      return { ...AFTER_DUE, taken: question.taken, notices: [...notices, ...(AFTER_DUE.notices ?? [])] };
    }
    if ('state' in question) return question;
    const criterion = assignment.criteria.find(({ items }) => items.includes(item));
    const isBatched = assignment.model.calls === 'per-criterion' && !isWritten(item);
    const batch = isBatched ? `${criterion?.name} ${item.visibility}` : undefined;
    return { ...question, batch, retrieval: await retrievalFor(item) };
  }

  const questions: Question[] = [];
  for (const item of items) {
    if (record.findings.has(item.id) || !assessment.isReady(item)) continue;
    const question = await untilAborted(questionFor(item), signal).catch((error) =>
      pending(causeOfFailure(error, signal)),
    );
    if ('state' in question) assessment.add({ ...question, id: item.id, key: '' });
    else questions.push(question);
  }
  await judge(questions, {
    ...assessment.asker,
    votes: assignment.model.votes,
    notToAsk: settled,
    onFinding: assessment.add,
  });
}

export async function askForComment(assessment: Assessment): Promise<void> {
  const { assignment, record, settled, items } = assessment;
  const findingOf = findingsOf(assignment, record);
  const results = items.flatMap((item) =>
    isVisible(item) && !isForStaff(item) ? { item, finding: findingOf(item) } : [],
  );
  // Without a verdict to agree with, or with one still to come, a closing comment could only mislead.
  const hasVerdict = results.some(({ finding }) => judgmentIn(finding));
  if (!assignment.feedback.summary || !hasVerdict || results.some(({ finding }) => finding.state === 'pending')) return;

  const { redactor, courseText } = await materialOf(assessment);
  const question = summaryQuestion(assignment, results, redactor, courseText);
  // The student does not see the comment once staff or the cap have settled an item that it speaks of.
  const isUnseen = items.some((item) => isVisible(item) && settled.has(item.id));
  [record.summary] = await judge([question], {
    ...assessment.asker,
    votes: 1,
    notToAsk: new Set(isUnseen ? [question.id] : []),
  });
}
