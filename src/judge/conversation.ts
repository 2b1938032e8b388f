/** One call to the model, and its retries, about one question or a batch of them. */
import type { Deadline } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import type { Attempt, Exchange } from '../core/exchange.js';
import type { Judgment } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { type Chat, type ChatReply, FILTERED, type Message } from '../model/chat.js';
import { citationOf, type Passage } from '../textbook/passage.js';
import { defuse } from './data-block.js';
import { findJson, isObject } from './json.js';
import { InvalidReply, objectSchema, type Question, type ReplyForm } from './question.js';

export interface Asker {
  chat: Chat;
  deadline: Deadline;
  maxAttempts: number;
}

export type Batch = readonly [Question, ...Question[]];

const FIRST_MAX_TOKENS = 2048;
const BRIEF_PASSAGE = 160;
const LONGEST_ECHO = 4000;

export function openExchange(batch: Batch, passages: readonly Passage[], temperature: number): Exchange {
  return {
    items: batch.map(({ id }) => id),
    system: batch[0].system,
    parts: partsOf(batch, renderPassages(passages)),
    passages: passages.map((passage) => ({ id: passage.id, citation: citationOf(passage), score: passage.score })),
    temperature,
    attempts: [],
  };
}

/** The local model reads too slowly for whole passages, so it gets the start of the best one. */
function briefPartsOf(batch: Batch, passages: readonly Passage[]): string[] {
  const starts = passages
    .slice(0, 1)
    .map((passage) => `From the textbook, on "${citationOf(passage)}": ${shorten(passage.text, BRIEF_PASSAGE)}`);
  return partsOf(
    batch.map((question) => ({ ...question, ...question.brief })),
    starts,
  );
}

function partsOf(batch: readonly Question[], passages: readonly string[]): string[] {
  const tasks =
    batch.length === 1
      ? batch.map(({ task }) => task)
      : [
          ...batch.map(({ id, task }) => `# Item "${id}"\n\n${task}`),
          `Judge each item on its own. Reply with one JSON object that has the keys ${JSON.stringify(batch.map(({ id }) => id))}, each holding the reply for that item.`,
        ];
  return [...(batch[0]?.material ?? []), ...passages, ...tasks].filter(Boolean);
}

function renderPassages(passages: readonly Passage[]): string[] {
  if (passages.length === 0) return [];
  return [
    '# Textbook passages, for reference only',
    ...passages.map(
      (passage) => `<passage id="${passage.id}" from="${citationOf(passage)}">\n${passage.text}\n</passage>`,
    ),
  ];
}

/** Fills `judgments`, and records each attempt in `exchange`: both keep what they have if the endpoint then fails. */
export async function converse(
  { chat, deadline, maxAttempts }: Asker,
  batch: Batch,
  passages: readonly Passage[],
  exchange: Exchange,
  judgments: Map<Question, Judgment>,
): Promise<void> {
  if (chat.identity.provider === 'local') exchange.parts = briefPartsOf(batch, passages);
  const opening: Message[] = [
    { role: 'system', content: exchange.system },
    { role: 'user', content: exchange.parts.join('\n\n') },
  ];
  const form = formOf(batch, passages);
  const temperature = exchange.temperature ?? 0;
  let correction: Message[] = [];
  let maxTokens = FIRST_MAX_TOKENS + 512 * (batch.length - 1) + (batch[0].moreTokens ?? 0);

  while (exchange.attempts.length < maxAttempts && judgments.size < batch.length) {
    const attempt: Attempt = { retries: [], tokens: { input: 0, output: 0 }, milliseconds: 0 };
    exchange.attempts.push(attempt);
    const started = performance.now();
    const messages = [...opening, ...correction];
    const onRetry = (what: string) => attempt.retries.push(what);
    const reply = await chat.complete({
      ...form,
      messages,
      temperature,
      maxTokens,
      deadline,
      onRetry,
    });
    Object.assign(attempt, {
      reply: reply.text,
      tokens: reply.tokens,
      milliseconds: Math.round(performance.now() - started),
    });

    if (reply.temperature !== undefined) exchange.temperature = reply.temperature;
    if (reply.finish === 'filtered') throw new GraderFault(FILTERED);

    const reminders: string[] = [];
    const problems = batch.flatMap((question) => {
      if (judgments.has(question)) return [];
      try {
        judgments.set(question, question.read(partFor(question, batch, reply, form), passages));
        return [];
      } catch (error) {
        if (!(error instanceof InvalidReply)) throw error;
        if (error.reminder) reminders.push(error.reminder);
        return batch.length > 1 ? `"${question.id}": ${error.message}` : error.message;
      }
    });
    if (problems.length === 0) return;
    attempt.problem = problems.join(' ');
    if (reply.finish === 'length') maxTokens *= 2;
    correction = [
      { role: 'assistant', content: defuse(shorten(reply.text, LONGEST_ECHO)) || '(nothing)' },
      {
        role: 'user',
        content: [
          `That reply is invalid. ${attempt.problem} Send the whole corrected JSON object, and nothing else.`,
          ...reminders,
        ].join('\n\n'),
      },
    ];
  }
}

function formOf(batch: Batch, passages: readonly Passage[]): ReplyForm {
  if (batch.length === 1) return batch[0].form(passages);
  const combine = (side: keyof ReplyForm) =>
    objectSchema(Object.fromEntries(batch.map((question) => [question.id, question.form(passages)[side]])));
  return { schema: combine('schema'), grammar: combine('grammar') };
}

function partFor(question: Question, batch: Batch, reply: ChatReply, { schema }: ReplyForm): unknown {
  if (reply.finish === 'refusal')
    throw new InvalidReply('It is a refusal. This is coursework, and the course staff ask you to assess it.');
  if (reply.finish === 'length') throw new InvalidReply('It was cut off. Be briefer.');
  const whole = findJson(reply.text, isObject(schema.properties) ? Object.keys(schema.properties) : []);
  return batch.length === 1 ? whole : whole[question.id];
}
