/** Written answers, for programs that grade without a rubric file. */

import fs from 'fs-extra';
import type { Level } from '../assignment/assignment.js';
import { count } from '../assignment/fields.js';
import { loadWrittenTask, problems as problemsOfTask, WrittenTaskSpec } from '../assignment/kinds/text.js';
import { validate } from '../assignment/problems.js';
import { deadlineIn } from '../core/deadline.js';
import { UsageError } from '../core/errors.js';
import type { CriterionResult } from '../core/finding.js';
import { SILENT } from '../core/progress.js';
import type { ChatProvider } from '../core/providers.js';
import { decodeText } from '../documents/decode.js';
import { withoutMarks } from '../documents/unread.js';
import { judge } from '../judge/judge.js';
import { findSteering } from '../judge/steering.js';
import { answerQuestion } from '../judge/text-question.js';
import { storeIn } from '../pipeline/answer-cache.js';
import { adviceOnAnswer } from '../report/finding.js';
import { describeSection, noticeBlocks } from '../report/notices.js';
import { answerText } from '../submission/answer-text.js';
import { makeRedactor } from '../submission/redact.js';
import { outlineOf, type Section, sectionsOf } from '../submission/sections/split.js';
import { takeAnswer } from '../submission/sections/take.js';
import { chatFor } from './chat.js';
import { readSettings } from './settings.js';

export interface ValidateTextOptions {
  /** The student's answer, or a document of several. */
  text: string;
  /** A heading, or a position from 1. Default: the whole text. */
  section?: string | number;
  /** How many answers the text should hold. */
  nSections?: number;
  /** Your own complete system prompt, in place of `question` and `rubric`. */
  prompt?: string;
  question?: string;
  /** Each criterion's name, and what a passing answer shows. */
  rubric?: Record<string, string | { ask: string; weight?: number; levels?: Level[] }>;
  /** A good answer: text, or the path of a file that exists. */
  reference?: string;
  scoring?: 'criteria' | 'model';
  /** Default: "text". */
  name?: string;
  /** Whether to write feedback on an answer that is not fully correct. Default: false. */
  feedback?: boolean;
  /** Of the feedback. Default: English. */
  language?: string;
  provider?: ChatProvider;
  model?: string;
  baseUrl?: string;
  apiKey?: string;
  /** Attempts at a valid reply, counting the first. Default: 3. */
  maxRetry?: number;
  votes?: number;
  /** A folder in which to keep the model's answers. Default: none. */
  cache?: string;
  signal?: AbortSignal;
}

export interface TextResult {
  name: string;
  /** Null, like `score`, where no valid reply came, or where the answer is something that was not read. */
  pass: boolean | null;
  /** From 0 to 1. */
  score: number | null;
  criteria: CriterionResult[];
  feedback: string | null;
  /** Only where staff should look: why no reply came, a split vote, or text that addresses the grader. */
  review?: string;
}

/** Rejects with a UsageError for wrong options, and for a section that is missing or ambiguous, and with the reason of an aborted `signal`. */
export async function validateText(options: ValidateTextOptions): Promise<TextResult> {
  const { text, name = 'text', maxRetry = 3, votes = 1, language = 'English' } = options;
  if (typeof text !== 'string') throw new UsageError('"text" must be a string. Read a file with readStudentText.');
  if (![maxRetry, votes].every((each) => count.safeParse(each).success)) {
    throw new UsageError('"maxRetry" and "votes" must be whole numbers, from 1.');
  }
  options.signal?.throwIfAborted();
  const task = await taskOf(options);
  const found = takeAnswer(text, task);
  if ('problem' in found) throw new UsageError(describeSection(found.notice));

  const course = task.question ?? task.prompt ?? '';
  const redactor = makeRedactor({ people: [], code: [], prose: [text], course });
  const question = answerQuestion(name, task, found, {
    course: { language, outcomes: [] },
    wantsAdvice: true,
    redactor,
  });
  const settings = await readSettings({}, options);
  const deadline = deadlineIn(settings.deadlineSeconds, options.signal);
  const chat = chatFor({ settings, progress: SILENT });
  const store = options.cache ? storeIn(options.cache) : undefined;
  const [outcome] =
    'state' in question
      ? [question]
      : await judge([question], { chat, deadline, store, votes, maxAttempts: maxRetry }).finally(deadline.release);
  options.signal?.throwIfAborted();

  const review = [outcome?.review, findSteering(new Map([['the answer', found.text]]), course)?.reason]
    .filter(Boolean)
    .join(' ');
  const flagged = review ? { review } : {};
  if (outcome?.state !== 'graded') return { name, pass: null, score: null, criteria: [], feedback: null, ...flagged };
  const { judgment } = outcome;
  if (judgment?.answer)
    return { name, ...judgment.answer, feedback: (task.feedback && adviceOnAnswer(judgment)) || null, ...flagged };
  const message = noticeBlocks(outcome.notices)[0]?.text ?? '';
  const criteria = task.criteria.map((criterion) => ({ name: criterion.name, pass: false, message }));
  return { name, pass: false, score: 0, criteria, feedback: task.feedback ? message : null };
}

async function taskOf(options: ValidateTextOptions) {
  const { section, nSections, prompt, question, rubric, reference, scoring, feedback = false } = options;
  const isFile =
    prompt === undefined && reference !== undefined && (await fs.stat(reference).catch(() => undefined))?.isFile();
  const standard = isFile ? withoutMarks(await readStudentText(reference)) : reference;
  const given = { section, nSections, prompt, question, rubric, reference: standard, scoring, feedback };
  const { valid: data, problems } = validate(WrittenTaskSpec.extend({ nSections: count.optional() }), given);
  if (data) problems.push(...problemsOfTask(data));
  if (!data || problems.length > 0) throw new UsageError(problems.map(({ cause }) => cause).join('\n'));
  return loadWrittenTask({ ...data, sections: nSections }, (path) => decodeText(fs.readFileSync(path)));
}

/** The text of a txt, md, Rmd, qmd, pdf or docx file. Rejects where it has none, as a scan does. */
export async function readStudentText(path: string): Promise<string> {
  return (await answerText(path, await fs.readFile(path))).text;
}

/** A document's answers, in the order in which they are written. */
export function splitStudentText(text: string, nSections?: number | { nSections?: number }): Section[] {
  const count = typeof nSections === 'object' ? nSections.nSections : nSections;
  return sectionsOf(outlineOf(text), count).map((section) => ({
    heading: withoutMarks(section.heading).trim(),
    text: section.text,
  }));
}
