/** Makes a question of a written answer, and a finding of the reply. */
import type { WrittenTask } from '../assignment/assignment.js';
import { type Graded, type Judgment, type Outcome, pending } from '../core/finding.js';
import type { Redactor } from '../submission/redact.js';
import { citationOf } from '../textbook/passage.js';
import { secretsOf, tidyAdvice } from './advice.js';
import { repeatsReference, wordsOf } from './copied-reference.js';
import type { Course, Question } from './question.js';
import { rankOf, type TextSubject, textPrompt } from './text-prompt.js';
import { readTextReply, scoreOf, textForm } from './text-reply.js';

/** About 25,000 tokens. */
export const MOST_ANSWER_CHARACTERS = 100_000;

export interface Setting {
  course: Course;
  wantsAdvice: boolean;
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
    return { state: 'graded', fraction: 0, notices: [{ kind: 'blank-answer' }] };
  }
  // How a file was saved must not change what is asked.
  const answer = setting.redactor
    .prose(written)
    .replace(/(?<=\S)[ \t]+/g, ' ')
    .replace(/\n{3,}/g, '\n\n');
  const secrets = { hidden: secretsOf(task), known: [written, task.question ?? ''] };
  const { course } = setting;
  const { prompt, question, reference, scoring, examples } = task;
  const criteria = task.criteria.map(({ name, ask, levels }) => ({
    name,
    ask,
    levels: levels?.map((level) => ({ name: level.name, when: level.when, rank: rankOf(level, levels) })),
  }));
  // A reference sets the standard by itself, and the statement is most of a short prompt.
  const told =
    prompt !== undefined ? {} : reference ? { language: course.language, guidance: course.guidance } : course;
  const subject: TextSubject = { course: told, prompt, question, reference, scoring, criteria, examples, answer };
  const wantsAdvice = task.feedback && setting.wantsAdvice;
  const flag = repeatsReference(written, task.reference, task.question) && { review: COPIED };
  return {
    id,
    subject,
    origin: { kind: 'answer', task, answer, course },
    ...textPrompt(subject),
    form: () => textForm(task, answer),
    read: (reply, passages) => ({
      ...readTextReply(task, answer, reply),
      // The reply has no field for citations, so the student is pointed to the best passage.
      passages: passages.slice(0, 1).map((passage) => ({ id: passage.id, citation: citationOf(passage) })),
    }),
    conclude: (judgment) => ({
      ...concluded(task, judgment, wantsAdvice, (text) => tidyAdvice(text, secrets)),
      ...flag,
    }),
  };
}

function concluded(
  task: WrittenTask,
  judgment: Judgment,
  wantsAdvice: boolean,
  tidy: (text: string) => string,
): Graded {
  const criteria = (judgment.answer?.criteria ?? []).map((result) => ({ ...result, message: tidy(result.message) }));
  // Computed anew, because weights may have changed since the model was asked.
  const { pass = false, score = 0 } =
    task.scoring === 'model' ? (judgment.answer ?? {}) : scoreOf(task.criteria, criteria);
  const advice = wantsAdvice && !(pass && score === 1) ? tidy(judgment.advice) : '';
  return { state: 'graded', fraction: score, judgment: { ...judgment, advice, answer: { pass, score, criteria } } };
}
