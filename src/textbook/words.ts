/** A document as a row of words, each with its cost in tokens, so that it can be cut anywhere and stay verbatim. */
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import type { DocumentPart, Page } from '../documents/document.js';

/** How good a place for a cut lies before a word. */
export const SEAM = { word: 0, line: 1, sentence: 2, paragraph: 3, section: 4 };

export interface Word {
  /** With the spaces before it and the line ends after it, as the tokenizer groups them. */
  text: string;
  tokens: number;
  seam: number;
  page: Page;
  /** The headings above it, outermost first. The words of one section share one array. */
  trail: readonly string[];
}

/** A heading, and the parts up to the next one. */
export interface Division {
  level: number;
  trail: readonly string[];
  parts: DocumentPart[];
}

const WORD = /[^\S\n]{0,80}\S{1,40}\n{0,4}|\s{1,40}/gu;
const MOST_WORD_TOKENS = 16;
const SPECIAL_TOKENS_ARE_TEXT = { disallowedSpecial: new Set<string>() };

export const tokensIn = (text: string): number => countTokens(text, SPECIAL_TOKENS_ARE_TEXT);

export const tokensOf = (words: readonly Word[]): number => words.reduce((sum, word) => sum + word.tokens, 0);

export function divisionsOf(parts: readonly DocumentPart[]): Division[] {
  const sections: Division[] = [{ level: 0, trail: [], parts: [] }];
  let open: { level: number; text: string }[] = [];
  for (const part of parts) {
    if (part.kind === 'heading') {
      open = [...open.filter((outer) => outer.level < part.level), part];
      sections.push({ level: part.level, trail: open.map(({ text }) => text), parts: [] });
    }
    sections.at(-1)?.parts.push(part);
  }
  return sections.filter((section) => section.parts.length > 0);
}

function seamAfter(word: string): number {
  if (/[.?!。]["'”)]?\s*$/.test(word)) return SEAM.sentence;
  return word.endsWith('\n') ? SEAM.line : SEAM.word;
}

export function wordsOf({ parts, trail }: Division): Word[] {
  const words: Word[] = [];
  parts.forEach(({ text, page }, at) => {
    // A heading stays with what follows it.
    let seam = at === 0 ? SEAM.section : parts[at - 1]?.kind === 'heading' ? SEAM.word : SEAM.paragraph;
    for (const [word] of `${text}\n\n`.matchAll(WORD)) {
      const tokens = tokensIn(word);
      // Some scripts have no spaces.
      for (const piece of tokens > MOST_WORD_TOKENS ? [...word] : [word]) {
        words.push({ text: piece, tokens: piece === word ? tokens : tokensIn(piece), seam, page, trail });
        seam = seamAfter(piece);
      }
    }
  });
  return words;
}

/** Gives the word before which to cut: the one after the best seam within `slack` tokens of the ideal place. */
export function cutterFor(words: readonly Word[], slack: number): (ideal: number) => number {
  const wordOfToken = words.flatMap((word, at) => new Array<number>(word.tokens).fill(at));
  return (ideal) => {
    const from = Math.max(1, Math.ceil(ideal - slack));
    const near = wordOfToken
      .slice(from, Math.floor(ideal + slack) + 1)
      .map((at, step) => ({ at, seam: words[at]?.seam ?? 0, distance: Math.abs(from + step - ideal) }))
      .filter(({ at }, step) => wordOfToken[from + step - 1] !== at);
    return near.sort((a, b) => b.seam - a.seam || a.distance - b.distance)[0]?.at ?? words.length;
  };
}
