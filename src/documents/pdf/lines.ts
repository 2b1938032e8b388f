/** A PDF holds pieces of text with positions. This joins them into lines, in the order in which they are drawn. */
import type { getDocumentProxy } from 'unpdf';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

export interface Line {
  text: string;
  x: number;
  /** Of the baseline, from the foot of the page. */
  y: number;
  /** The type size of most of it. */
  size: number;
  /** The width of a character, where the line looks like code. */
  pitch?: number;
}

interface Piece {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
  fixedWidth: boolean;
}

/** The type size that most of the characters have. */
export function commonSize(texts: readonly { text: string; size: number }[]): number {
  const counts = new Map<number, number>();
  for (const { text, size } of texts) counts.set(size, (counts.get(size) ?? 0) + text.length);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function toLine(pieces: [Piece, ...Piece[]]): Line {
  const [first] = pieces;
  const size = commonSize(pieces);
  const text = pieces
    .map((piece, at) => {
      const before = pieces[at - 1];
      const gap = before ? piece.x - before.x - before.width : 0;
      return Math.abs(gap) > (gap < 0 ? size : size / 7) ? ` ${piece.text}` : piece.text;
    })
    .join('');
  // Its comments may be in the type of the prose.
  const isCode = first.fixedWidth && pieces.at(-1)?.fixedWidth;
  const y = pieces.find((piece) => piece.size === size)?.y ?? first.y;
  return { text: text.trim(), x: first.x, y, size, pitch: isCode ? first.width / first.text.length : undefined };
}

export async function readLines(pdf: Pdf, pageNumber: number): Promise<Line[]> {
  const page = await pdf.getPage(pageNumber);
  const { items, styles } = await page.getTextContent();
  page.cleanup();
  const rows: [Piece, ...Piece[]][] = [];
  for (const item of items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const [x = 0, y = 0]: number[] = item.transform.slice(4);
    const size = Math.round(item.height * 2) / 2;
    const fixedWidth = styles[item.fontName]?.fontFamily === 'monospace';
    const piece = { text: item.str.replace(/\p{Cc}/gu, ''), x, y, width: item.width, size, fixedWidth };
    const row = rows.at(-1);
    // Superscripts and subscripts stay on their line.
    if (row && Math.abs(row[0].y - y) <= 0.6 * Math.max(row[0].size, size)) row.push(piece);
    else rows.push([piece]);
  }
  return rows.map(toLine);
}
