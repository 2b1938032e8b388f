/** The reply about a written answer: its shape, what makes one valid, and the score that follows from it. */
import * as z from 'zod';
import type { AnswerCriterion, WrittenTask } from '../assignment/assignment.js';
import type { CriterionResult, Judgment } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { type JsonSchema, ONE_SENTENCE } from '../model/chat.js';
import { comparable, copiedPart, findQuote } from './answer-quote.js';
import { dataBlock } from './data-block.js';
import { isObject } from './json.js';
import { InvalidReply, objectSchema, type ReplyForm } from './question.js';
import { findLevel, needsEvidence, parseReply, Sure } from './reply.js';

const LONGEST_REMINDER = 2000;
const TEXT: JsonSchema = { type: 'string' };
const FLAG: JsonSchema = { type: 'boolean' };
const NUMBER: JsonSchema = { type: 'number' };
/** Not Intl.Segmenter, which copies the whole text for each sentence. */
const SENTENCE_END = /(?<=\p{Sentence_Terminal})\s|(?<=[。！？])|\n/u;

/** Only what code cannot work out is asked for. The criteria come first, so that the model has been through them before it sums up. */
export function textForm({ prompt, criteria, scoring }: WrittenTask, answer: string): ReplyForm {
  const whole: Record<string, JsonSchema> = scoring === 'model' ? { pass: FLAG, score: NUMBER } : {};
  if (prompt !== undefined) {
    const list = { type: 'array', items: objectSchema({ name: TEXT, message: TEXT, pass: FLAG }) };
    return {
      schema: objectSchema({ criteria: list, ...whole, feedback: TEXT, sure: NUMBER }),
      grammar: objectSchema({ criteria: { ...list, maxItems: 10 }, ...whole, feedback: TEXT }),
    };
  }
  const sentences = new Set(
    answer
      .split(SENTENCE_END)
      .map((sentence) => sentence.trim())
      .filter(comparable),
  );
  // As keys, the names hold the model to one entry for each. Not every provider lets a schema bound a list.
  const entries = (quote: JsonSchema, message: JsonSchema) =>
    objectSchema(
      Object.fromEntries(criteria.map((each) => [each.name, objectSchema({ quote, message, ...decisionOn(each) })])),
    );
  return {
    schema: objectSchema({ criteria: entries(TEXT, TEXT), ...whole, feedback: TEXT, sure: NUMBER }),
    grammar: objectSchema({ criteria: entries({ enum: [...sentences] }, ONE_SENTENCE), ...whole }),
  };
}

function decisionOn({ levels }: AnswerCriterion): Record<string, JsonSchema> {
  return levels ? { verdict: { type: 'string', enum: levels.map(({ name }) => name) } } : { pass: FLAG };
}

const Result = z.object({
  name: z.string(),
  pass: z.boolean().optional().catch(undefined),
  message: z.string().catch(''),
  quote: z.string().catch(''),
  verdict: z.string().catch(''),
});
/** By name, as the schema has them, or in a list, as a model that is held to no schema may send them. */
const Results = z.preprocess(
  (given) => (isObject(given) ? Object.entries(given).map(([name, entry]) => ({ ...Object(entry), name })) : given),
  z.array(Result).max(100),
);
const Reply = z.object({ criteria: Results, feedback: z.string().catch(''), sure: Sure });
const ModelsScore = z.object({ pass: z.boolean(), score: z.number().min(0).max(1) });

export function readTextReply(task: WrittenTask, answer: string, data: unknown): Judgment {
  const reply = parseReply(
    task.prompt === undefined ? Reply : Reply.extend({ criteria: Reply.shape.criteria.catch([]) }),
    data,
  );
  const criteria: CriterionResult[] =
    task.prompt === undefined
      ? coverRubric(task, reply.criteria, answer)
      : reply.criteria.flatMap(({ name, pass, message }) =>
          pass === undefined ? [] : { name: shorten(name, 100), pass, message },
        );
  const { pass, score } = task.scoring === 'model' ? parseReply(ModelsScore, data) : scoreOf(task.criteria, criteria);
  const each = criteria
    .map((result) => `${result.name} ${result.verdict ?? (result.pass ? 'met' : 'unmet')}`)
    .join('; ');
  return {
    verdict: task.scoring === 'model' ? `${pass ? 'pass' : 'fail'} with ${score}` : each,
    reason: '',
    advice: reply.feedback,
    sure: reply.sure,
    evidence: [],
    passages: [],
    answer: { pass, score, criteria },
  };
}

function coverRubric(
  { criteria: rubric, reference = '' }: WrittenTask,
  results: readonly z.output<typeof Result>[],
  answer: string,
): CriterionResult[] {
  return rubric.map((criterion) => {
    const { name, levels } = criterion;
    const result =
      results.find((each) => each.name === name) ?? results.find((each) => comparable(each.name) === comparable(name));
    if (!result || results.length !== rubric.length) {
      throw new InvalidReply(
        `"criteria" must hold exactly one entry for each of ${JSON.stringify(rubric.map((each) => each.name))}.`,
      );
    }
    const level = levels && findLevel(levels, result.verdict);
    const pass = level ? level.credit === 1 : result.pass;
    if (pass === undefined) throw new InvalidReply(`"pass" for "${name}" must be true or false.`);
    const quote = findQuote(result.quote, answer);
    if (!quote && (level ? needsEvidence(levels, level) : pass)) {
      throw misquotation(name, result.quote, answer, reference);
    }
    return {
      name,
      pass,
      message: result.message,
      quote: quote ?? '',
      ...(level && { verdict: level.name }),
    };
  });
}

/** A model mends a student's typing as it copies, and does so again unless it is shown a part that needs no mending. */
function misquotation(name: string, quote: string, answer: string, reference: string): InvalidReply {
  const isReference = findQuote(quote, reference) !== undefined;
  const fault = isReference
    ? "is from the instructor's answer, which the student did not write"
    : "is blank, or is not in the student's answer";
  const part = isReference ? undefined : copiedPart(quote, answer);
  const reminders = [
    answer.length <= LONGEST_REMINDER && `The student wrote only this:\n${dataBlock(answer)}`,
    part && `Only this part of your quote is exact. Quote just that, if your verdict still holds:\n${dataBlock(part)}`,
  ];
  return new InvalidReply(
    `The "quote" for "${name}" ${fault}. Judge the student's own words, and copy a few of them exactly.`,
    reminders.filter(Boolean).join('\n\n'),
  );
}

export function scoreOf(
  rubric: readonly AnswerCriterion[],
  results: readonly CriterionResult[],
): { pass: boolean; score: number } {
  let [earned, possible] = [0, 0];
  for (const [index, { weight, levels }] of rubric.entries()) {
    const result = results[index];
    earned += weight * (levels ? findLevel(levels, result?.verdict ?? '').credit : Number(result?.pass));
    possible += weight;
  }
  return { pass: earned === possible, score: earned / possible };
}
