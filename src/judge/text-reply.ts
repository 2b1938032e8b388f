/** The reply about a written answer: its shape, what makes one valid, and the score that follows from it. */
import * as z from 'zod';
import type { AnswerCriterion, WrittenTask } from '../assignment/assignment.js';
import type { CriterionResult, Judgment } from '../core/finding.js';
import { shorten } from '../core/text.js';
import type { JsonSchema } from '../model/chat.js';
import { comparable, findQuote } from './answer-quote.js';
import { InvalidReply, objectSchema, type ReplyForm } from './question.js';
import { findLevel, parseReply } from './reply.js';

const TEXT: JsonSchema = { type: 'string' };
const FLAG: JsonSchema = { type: 'boolean' };
const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });

/** The criteria come first, so that the model has been through them before it sums up. */
const replyWith = (criteria: JsonSchema) =>
  objectSchema({ criteria, pass: FLAG, score: { type: 'number' }, feedback: TEXT });

export function textForm({ prompt, criteria }: WrittenTask, answer: string): ReplyForm {
  if (prompt !== undefined) {
    const items = objectSchema({ name: TEXT, message: TEXT, pass: FLAG });
    return { schema: replyWith({ type: 'array', items }), grammar: replyWith({ type: 'array', items, maxItems: 10 }) };
  }
  const name = { type: 'string', enum: criteria.map((criterion) => criterion.name) };
  const hasLevels = criteria.some(({ levels }) => levels);
  const items = objectSchema({ name, quote: TEXT, message: TEXT, ...(hasLevels && { verdict: TEXT }), pass: FLAG });
  const sentences = new Set([...SENTENCES.segment(answer)].map(({ segment }) => segment.trim()).filter(comparable));
  const prefixItems = criteria.map(({ name, levels }) =>
    objectSchema({
      name: { const: name },
      quote: { enum: [...sentences] },
      message: TEXT,
      ...(levels && { verdict: { enum: levels.map((level) => level.name) } }),
      pass: FLAG,
    }),
  );
  return {
    schema: replyWith({ type: 'array', items }),
    grammar: replyWith({ type: 'array', prefixItems, maxItems: criteria.length }),
  };
}

const Result = z.object({
  name: z.string(),
  pass: z.boolean(),
  message: z.string().catch(''),
  quote: z.string().catch(''),
  verdict: z.string().catch(''),
});
const Reply = z.object({ criteria: z.array(Result).max(100), feedback: z.string().catch('') });
const ModelsScore = z.object({ pass: z.boolean(), score: z.number().min(0).max(1) });

export function readTextReply(task: WrittenTask, answer: string, data: unknown): Judgment {
  const reply = parseReply(
    task.prompt === undefined ? Reply : Reply.extend({ criteria: Reply.shape.criteria.catch([]) }),
    data,
  );
  const criteria: CriterionResult[] =
    task.prompt === undefined
      ? coverRubric(task.criteria, reply.criteria, answer)
      : reply.criteria.map(({ name, pass, message }) => ({ name: shorten(name, 100), pass, message }));
  const { pass, score } = task.scoring === 'model' ? parseReply(ModelsScore, data) : scoreOf(task.criteria, criteria);
  const each = criteria
    .map((result) => `${result.name} ${result.verdict ?? (result.pass ? 'met' : 'unmet')}`)
    .join('; ');
  return {
    verdict: task.scoring === 'model' ? `${pass ? 'pass' : 'fail'} with ${score}` : each,
    reason: '',
    advice: reply.feedback,
    evidence: [],
    passages: [],
    answer: { pass, score, criteria },
  };
}

function coverRubric(
  rubric: readonly AnswerCriterion[],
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
    const quote = findQuote(result.quote, answer);
    if (!quote && (level ? level.credit > 0 : result.pass)) {
      throw new InvalidReply(
        `The "quote" for "${name}" is blank, or is not in the student's answer. Copy a few of its words exactly.`,
      );
    }
    const pass = level ? level.credit === 1 : result.pass;
    return {
      name,
      pass,
      message: result.message,
      quote: quote ?? '',
      ...(level && { verdict: level.name }),
    };
  });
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
