/** From a document to its sections, each cut into pieces. */
import type { DocumentPart } from '../documents/document.js';
import { passageId } from './passage.js';
import { type Piece, type Section, textOf } from './section.js';
import { cutterFor, divisionsOf, tokensOf, type Word, wordsOf } from './words.js';

const PIECE_TOKENS = { usual: 100, slack: 35 };
/** A file without headings must not be one section, of which a search could return a single part. */
const MOST_PIECES = 12;

/** Even in size, each edge moving a little to the best seam nearby. */
function piecesOf(words: Word[]): Piece[] {
  const total = tokensOf(words);
  const count = Math.round(total / PIECE_TOKENS.usual) || 1;
  const cutNear = cutterFor(words, PIECE_TOKENS.slack);
  const starts = Array.from({ length: count }, (_, at) => (at === 0 ? 0 : cutNear((at * total) / count)));
  return starts
    .map((start, at) => words.slice(start, starts[at + 1]))
    .filter((run) => run.length > 0)
    .map((run) => ({ text: run.map(({ text }) => text).join(''), tokens: tokensOf(run), page: run[0]?.page ?? null }));
}

export function sectionsOf(source: string, parts: readonly DocumentPart[]): Section[] {
  const divisions = divisionsOf(parts);
  const sections = new Map<string, Section>();
  for (const [at, division] of divisions.entries()) {
    // A heading that only stands over others is in their trails.
    const isBare = division.parts.every(({ kind }) => kind === 'heading');
    if (isBare && (divisions[at + 1]?.level ?? 0) > division.level) continue;
    const all = piecesOf(wordsOf(division));
    const size = Math.ceil(all.length / Math.ceil(all.length / MOST_PIECES));
    for (let from = 0; from < all.length; from += size) {
      const pieces = all.slice(from, from + size);
      const id = passageId(source, textOf(pieces));
      // A section that a file repeats is kept once.
      if (!sections.has(id) && textOf(pieces)) sections.set(id, { id, source, trail: division.trail, pieces });
    }
  }
  return [...sections.values()];
}
