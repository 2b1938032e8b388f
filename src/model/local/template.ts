/**
 * A reply's schema, as fixed text with gaps for the model to fill. Reading a token costs a quarter of writing one, so
 * the model writes only what it has a choice about.
 */
import * as z from 'zod';
import { type JsonSchema, ONE_SENTENCE, TWO_SENTENCES } from '../chat.js';

export type Gap =
  /** Each is JSON text. The rest of one is filled in as soon as its start tells it from the others. */
  | { choices: string[] }
  /** The rest of a string, with its closing quotation mark. */
  | { sentences: number | 'any' }
  /** Any value that fits. */
  | { schema: JsonSchema };

const Schema = z.record(z.string(), z.unknown());
const Shape = z.object({
  type: z.unknown().optional(),
  properties: z.record(z.string(), Schema).optional(),
  items: Schema.optional(),
  minItems: z.number().optional(),
  maxItems: z.number().optional(),
  maxLength: z.number().optional(),
  enum: z.array(z.string()).optional(),
});

export function templateOf(schema: JsonSchema): (string | Gap)[] {
  const shape = Shape.parse(schema);
  if (shape.properties) {
    const fields = Object.entries(shape.properties).map(([name, inner]) => [
      `${JSON.stringify(name)}: `,
      ...templateOf(inner),
    ]);
    return ['{', ...fields.flatMap((field, index) => (index > 0 ? [', ', ...field] : field)), '}'];
  }
  if (shape.items && shape.minItems === 1 && shape.maxItems === 1) return ['[', ...templateOf(shape.items), ']'];
  if (shape.enum) return ['"', { choices: shape.enum.map((choice) => JSON.stringify(choice).slice(1)) }];
  if (shape.maxLength === ONE_SENTENCE.maxLength) return ['"', { sentences: 1 }];
  if (shape.maxLength === TWO_SENTENCES.maxLength) return ['"', { sentences: 2 }];
  return shape.type === 'string' ? ['"', { sentences: 'any' }] : [{ schema }];
}

const MOST_WORDS = 40;

/** In llama.cpp's notation. Models write a string's end and the comma after it as one token, so a comma may follow. */
export function grammarOf(gap: Exclude<Gap, { schema: JsonSchema }>): string {
  if ('choices' in gap) return `root ::= (${gap.choices.map((choice) => JSON.stringify(choice)).join(' | ')}) ","?`;
  if (gap.sentences === 'any') return String.raw`root ::= ([^"\\\x00-\x1F] | "\\" ["\\nt])* "\"" [,}]?`;
  // A full stop inside a word must be a decimal point, or a model goes on with no space or with a footnote's number.
  return String.raw`root ::= (sentence ("." " " sentence){0,${gap.sentences - 1}} "."?)? "\"" [,}]?
sentence ::= word (" " word){0,${MOST_WORDS - 1}}
word ::= ([^ ."\\\x00-\x1F] | "\\" ["\\] | [0-9] "." [0-9]){1,30}`;
}

/** What fills the gap, once the model has written enough to tell. */
export function filling(gap: Gap, written: string): string | undefined {
  if ('choices' in gap) {
    const [only, another] = gap.choices.filter((choice) => choice.startsWith(written) || written.startsWith(choice));
    return another === undefined ? only : undefined;
  }
  return 'sentences' in gap ? /^(?:\\.|[^"\\])*"/.exec(written)?.[0] : undefined;
}
