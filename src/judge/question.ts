import type { Graded, Judgment } from '../core/finding.js';
import type { JsonSchema } from '../model/chat.js';
import type { Passage } from '../textbook/passage.js';

/** All that the model is asked once. Nothing in it tells what an answer is worth. */
export interface Question {
  id: string;
  system: string;
  /** What comes first in the prompt: the assignment and the student's work. */
  material: readonly string[];
  /** What comes last: the examples and the item. */
  task: string;
  /** What release 0.1 sent about the same work, under which its verdicts are stored. Absent where it could not have asked. */
  formerly?: { system: string; material: readonly string[]; task: string; schema: JsonSchema };
  /** Questions with the same batch, system prompt and material are asked in one call. */
  batch?: string;
  retrieval?: {
    /** Stands for the passages in a key, so that a remembered answer needs no search. */
    key: string;
    passages(): Promise<Passage[]>;
  };
  form(passages: readonly Passage[]): ReplyForm;
  /** Throws InvalidReply. */
  read(reply: unknown, passages: readonly Passage[]): Judgment;
  conclude(judgment: Judgment): Graded;
}

export interface ReplyForm {
  schema: JsonSchema;
  grammar: JsonSchema;
}

/** The message is sent back to the model. */
export class InvalidReply extends Error {}

/** Strict mode wants every field required, and no others. */
export function objectSchema(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
