import { getDocumentProxy } from 'unpdf';
import { hasLeader } from '../boilerplate.js';
import { type DocumentPart, type Page, paragraph, ScannedPdf } from '../document.js';
import { ANSWERS_TITLE, labelOfLine } from '../labels.js';
import { markOf } from '../unread.js';
import { MOST_PIXELS } from './graphics.js';
import { findHeadings, readBookmarks } from './headings.js';
import { commonSize, type Line, type Pdf, type PdfPage, readPieces, rowsOf, toLine } from './lines.js';
import { findMargins } from './margins.js';
import { hasLabel, MARGIN } from './order.js';
import { compoundsIn, differencesIn, type Layout, partsOfPage, usualLeading } from './paragraphs.js';
import { layOut, readSheet } from './sheet.js';

/** A scan may have a typed cover, so it is enough that nearly all of its pages are empty. */
const LEAST_SHARE_WITH_TEXT = 0.2;
const INDEX_ENTRY = /\p{L}.*, \d+$/u;
const NUMBERED_ENTRY = /^\d+(\.\d+)*\.? \p{L}.* \d+$/u;

function isContentsOrIndex(lines: readonly Line[]): boolean {
  const isEntry = ({ text, pitch }: Line) =>
    hasLeader(text) || (!pitch && (INDEX_ENTRY.test(text) || NUMBERED_ENTRY.test(text)));
  const entries = lines.filter(isEntry).length;
  return entries >= 3 && entries >= lines.length / 2;
}

/** The file's own names for its pages, unless they only count from 1, as many do whatever is printed. */
async function readLabels(pdf: Pdf): Promise<Page[]> {
  const labels = (await pdf.getPageLabels()) ?? [];
  if (labels.every((label, at) => label === `${at + 1}`)) return [];
  return labels.map((label) => (/^\d+$/.test(label) ? Number(label) : label || null));
}

async function withPdf<Content, Result>(
  bytes: Buffer,
  readPage: (page: PdfPage) => Promise<Content>,
  use: (pdf: Pdf, pages: Content[]) => Promise<Result>,
): Promise<Result> {
  // A copy, because pdf.js takes the memory for its own.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, maxImageSize: MOST_PIXELS });
  try {
    const pages: Content[] = [];
    while (pages.length < pdf.numPages) {
      const page = await pdf.getPage(pages.length + 1);
      pages.push(await readPage(page));
      page.cleanup();
    }
    return await use(pdf, pages);
  } finally {
    await pdf.destroy();
  }
}

async function layoutOf(pdf: Pdf, pages: readonly Line[][], name: string, leastHeading = 0) {
  // Listings are often smaller than the prose, and may outweigh it.
  const prose = pages.flat().filter((line) => !line.pitch && !line.isAdded && line.text.length > 40);
  const bodySize = commonSize(prose) || commonSize(pages.flat().filter((line) => !line.isAdded));
  const { running, numbers } = findMargins(pages, bodySize);
  // Scanners stamp their name or a number on each page.
  const bodies = pages.map((lines) => lines.filter((line) => !running.has(line)));
  if (bodies.filter((lines) => lines.length > 0).length <= LEAST_SHARE_WITH_TEXT * pages.length) {
    throw new ScannedPdf(name);
  }
  const printed = bodies.map((lines) => lines.filter((line) => !line.isAdded));
  const layout: Layout = {
    headings: findHeadings(printed, await readBookmarks(pdf), Math.max(bodySize, leastHeading)),
    boilerplate: new Set([...running, ...bodies.filter(isContentsOrIndex).flat()]),
    leading: usualLeading(bodies),
    compounds: compoundsIn(bodies),
    labelled: new Set(),
  };
  return { layout, numbers, bodies };
}

/** A book's text, by its pages as they are printed. */
export function readPdf(bytes: Buffer, name: string): Promise<DocumentPart[]> {
  const readLines = async (page: PdfPage) => rowsOf(await readPieces(page)).map(toLine);
  return withPdf(bytes, readLines, async (pdf, pages) => {
    const { layout, numbers } = await layoutOf(pdf, pages, name);
    const labels = await readLabels(pdf);
    return pages.flatMap((lines, at) => partsOfPage(lines, labels[at] ?? numbers[at] ?? null, layout));
  });
}

/** A wrapped line may begin with "(2)" or "Part 2" too. */
function labelledLines(lines: readonly Line[]): Set<Line> {
  const styleOf = (line?: Line) => line?.text.slice(0, labelOfLine(line.text)?.length).replace(/[\w\s]/g, '');
  const firstStyle = styleOf(lines.find(hasLabel));
  const margin = lines.reduce((most, { right }) => Math.max(most, right), 0);
  return new Set(
    lines.filter((line, at) => {
      const [label, above] = [labelOfLine(line.text), lines[at - 1]];
      const mayBeWrapped = above && above.right > 0.85 * margin && !/[.?!:]$/.test(above.text);
      if (!label) return ANSWERS_TITLE.test(line.text);
      if (!label.word) return styleOf(line) === firstStyle || (!mayBeWrapped && label.length === line.text.length);
      return !mayBeWrapped || (!label.isLoose && !/^\p{Ll}/u.test(line.text));
    }),
  );
}

/** A number is the page's only if it counts with the pages, and nothing stands between it and the page's edge. */
function isPageNumber(line: Line, lines: readonly Line[], number: number | undefined, height: number): boolean {
  const isAtTop = line.y > height * (1 - 1.5 * MARGIN) && lines.every(({ y }) => y < line.y + line.size);
  // LaTeX leaves a deep margin below its numbers.
  const isAtFoot = line.y < height * 2.5 * MARGIN && lines.every(({ y }) => y > line.y - line.size);
  return Number.parseInt(line.text, 10) === number && (isAtTop || isAtFoot);
}

/** Slower, since it looks at all that each page paints. Pages count from 1. */
export function readPdfAnswers(bytes: Buffer, name: string): Promise<DocumentPart[]> {
  return withPdf(bytes, readSheet, async (pdf, sheets) => {
    const pages = layOut(sheets);
    const lines = pages.map((page) => page.lines);
    // Where all is typed like code, the only prose may be a small running head.
    const usualSize = commonSize(lines.flat().filter((line) => !line.isAdded));
    const { layout, numbers, bodies } = await layoutOf(pdf, lines, name, usualSize);
    const labelled = labelledLines(lines.flat());
    const compounds = new Set([...layout.compounds, ...differencesIn(lines.flat())]);
    const boilerplate = new Set(layout.boilerplate);
    return pages.flatMap((page, at) => {
      const isScan = bodies[at]?.length === 0 && [page, ...page.lines].some(({ unread }) => unread?.length);
      const marks = (isScan ? ['page' as const] : page.unread).map(markOf).join('');
      for (const line of page.lines.filter((each) => boilerplate.has(each) && /^[\d /]+$/.test(each.text))) {
        const isInLineWithText = page.lines.some((other) => other !== line && Math.abs(other.x - line.x) < 1);
        if (!isPageNumber(line, page.lines, numbers[at], sheets[at]?.height ?? 0)) boilerplate.delete(line);
        else if (isInLineWithText) line.unread = [...(line.unread ?? []), 'number'];
      }
      return [
        paragraph(marks, at + 1),
        ...partsOfPage(page.lines, at + 1, { ...layout, labelled, compounds, boilerplate }),
      ];
    });
  });
}
