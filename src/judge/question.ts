import type { Assignment, Item, WrittenTask } from '../assignment/assignment.js';
import type { Finding, Graded, Judgment, Taken } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import type { Chat, JsonSchema } from '../model/chat.js';
import type { Redactor } from '../submission/redact.js';
import type { Passage } from '../textbook/passage.js';
import type { Retriever } from '../textbook/retriever.js';
import type { ShownFile } from './listing.js';

/** Raise it when the prompts change so much that stored verdicts should be asked for again. Better wording does not. */
const PROMPT_DESIGN = 3;

/**
 * A hash of what a verdict is about, and of no sentence of ours. It also seals the verdict in `carry`, so it is made of
 * the item's own contents, and never of hashes that results.json shows.
 */
export function keyOf(
  { id, subject, batch, retrieval }: Question,
  { identity }: Pick<Chat, 'identity'>,
  votes: number,
) {
  const passages = retrieval && [retrieval.retriever.hash, retrieval.choice];
  return hashOf([PROMPT_DESIGN, id, subject, batch !== undefined, passages, identity, votes]);
}

export type ItemResult = { item: Item; finding: Finding };

/** What a question was made from. */
export type Origin =
  | {
      kind: 'code';
      assignment: Assignment;
      item: Item<'judge'>;
      files: ShownFile[];
      build: Graded;
      checks: ItemResult[];
      redactor: Redactor;
    }
  | { kind: 'answer'; task: WrittenTask; answer: string; course: Course }
  | { kind: 'inputs'; files: ShownFile[]; statement: string; example: string }
  | { kind: 'repairs'; assignment: Assignment; files: ShownFile[]; results: ItemResult[]; redactor: Redactor }
  | { kind: 'summary'; assignment: Assignment; results: ItemResult[]; redactor: Redactor };

/** What the model is told of the course. */
export interface Course extends Pick<Assignment['feedback'], 'language' | 'guidance'> {
  title?: string;
  statement?: string;
  outcomes: readonly string[];
}

export function courseOf({ title, outcomes, feedback }: Assignment, statement?: string): Course {
  return { title, statement, outcomes, language: feedback.language, guidance: feedback.guidance };
}

/** All that the model is asked once. Nothing in it tells what an answer is worth. */
export interface Question {
  id: string;
  /** As data, all that the prompt says. The prompt is made from this alone. */
  subject: object;
  origin?: Origin;
  /** Of a written answer. It goes into the finding, and is no part of the key. */
  taken?: Taken;
  system: string;
  /** What comes before the passages: the part that other requests are most likely to share. */
  material: readonly string[];
  /** What comes last: the item for code, and the student's answer for prose. */
  task: string;
  /** For the local model, which reads slowly and is held to real quotes. */
  brief?: { material: readonly string[]; task: string };
  /** What its reply needs beyond a verdict's room. */
  moreTokens?: number;
  /** Questions with the same batch, system prompt and material are asked in one call. */
  batch?: string;
  /** The index and the choice stand for the passages in a key, so that a stored answer needs no search. */
  retrieval?: { retriever: Retriever; choice: string[] | number; passages(): Promise<Passage[]> };
  form(passages: readonly Passage[]): ReplyForm;
  /** Throws InvalidReply. */
  read(reply: unknown, passages: readonly Passage[]): Judgment;
  conclude(judgment: Judgment): Graded;
}

export interface ReplyForm {
  schema: JsonSchema;
  grammar: JsonSchema;
}

/** The message is sent back to the model and kept for staff. The `reminder` goes to the model alone. */
export class InvalidReply extends Error {
  constructor(
    message: string,
    readonly reminder?: string,
  ) {
    super(message);
  }
}

/** Strict mode wants every field required, and no others. */
export function objectSchema(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
