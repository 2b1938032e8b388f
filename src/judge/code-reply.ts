/** The reply to a judge item: its shape, and what makes one valid. */
import * as z from 'zod';
import type { Item } from '../assignment/assignment.js';
import type { Judgment } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { type JsonSchema, ONE_SENTENCE } from '../model/chat.js';
import { citationOf, type Passage } from '../textbook/passage.js';
import { verify } from './evidence.js';
import { isOwnWork, type ShownFile } from './listing.js';
import { InvalidReply, objectSchema, type ReplyForm } from './question.js';
import { findLevel, needsEvidence, parseReply, Sure } from './reply.js';

const MOST_QUOTES = 3;
const TEXT: JsonSchema = { type: 'string' };

export function replyForm(item: Item<'judge'>, files: readonly ShownFile[]): ReplyForm {
  const verdict = { type: 'string', enum: item.levels.map(({ name }) => name) };
  const claim = objectSchema({ file: TEXT, line: { type: 'integer' }, quote: TEXT });
  const lines = new Set(files.flatMap((file) => file.lines.filter(isOwnWork).map(({ text }) => text.trim())));
  // A small model copies a line better than it counts to it, and the quote shows where it stands.
  const trueClaim = objectSchema({ quote: { enum: [...lines] } });
  return {
    schema: objectSchema({
      evidence: { type: 'array', items: claim },
      reason: TEXT,
      verdict,
      feedback: TEXT,
      passages: { type: 'array', items: TEXT },
      sure: { type: 'number' },
    }),
    grammar: objectSchema({
      evidence: { type: 'array', items: trueClaim, minItems: item.absence ? 0 : 1, maxItems: 1 },
      // One sentence serves as both the reason and the advice.
      feedback: ONE_SENTENCE,
      verdict: { enum: verdict.enum },
    }),
  };
}

/** Strict about what the grade rests on, and forgiving about the rest. */
const Reply = z.object({
  evidence: z
    .array(z.object({ file: z.string().catch(''), line: z.coerce.number().catch(0), quote: z.string() }))
    .max(100),
  reason: z.string().optional(),
  verdict: z.string(),
  feedback: z.string().catch(''),
  passages: z.array(z.coerce.string()).optional().catch([]),
  sure: Sure,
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
  if (needsEvidence(item.levels, level) && !item.absence && !verified.some((each) => each.isOwnWork)) {
    throw new InvalidReply(`The verdict "${level.name}" needs "evidence": quote a line that the student wrote.`);
  }
  const distinct = new Map(verified.map(({ evidence }) => [`${evidence.file}:${evidence.line}`, evidence]));
  return {
    verdict: level.name,
    reason: shorten(reply.reason ?? reply.feedback, 2000),
    advice: reply.feedback,
    sure: reply.sure,
    evidence: [...distinct.values()].slice(0, 2 * MOST_QUOTES),
    // The local model is not asked, and cites the best one.
    passages: passages
      .filter(({ id }, index) => reply.passages?.includes(id) ?? index === 0)
      .map((passage) => ({ id: passage.id, citation: citationOf(passage) })),
  };
}
