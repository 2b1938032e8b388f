import type { Graded, Judgment } from '../core/finding.js';
import type { JsonSchema } from '../model/chat.js';
import type { Passage } from '../textbook/passage.js';

/** All that the model is asked once. Nothing in it tells what an answer is worth. */
export interface Question {
  id: string;
  system: string;
  /** What comes before the passages: the part that other requests are most likely to share. */
  material: readonly string[];
  /** What comes last: the item for code, and the student's answer for prose. */
  task: string;
  /** For the local model, which reads slowly and is held to real quotes. */
  brief?: { material: readonly string[]; task: string };
  /** What release 0.1 sent about the same work, under which its verdicts are stored. Absent where it could not have asked. */
  formerly?: { system: string; material: readonly string[]; task: string; schema: JsonSchema };
  /** Questions with the same batch, system prompt and material are asked in one call. */
  batch?: string;
  retrieval?: {
    /** Stands for the passages in a key, so that a remembered answer needs no search. */
    key: string;
    /** The same, as release 0.1 made it. */
    formerKey?: string;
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
