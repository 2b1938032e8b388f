/** The reply to a judge item: its shape, and what makes one valid. */
import * as z from 'zod';
import type { Item } from '../assignment/assignment.js';
import type { Judgment } from '../core/finding.js';
import { shorten } from '../core/text.js';
import type { JsonSchema } from '../model/chat.js';
import { citationOf, type Passage } from '../textbook/passage.js';
import { verify } from './evidence.js';
import { isOwnWork, type ShownFile } from './listing.js';
import { InvalidReply, objectSchema, type ReplyForm } from './question.js';
import { findLevel, parseReply } from './reply.js';

const MOST_QUOTES = 3;
const TEXT: JsonSchema = { type: 'string' };

export function replyForm(item: Item<'judge'>, files: readonly ShownFile[], passages: readonly Passage[]): ReplyForm {
  const verdict = { type: 'string', enum: item.levels.map(({ name }) => name) };
  const claim = objectSchema({ file: TEXT, line: { type: 'integer' }, quote: TEXT });
  const lines = new Set(files.flatMap((file) => file.lines.filter(isOwnWork).map(({ text }) => text.trim())));
  // A small model copies a line better than it counts to it, so the quote comes first.
  const trueClaim = objectSchema({
    file: { enum: files.map(({ name }) => name) },
    quote: { enum: [...lines] },
    line: { type: 'integer' },
  });
  const ids = passages.map(({ id }) => id);
  return {
    schema: objectSchema({
      evidence: { type: 'array', items: claim },
      reason: TEXT,
      verdict,
      feedback: TEXT,
      passages: { type: 'array', items: TEXT },
    }),
    grammar: objectSchema({
      evidence: { type: 'array', items: trueClaim, minItems: item.absence ? 0 : 1, maxItems: MOST_QUOTES },
      reason: TEXT,
      verdict: { enum: verdict.enum },
      feedback: TEXT,
      passages: {
        type: 'array',
        items: ids.length > 0 ? { enum: ids } : TEXT,
        minItems: Math.min(1, ids.length),
        maxItems: Math.min(1, ids.length),
      },
    }),
  };
}

/** Strict about what the grade rests on, and forgiving about the rest. */
const Reply = z.object({
  evidence: z
    .array(z.object({ file: z.string().catch(''), line: z.coerce.number().catch(0), quote: z.string() }))
    .max(100),
  reason: z.string(),
  verdict: z.string(),
  feedback: z.string().catch(''),
  passages: z.array(z.coerce.string()).catch([]),
});

/** The advice is still as the model wrote it. */
export function readReply(
  item: Item<'judge'>,
  files: readonly ShownFile[],
  passages: readonly Passage[],
  data: unknown,
): Judgment {
  const reply = parseReply(Reply, data);
  const level = findLevel(item.levels, reply.verdict);
  const verified = reply.evidence.map((claim, index) => {
    const found = verify(claim, files);
    if (found) return found;
    // By its position: the quote itself might be the student's text, which stays inside its block.
    throw new InvalidReply(
      `Quote ${index + 1} is blank, or is not in the student's code. Copy one line exactly, or leave that quote out.`,
    );
  });
  if (level.credit > 0 && !item.absence && !verified.some((each) => each.isOwnWork)) {
    throw new InvalidReply(`The verdict "${level.name}" needs "evidence": quote a line that the student wrote.`);
  }
  const distinct = new Map(verified.map(({ evidence }) => [`${evidence.file}:${evidence.line}`, evidence]));
  return {
    verdict: level.name,
    reason: shorten(reply.reason, 2000),
    advice: reply.feedback,
    evidence: [...distinct.values()].slice(0, 2 * MOST_QUOTES),
    passages: passages
      .filter(({ id }) => reply.passages.includes(id))
      .map((passage) => ({ id: passage.id, citation: citationOf(passage) })),
  };
}
