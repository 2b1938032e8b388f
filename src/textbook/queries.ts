/** The texts from which a query is made. */
import { type Assignment, type Item, isJudged, itemsOf } from '../assignment/assignment.js';

/** In characters. A piece fits any embedding model, however small its context. */
const PIECE = 1000;
const MOST_PIECES = 8;

/** Every rubric speaks of these, and they draw a search to the book's examples about students. */
const FRAMING = /\bthe (student|program|code|submission)(['’]?s)?\b/gi;

export function subjectOf(query: string): string {
  const subject = query.replace(FRAMING, '').trim();
  return /\p{L}/u.test(subject) ? subject : query;
}

export function textOfItem(item: Item<'judge' | 'text'>): string {
  const lines =
    item.kind === 'judge'
      ? [item.ask, ...item.levels.flatMap((level) => level.when ?? [])]
      : [item.question ?? '', ...item.criteria.map(({ ask }) => ask)];
  return subjectOf(lines.join('\n'));
}

/** A text in pieces to embed: all of it, or evenly spaced samples of a long one. */
export function piecesOf(text = ''): string[] {
  const compact = text.replace(/\s+/g, ' ').trim();
  const count = Math.min(Math.ceil(compact.length / PIECE), MOST_PIECES);
  const stride = compact.length / count;
  return Array.from({ length: count }, (_, at) =>
    // Through bytes, so that half of a surrogate pair, which servers refuse, is replaced.
    Buffer.from(compact.slice(at * stride, at * stride + Math.min(stride, PIECE))).toString(),
  );
}

/** All that is embedded when indexing, so that grading need not. */
export function queryTextsOf(assignment: Assignment): string[] {
  const items = itemsOf(assignment).filter(isJudged);
  return [...new Set(items.flatMap((item) => [...piecesOf(textOfItem(item)), ...piecesOf(item.statement)]))];
}
