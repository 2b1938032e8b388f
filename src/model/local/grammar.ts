import type { GbnfJsonSchema, Llama, LlamaGrammar } from 'node-llama-cpp';
import { type JsonSchema, ONE_SENTENCE, TWO_SENTENCES } from '../chat.js';

/** A full stop that a letter or a digit follows, as in `main.c`, ends no sentence. */
const SENTENCE = String.raw`sentence ::= ([^."\\\x00-\x1F] | "\\" ["\\] | "." [a-zA-Z0-9])+ "."?`;
const ruleFor = ({ maxLength }: { maxLength: number }) => new RegExp(`^(string-0-${maxLength}-rule ::= ).*`, 'm');

/** Holds a reply to the schema, on one line. Left to itself, a model spends a third of its tokens on indenting. */
export async function grammarFor(llama: Llama, schema: JsonSchema): Promise<LlamaGrammar> {
  const { grammar } = await llama.createGrammarForJsonSchema<GbnfJsonSchema>(schema as GbnfJsonSchema);
  const brief = grammar
    .replace(/^((?:comma-)?whitespace\S* ::= (?:"," )?).*/gm, '$1[ ]?')
    .replace(/^(root ::= .*"\}").*/m, '$1')
    .replace(ruleFor(ONE_SENTENCE), String.raw`$1"\"" sentence? "\""`)
    .replace(ruleFor(TWO_SENTENCES), String.raw`$1"\"" sentence (" " sentence)? "\""`);
  return llama.createGrammar({ grammar: `${brief}\n${SENTENCE}` });
}
