/** A PDF holds pieces of text with positions. This joins them into lines, in the order in which they are drawn. */
import type { getDocumentProxy } from 'unpdf';
import type { Unread } from '../../core/notice.js';
import { joinScripts, type Stretch } from '../scripts.js';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf['getPage']>>;

export interface Line {
  text: string;
  x: number;
  right: number;
  /** Of the baseline, from the foot of the page. */
  y: number;
  /** The type size of most of it. */
  size: number;
  /** The width of a character, where the line looks like code. */
  pitch?: number;
  /** It was typed onto the finished page. */
  isAdded?: boolean;
  /** It is all the text of a field or a text box, with its own line breaks. */
  isWhole?: boolean;
  /** What lies beside it or below it. */
  unread?: Unread[];
}

export interface Piece extends Stretch {
  x: number;
  y: number;
  width: number;
  size: number;
  font: string;
  fixedWidth: boolean;
  /** In which it runs, in radians. */
  angle: number;
}

export type Row = [Piece, ...Piece[]];

/** The type size that most of the characters have. */
export function commonSize(texts: readonly { text: string; size: number }[]): number {
  const counts = new Map<number, number>();
  for (const { text, size } of texts) counts.set(size, (counts.get(size) ?? 0) + text.length);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

export function toLine(pieces: Row): Line {
  const [first] = pieces;
  const size = commonSize(pieces.filter(({ script }) => !script));
  const stretches = pieces.map(({ text, script, x }, at) => {
    const before = pieces[at - 1];
    const gap = before ? x - before.x - before.width : 0;
    return { text: Math.abs(gap) > (gap < 0 ? size : size / 7) ? ` ${text}` : text, script };
  });
  // Its comments may be in the type of the prose.
  const isCode = first.fixedWidth && pieces.at(-1)?.fixedWidth;
  return {
    text: joinScripts(stretches).trim(),
    x: first.x,
    right: pieces.reduce((most, { x, width }) => Math.max(most, x + width), first.x),
    y: pieces.find((piece) => piece.size === size)?.y ?? first.y,
    size,
    pitch: isCode ? first.width / first.text.length : undefined,
  };
}

/** `unknown` stands in for a glyph whose font does not say what it means. */
export async function readPieces(page: PdfPage, unknown = ''): Promise<Piece[]> {
  const { items, styles } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!('str' in item) || item.str.trim() === '') return [];
    const [across = 1, up = 0, , , x = 0, y = 0]: number[] = item.transform;
    const size = Math.round(item.height * 2) / 2;
    const fixedWidth = styles[item.fontName]?.fontFamily === 'monospace';
    const text = item.str.replace(/\p{Cc}/gu, unknown);
    return { text, x, y, width: item.width, size, font: item.fontName, fixedWidth, angle: Math.atan2(up, across) };
  });
}

export function rowsOf(pieces: readonly Piece[]): Row[] {
  const rows: Row[] = [];
  for (const piece of pieces) {
    const row = rows.at(-1);
    // Superscripts and subscripts stay on their line.
    if (row && Math.abs(row[0].y - piece.y) <= 0.6 * Math.max(row[0].size, piece.size)) row.push(piece);
    else rows.push([piece]);
  }
  return rows;
}
