/** The rules for what a model writes to a student. Bad wording is cut here, and never costs a verdict. */

import type { Item, WrittenTask } from '../assignment/assignment.js';
import { once } from '../core/once.js';
import { shorten } from '../core/text.js';

const MOST = { sentences: 3, words: 200, characters: 2000 };
/** This many tokens in a row, found in a secret and nowhere that the student can see, count as a copy. */
const COPIED_TOKENS = 8;

const GREETING = /^\s*(?:hi|hello|hey|dear|greetings|good (?:morning|afternoon|evening))\b[^.!,:\n]{0,40}[.!,:\n]\s*/i;
const SIGN_OFF =
  /(?:^|(?<=[.!?\n]))\s*(?:(?:best|kind|warm) (?:regards|wishes)|regards|sincerely|cheers|best(?=,))\b[,.!]?[^.!?]{0,60}[.!]?\s*$/i;
const PLEASANTRY =
  /^(?:good luck|happy coding|keep (?:it up|up the|going|practi[cs]ing)|(?:i )?hope (?:this|that) helps|let me know|feel free to|thanks?\b)/i;
const TALK_OF_MODELS =
  /\b(?:as an? (?:AI|assistant|model)|(?:language|AI) (?:model|assistant)s?|LLMs?|ChatGPT|GPT-?\d|I am an? AI|my training|(?:system|my) prompt)\b/i;
const segmenter = once(() => new Intl.Segmenter('en', { granularity: 'sentence' }));

export interface Secrets {
  /** The solution, the examples or the reference answer. */
  hidden: readonly string[];
  /** The student's own work and the statement, which may be quoted freely. */
  known: readonly string[];
}

/** What an item holds that no student may read. The reason for a written example's verdict often gives the answer. */
export function secretsOf(item: Item | WrittenTask): string[] {
  if ('criteria' in item)
    return [item.reference, ...item.examples.flatMap(({ text, why }) => [text, why])].flatMap((text) => text || []);
  return 'examples' in item ? item.examples.map(({ text }) => text) : [];
}

export const ADVICE_RULE = (language: string): string =>
  `At most ${MOST.sentences} short sentences in ${language}, calling the student "you".`;

export function tidyAdvice(written: string, secrets: Secrets): string {
  const text = written
    .replace(/```[\s\S]*?(```|$)/g, ' ')
    // Intl.Segmenter copies the whole text for each sentence, and no more than this could be kept.
    .slice(0, 4 * MOST.characters)
    .replace(GREETING, '')
    .replace(SIGN_OFF, '')
    .replace(/\s+/g, ' ');
  const isCopy = copyDetector(secrets);
  const sentences = sentencesOf(text)
    .filter((sentence) => !PLEASANTRY.test(sentence) && !TALK_OF_MODELS.test(sentence) && !isCopy(sentence))
    .slice(0, MOST.sentences);
  const wordsIn = (some: readonly string[]) => some.join('').trim().split(' ');
  while (sentences.length > 1 && wordsIn(sentences).length > MOST.words) sentences.pop();
  const words = wordsIn(sentences);
  const advice = words.slice(0, MOST.words).join(' ') + (words.length > MOST.words ? '…' : '');
  return isCopy(advice) ? '' : shorten(advice, MOST.characters);
}

/** A `!` or `?` inside C does not end a sentence: only one that a space follows does. */
function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const { segment } of segmenter().segment(text.trim())) {
    const last = sentences.at(-1);
    const isOpen =
      last !== undefined && (/[!?.]$|\s[?!]\s$|\b(e\.g|i\.e)\. $/.test(last) || last.split('`').length % 2 === 0);
    sentences.push(isOpen ? sentences.pop() + segment : segment);
  }
  return sentences;
}

function copyDetector({ hidden, known }: Secrets): (text: string) => boolean {
  // A secret shorter than a run, as a reference answer may be, counts as a whole.
  const lengths = new Set(hidden.map((text) => Math.min(COPIED_TOKENS, tokensOf(text).length)).filter(Boolean));
  const runsIn = (text: string) => [...lengths].flatMap((length) => runsOf(tokensOf(text), length));
  const secret = new Set(
    hidden.map(tokensOf).flatMap((tokens) => runsOf(tokens, Math.min(COPIED_TOKENS, tokens.length))),
  );
  for (const run of known.flatMap(runsIn)) secret.delete(run);
  return (text) => runsIn(text).some((run) => secret.has(run));
}

/** Without the marks of prose, which a copy is free to change. */
const tokensOf = (text: string) => text.toLowerCase().match(/[\p{L}\w]+|[^\s`.,]/gu) ?? [];

function runsOf(tokens: readonly string[], length: number): string[] {
  return tokens.slice(length - 1).map((_, start) => tokens.slice(start, start + length).join(' '));
}
