/**
 * Cuts a document into chunks of 300 to 500 tokens. Sections are gathered until there is enough for one chunk. What
 * then exceeds the limit is split evenly into overlapping chunks, each edge moving a little to the best seam nearby.
 */
import type { DocumentPart, Page } from '../documents/document.js';
import { sectionsOf, tokensIn, type Word, wordsOf } from './words.js';

export interface Chunk {
  text: string;
  /** Of the section that most of it comes from. */
  heading: string;
  page: Page;
  /** The headings above and within it. */
  topics: string[];
}

const TOKENS = { least: 300, most: 500, overlap: 60, slack: 24 };

const textOf = (words: readonly Word[]) =>
  words
    .map((word) => word.text)
    .join('')
    .replace(/^ (?! )|^\n+/, '')
    .trimEnd();

/** Words' costs add up only nearly, so near the limits the text is counted as a whole. */
function sizeOf(words: readonly Word[]): number {
  const sum = words.reduce((total, word) => total + word.tokens, 0);
  return sum > 2 * TOKENS.most ? sum : tokensIn(textOf(words));
}

/** Runs of whole sections, none too short unless the document is. */
function* gather(parts: readonly DocumentPart[]): Generator<Word[]> {
  const sections = sectionsOf(parts);
  let full: Word[] = [];
  let open: Word[] = [];
  let openLevel = 0;
  for (const [at, section] of sections.entries()) {
    openLevel = open.length > 0 ? Math.min(openLevel, section.level) : section.level;
    open = open.concat(wordsOf(section));
    if (sizeOf(open) >= TOKENS.least) {
      if (full.length > 0) yield full;
      [full, open] = [open, []];
    } else if (full.length > 0 && (sections[at + 1]?.level ?? 0) < openLevel) {
      // The short end of a chapter belongs with that chapter, not with the next.
      [full, open] = [full.concat(open), []];
    }
  }
  if (full.length + open.length > 0) yield full.concat(open);
}

function split(words: Word[]): Word[][] {
  if (sizeOf(words) <= TOKENS.most) return [words];
  const wordOfToken = words.flatMap((word, at) => new Array<number>(word.tokens).fill(at));
  const total = wordOfToken.length;
  const cutNear = (ideal: number): number => {
    const from = Math.max(1, Math.ceil(ideal - TOKENS.slack));
    const near = wordOfToken
      .slice(from, Math.floor(ideal + TOKENS.slack) + 1)
      .map((at, step) => ({ at, seam: words[at]?.seam ?? 0, distance: Math.abs(from + step - ideal) }))
      .filter(({ at }, step) => wordOfToken[from + step - 1] !== at);
    return near.sort((a, b) => b.seam - a.seam || a.distance - b.distance)[0]?.at ?? words.length;
  };
  // Both edges may move, and the limits hold all the same.
  const margin = 2 * TOKENS.slack + 2;
  const count = Math.max(2, Math.ceil((total - TOKENS.overlap) / (TOKENS.most - margin - TOKENS.overlap)));
  const size = Math.max((total + (count - 1) * TOKENS.overlap) / count, TOKENS.least + margin);
  return Array.from({ length: count }, (_, at) => {
    const start = (at * (total - size)) / (count - 1);
    return words.slice(at === 0 ? 0 : cutNear(start), at === count - 1 ? undefined : cutNear(start + size));
  });
}

function toChunk(words: Word[]): Chunk {
  const shares = new Map<Word['trail'], number>();
  for (const { trail, tokens } of words) shares.set(trail, (shares.get(trail) ?? 0) + tokens);
  const main = [...shares].sort((a, b) => b[1] - a[1])[0]?.[0];
  return {
    text: textOf(words),
    heading: main?.at(-1) ?? '',
    page: words.find((word) => word.trail === main)?.page ?? null,
    topics: [...new Set([...shares.keys()].flat())],
  };
}

export function chunksOf(parts: readonly DocumentPart[]): Chunk[] {
  const chunks: Chunk[] = [];
  for (const run of gather(parts)) chunks.push(...split(run).map(toChunk));
  return chunks;
}
