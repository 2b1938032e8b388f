/** Cuts a document as release 0.1 did, for index-hash.ts. Any change to what it returns loses that release's verdicts. */
import type { DocumentPart } from '../documents/document.js';
import { passageId } from '../textbook/passage.js';
import { textOf } from '../textbook/section.js';
import { cutterFor, divisionsOf, tokensIn, tokensOf, type Word, wordsOf } from '../textbook/words.js';
import type { FormerPassages } from './index-hash.js';

type FormerPassage = FormerPassages[number][number];

const TOKENS = { least: 300, most: 500, overlap: 60, slack: 24 };

/** Words' costs add up only nearly, so near the limits the text is counted as a whole. */
function sizeOf(words: readonly Word[]): number {
  const sum = tokensOf(words);
  return sum > 2 * TOKENS.most ? sum : tokensIn(textOf(words));
}

/** Runs of whole sections, none too short unless the document is. */
function* gather(parts: readonly DocumentPart[]): Generator<Word[]> {
  const sections = divisionsOf(parts);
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
  const total = tokensOf(words);
  const cutNear = cutterFor(words, TOKENS.slack);
  // Both edges may move, and the limits hold all the same.
  const margin = 2 * TOKENS.slack + 2;
  const count = Math.max(2, Math.ceil((total - TOKENS.overlap) / (TOKENS.most - margin - TOKENS.overlap)));
  const size = Math.max((total + (count - 1) * TOKENS.overlap) / count, TOKENS.least + margin);
  return Array.from({ length: count }, (_, at) => {
    const start = (at * (total - size)) / (count - 1);
    return words.slice(at === 0 ? 0 : cutNear(start), at === count - 1 ? undefined : cutNear(start + size));
  });
}

function describe(source: string, words: Word[]): FormerPassage {
  const shares = new Map<Word['trail'], number>();
  for (const { trail, tokens } of words) shares.set(trail, (shares.get(trail) ?? 0) + tokens);
  const main = [...shares].sort((a, b) => b[1] - a[1])[0]?.[0];
  const page = words.find((word) => word.trail === main)?.page ?? null;
  const topics = [...new Set([...shares.keys()].flat())].join('; ');
  return [passageId(source, textOf(words)), main?.at(-1) ?? '', page, topics];
}

export function formerPassagesOf(source: string, parts: readonly DocumentPart[]): FormerPassage[] {
  const passages = new Map<string, FormerPassage>();
  for (const words of [...gather(parts)].flatMap(split)) {
    const passage = describe(source, words);
    if (!passages.has(passage[0])) passages.set(passage[0], passage);
  }
  return [...passages.values()];
}
