/** Makes a question of a written answer, and feedback of the reply. */
import type { Assignment, WrittenTask } from '../assignment/assignment.js';
import { type Graded, type Judgment, type Outcome, pending, prose } from '../core/finding.js';
import { listOf } from '../core/text.js';
import type { Redactor } from '../submission/redact.js';
import { citationOf } from '../textbook/passage.js';
import { ADVICE_RULE, tidyAdvice } from './advice.js';
import { DATA_BLOCK_RULE, dataBlock } from './data-block.js';
import type { Question } from './question.js';
import { readTextReply, scoreOf, textForm } from './text-reply.js';

/** About 25,000 tokens. */
export const MOST_ANSWER_CHARACTERS = 100_000;

export interface Setting {
  feedback: Pick<Assignment['feedback'], 'language' | 'guidance' | 'advice'>;
  /** The assignment, as the model is told of it. */
  background: string;
  redactor: Redactor;
}

const wordsOf = (text = '') => (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).join(' ');

/** An outcome, where there is nothing to ask. */
export function textQuestion(id: string, task: WrittenTask, written: string, setting: Setting): Question | Outcome {
  if (written.length > MOST_ANSWER_CHARACTERS) {
    return pending(
      `The answer has ${written.length} characters, and a model is shown at most ${MOST_ANSWER_CHARACTERS}. Grade it yourself.`,
    );
  }
  // A template that was handed in unfilled repeats the question.
  if (['', wordsOf(task.question)].includes(wordsOf(written))) {
    return { state: 'graded', fraction: 0, feedback: [prose('Your answer is blank.')], facts: 'The answer is blank.' };
  }
  // How a file was saved must not change what is asked.
  const answer = setting.redactor
    .prose(written)
    .replace(/(?<=\S)[ \t]+/g, ' ')
    .replace(/\n{3,}/g, '\n\n');
  const secrets = { hidden: task.reference ? [task.reference] : [], known: [written, task.question ?? ''] };
  const wantsAdvice = task.feedback && setting.feedback.advice;
  const wording =
    task.prompt === undefined
      ? {
          system: systemPrompt(setting.feedback),
          material: [setting.background, questionPart(task), `# The student's answer\n${dataBlock(answer)}`],
          task: criteriaPart(task),
        }
      : { system: task.prompt, material: [dataBlock(answer)], task: '' };
  return {
    id,
    ...wording,
    form: () => textForm(task, answer),
    read: (reply, passages) => ({
      ...readTextReply(task, answer, reply),
      // The reply has no field for citations, so the student is pointed to the best passage.
      passages: passages.slice(0, 1).map((passage) => ({ id: passage.id, citation: citationOf(passage) })),
    }),
    conclude: (judgment) => present(task, judgment, wantsAdvice, (text) => tidyAdvice(text, secrets)),
  };
}

function systemPrompt({ language, guidance }: Setting['feedback']): string {
  return [
    "You are an experienced teaching assistant in a computer science course. You check a student's written answer against a list of criteria.",
    'Judge the meaning, not the wording, the spelling or the length. A criterion passes if the answer shows what it asks, in any words. It fails if the answer is silent, wrong or beside the point.',
    DATA_BLOCK_RULE,
    [
      'Reply with one JSON object on one line, with these fields in this order:',
      '- "criteria": one entry for each criterion, with its "name"; a "quote" copied exactly from the student\'s answer that decides it, or "" if there is none; a short "message" that tells the student, as "you", whether the quote shows what the criterion asks; its "verdict", if it lists verdicts; and "pass", true or false.',
      '- "pass": whether every criterion passes.',
      '- "score": from 0 to 1, how good the answer is as a whole.',
      `- "feedback": what is missing or wrong, with a hint, or "" if nothing is. Never give the right answer away, here or in a message. ${ADVICE_RULE(language)}`,
    ].join('\n'),
    ...(guidance ? [`Guidance from the instructor: ${guidance}`] : []),
  ].join('\n\n');
}

function questionPart({ question, reference }: WrittenTask): string {
  const standard = reference
    ? `\n\n# A reference answer\nIt sets the standard. The student has not seen it and must not.\n<reference>\n${reference.trim()}\n</reference>`
    : '';
  return `# The question\n${question?.trim()}${standard}`;
}

function criteriaPart({ criteria }: WrittenTask): string {
  const lines = criteria.flatMap(({ name, ask, levels = [] }) => [
    `- "${name}": ${ask}`,
    ...levels.map((level) => `  - verdict "${level.name}"${level.when ? `: ${level.when}` : ''}`),
  ]);
  return `# The criteria\n${lines.join('\n')}`;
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
  const reading = needsAdvice ? judgment.passages.map(({ citation }) => `In the textbook: “${citation}”.`) : [];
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
