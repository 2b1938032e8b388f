/** Has the model fill the gaps of a reply. */
import type { GbnfJsonSchema, Llama, LlamaContextSequence, LlamaGrammar, Token } from 'node-llama-cpp';
import type { ChatReply, ChatRequest } from '../chat.js';
import { loadRuntime } from './runtime.js';
import { filling, type Gap, grammarOf, templateOf } from './template.js';

/** The deadline is heeded between these. */
const TOKENS_AT_A_TIME = 256;

export async function writeReply(
  sequence: LlamaContextSequence,
  prompt: readonly Token[],
  { grammar, temperature, maxTokens, deadline }: ChatRequest,
): Promise<Pick<ChatReply, 'text' | 'finish'>> {
  const { LlamaGrammarEvaluationState } = await loadRuntime();
  const { model } = sequence;
  let text = '';
  for (const part of templateOf(grammar)) {
    const known = typeof part === 'string' ? part : filling(part, '');
    if (typeof part === 'string' || known !== undefined) {
      text += known;
      continue;
    }
    // A space belongs to the token that follows it.
    const soFar = model.tokenize(text.trimEnd(), false, 'trimLeadingSpace');
    const unread = await catchUp(sequence, [...prompt, ...soFar], deadline.signal);
    const grammarEvaluationState = new LlamaGrammarEvaluationState({
      model,
      grammar: await grammarFor(model.llama, part),
    });
    const written: Token[] = [];
    for await (const token of sequence.evaluate(unread, { grammarEvaluationState, temperature })) {
      deadline.signal.throwIfAborted();
      written.push(token);
      if (filling(part, model.detokenize(written, false, soFar)) !== undefined) break;
      if (soFar.length + written.length >= maxTokens)
        return { text: text + model.detokenize(written), finish: 'length' };
    }
    const words = model.detokenize(written, false, soFar);
    text += filling(part, words) ?? words.trim().replace(/,$/, '');
  }
  return { text, finish: 'stop' };
}

/** Keeps the start that the model has read already. Resolves to the last few tokens, which are still to be read. */
async function catchUp(sequence: LlamaContextSequence, tokens: Token[], signal: AbortSignal): Promise<Token[]> {
  await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
  while (tokens.length - sequence.nextTokenIndex > TOKENS_AT_A_TIME) {
    signal.throwIfAborted();
    const { nextTokenIndex: next } = sequence;
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(next, next + TOKENS_AT_A_TIME));
  }
  return tokens.slice(sequence.nextTokenIndex);
}

async function grammarFor(llama: Llama, gap: Gap): Promise<LlamaGrammar> {
  if (!('schema' in gap)) return llama.createGrammar({ grammar: grammarOf(gap) });
  const { grammar } = await llama.createGrammarForJsonSchema<GbnfJsonSchema>(gap.schema as GbnfJsonSchema);
  // Left to itself, a model spends a third of its tokens on indenting.
  const oneLine = grammar
    .replace(/^((?:comma-)?whitespace\S* ::= (?:"," )?).*/gm, '$1[ ]?')
    .replace(/^root ::= (.*) "(?:\\n)+" \[\\n\]\*$/m, 'root ::= " "? $1 ","?');
  return llama.createGrammar({ grammar: oneLine });
}
