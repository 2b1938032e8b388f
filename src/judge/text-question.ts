/** Makes a question of a written answer, and feedback of the reply. */
import type { Assignment, WrittenTask } from '../assignment/assignment.js';
import { type Graded, type Judgment, type Outcome, pending, prose } from '../core/finding.js';
import { listOf } from '../core/text.js';
import type { Redactor } from '../submission/redact.js';
import { citationOf, readingNote } from '../textbook/passage.js';
import { secretsOf, tidyAdvice } from './advice.js';
import { repeatsReference, wordsOf } from './copied-reference.js';
import { dataBlock } from './data-block.js';
import { formerTextQuestion } from './former.js';
import type { Question } from './question.js';
import { systemPrompt } from './system-prompt.js';
import { criteriaPart, examplesParts, questionPart, textInstructions } from './text-prompt.js';
import { readTextReply, scoreOf, textForm } from './text-reply.js';

/** About 25,000 tokens. */
export const MOST_ANSWER_CHARACTERS = 100_000;

export interface Setting {
  feedback: Pick<Assignment['feedback'], 'language' | 'guidance' | 'advice'>;
  /** The assignment, as the model is told of it. */
  background: string;
  redactor: Redactor;
}

const COPIED = 'The answer repeats the reference answer almost word for word. Check whether the reference has leaked.';

/** An outcome, where there is nothing to ask. */
export function textQuestion(id: string, task: WrittenTask, written: string, setting: Setting): Question | Outcome {
  if (written.length > MOST_ANSWER_CHARACTERS) {
    return pending(
      `The answer has ${written.length} characters, and a model is shown at most ${MOST_ANSWER_CHARACTERS}. Grade it yourself.`,
    );
  }
  // A template that was handed in unfilled repeats the question.
  if (['', wordsOf(task.question).join(' ')].includes(wordsOf(written).join(' '))) {
    return { state: 'graded', fraction: 0, feedback: [prose('Your answer is blank.')], facts: 'The answer is blank.' };
  }
  // How a file was saved must not change what is asked.
  const answer = setting.redactor
    .prose(written)
    .replace(/(?<=\S)[ \t]+/g, ' ')
    .replace(/\n{3,}/g, '\n\n');
  const secrets = { hidden: secretsOf(task), known: [written, task.question ?? ''] };
  const wantsAdvice = task.feedback && setting.feedback.advice;
  const block = dataBlock(answer);
  // A reference sets the standard by itself, and the statement is most of a short prompt.
  const background = task.reference ? '' : setting.background;
  const wording =
    task.prompt === undefined
      ? {
          system: systemPrompt(setting.feedback, background, textInstructions(task, setting.feedback.language)),
          material: [questionPart(task), criteriaPart(task), ...examplesParts(task)],
          task: `# The student's answer\n${block}`,
        }
      : { system: task.prompt, material: [...examplesParts(task), block], task: '' };
  const flag = repeatsReference(written, task.reference, task.question) && { review: COPIED };
  return {
    id,
    ...wording,
    formerly: formerTextQuestion(setting.feedback, task, setting.background, block),
    form: () => textForm(task, answer),
    read: (reply, passages) => ({
      ...readTextReply(task, answer, reply),
      // The reply has no field for citations, so the student is pointed to the best passage.
      passages: passages.slice(0, 1).map((passage) => ({ id: passage.id, citation: citationOf(passage) })),
    }),
    conclude: (judgment) => ({ ...present(task, judgment, wantsAdvice, (text) => tidyAdvice(text, secrets)), ...flag }),
  };
}

/** The criteria's descriptions are never shown, since they often hold the answer. */
function present(task: WrittenTask, judgment: Judgment, wantsAdvice: boolean, tidy: (text: string) => string): Graded {
  const criteria = (judgment.answer?.criteria ?? []).map((result) => ({ ...result, message: tidy(result.message) }));
  // Computed anew, because weights may have changed since the model was asked.
  const { pass = false, score = 0 } =
    task.scoring === 'model' ? (judgment.answer ?? {}) : scoreOf(task.criteria, criteria);
  const failed = criteria.filter((result) => !result.pass).map(({ name }) => name);
  const needsAdvice = wantsAdvice && !(pass && score === 1);
  const plainly =
    failed.length > 0 ? `Your answer falls short on ${listOf(failed)}.` : 'Your answer is not fully correct.';
  const advice = needsAdvice ? tidy(judgment.advice) || plainly : '';
  const results = criteria.map(
    ({ name, pass, verdict, message }) =>
      `${pass ? '✓' : '✗'} ${name}${verdict ? ` (${verdict})` : ''}${wantsAdvice && message ? `: ${message}` : ''}`,
  );
  const reading = needsAdvice ? judgment.passages.map(({ citation }) => readingNote([citation])) : [];
  const headline =
    score === 1
      ? 'Your answer is right.'
      : score > 0
        ? 'Your answer earns partial credit.'
        : 'Your answer earns no credit yet.';
  return {
    state: 'graded',
    fraction: score,
    feedback: [headline, ...results, advice, ...reading].filter(Boolean).map(prose),
    facts: `${headline} ${advice}`.trim(),
    judgment: { ...judgment, advice, answer: { pass, score, criteria } },
  };
}
