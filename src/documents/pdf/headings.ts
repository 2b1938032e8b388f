/** Which lines are headings: those that the bookmarks name, or else those in larger type. */
import type { Line, Pdf } from './lines.js';

type Outline = NonNullable<Awaited<ReturnType<Pdf['getOutline']>>>;

export interface Bookmark {
  title: string;
  level: number;
  /** From 0. */
  page: number;
}

const LONGEST_HEADING = 120;
const SECTION_NUMBER = /^(?:\d+|[A-Z])(?:\.\d+)+/;

async function pageOf(pdf: Pdf, destination: Outline[number]['dest']): Promise<number> {
  const [target] = (typeof destination === 'string' ? await pdf.getDestination(destination) : destination) ?? [];
  return typeof target === 'number' ? target : pdf.getPageIndex(target);
}

export async function readBookmarks(pdf: Pdf, outline?: Outline, level = 1): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  for (const { title, dest, items } of outline ?? (await pdf.getOutline()) ?? []) {
    // A bookmark may lead to a web page, or to a page that was removed.
    const page = await pageOf(pdf, dest).catch(() => undefined);
    if (page !== undefined) bookmarks.push({ title, level, page });
    bookmarks.push(...(await readBookmarks(pdf, items, level + 1)));
  }
  return bookmarks;
}

/** A title's letters, without the number that the page may give it and the bookmark may not. */
function lettersOf(title: string): string {
  return title
    .replace(/^((chapter|appendix) \w+\W*|[\d.]+ |[A-Z](\.\d+)+ )/i, '')
    .replace(/[^\p{L}\d]/gu, '')
    .toLowerCase();
}

function bookmarkedLines(pages: readonly Line[][], bookmarks: readonly Bookmark[]): Map<Line, number> {
  const levels = new Map<Line, number>();
  for (const { title, level, page } of bookmarks) {
    const lines = (pages[page] ?? []).filter((line) => !levels.has(line));
    const wanted = lettersOf(title);
    const [largest = []] = [1, 2]
      .flatMap((length) => lines.map((_, at) => lines.slice(at, at + length)))
      .filter((span) => wanted !== '' && lettersOf(span.map((line) => line.text).join(' ')) === wanted)
      .sort((a, b) => (b[0]?.size ?? 0) - (a[0]?.size ?? 0));
    for (const line of largest) levels.set(line, level);
  }
  return levels;
}

/** The level of each line that is a heading. */
export function findHeadings(pages: readonly Line[][], bookmarks: Bookmark[], bodySize: number): Map<Line, number> {
  const large = pages
    .flat()
    .filter(
      ({ size, text }) =>
        size > 1.08 * bodySize && text.length <= LONGEST_HEADING && /\p{L}.*\p{L}|\p{L}\d/u.test(text),
    );
  const levels = bookmarkedLines(pages, bookmarks);
  if (levels.size > 1) {
    // Bookmarks often stop at the chapters. Large type with no number is then more likely a figure's label.
    for (const line of large) {
      const number = SECTION_NUMBER.exec(line.text)?.[0];
      if (number && !levels.has(line)) levels.set(line, number.split('.').length);
    }
    return levels;
  }
  const sizes = [...new Set(large.map((line) => line.size))].sort((a, b) => b - a);
  return new Map(large.map((line) => [line, sizes.indexOf(line.size) + 1]));
}
