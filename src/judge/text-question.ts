/** Makes a question of a written answer, and a finding of the reply. */
import type { WrittenTask } from '../assignment/assignment.js';
import { type Graded, type Judgment, type Outcome, pending } from '../core/finding.js';
import { ownWords } from '../submission/own-words.js';
import type { Redactor } from '../submission/redact.js';
import type { Answer } from '../submission/sections/take.js';
import { citationOf } from '../textbook/passage.js';
import { secretsOf, tidyAdvice } from './advice.js';
import { repeatsReference } from './copied-reference.js';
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

const DOUBTS = {
  elsewhere: "The answer's place is empty, but other text in the file may be meant for it. Grade it yourself.",
  mixed: 'The answer could not be told apart from the others in the file. Grade it yourself.',
  cut: 'What was graded may not be the whole answer, or not this answer. Look at the file.',
};

/** As `textQuestion`, for an answer from a document. What was not read, or is in doubt, never costs points unseen. */
export function answerQuestion(id: string, task: WrittenTask, answer: Answer, setting: Setting): Question | Outcome {
  const { text, place, unread, bounds, mayBeElsewhere } = answer;
  if (bounds === 'mixed') return pending(DOUBTS.mixed, { kind: 'unsure-answer', cause: 'mixed' });
  const notRead = `Something that may be part of the answer was not read (${unread.join(', ')}). Look at the file.`;
  const question = textQuestion(id, task, text, setting);
  if ('state' in question) {
    if (question.state !== 'graded') return question;
    if (unread.length > 0) return pending(notRead, { kind: 'unread-answer', unread });
    const isProven = !mayBeElsewhere && bounds === 'clear' && ownWords(place, task.question) === '';
    return isProven ? question : pending(DOUBTS.elsewhere, { kind: 'unsure-answer', cause: 'elsewhere' });
  }
  const doubts = [unread.length > 0 && notRead, bounds === 'unsure' && DOUBTS.cut].filter(Boolean);
  return {
    ...question,
    conclude(judgment) {
      const graded = question.conclude(judgment);
      if (graded.fraction === 1 || doubts.length === 0) return graded;
      return { ...graded, review: [graded.review ?? [], ...doubts].flat().join(' ') };
    },
  };
}

/** An outcome, where there is nothing to ask. */
export function textQuestion(id: string, task: WrittenTask, written: string, setting: Setting): Question | Outcome {
  if (written.length > MOST_ANSWER_CHARACTERS) {
    return pending(
      `The answer has ${written.length} characters, and a model is shown at most ${MOST_ANSWER_CHARACTERS}. Grade it yourself.`,
    );
  }
  if (ownWords(written, task.question) === '')
    return { state: 'graded', fraction: 0, notices: [{ kind: 'blank-answer' }] };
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
