import { getDocumentProxy } from 'unpdf';
import { hasLeader } from '../boilerplate.js';
import { type DocumentPart, type Page, ScannedPdf } from '../document.js';
import { findHeadings, readBookmarks } from './headings.js';
import { commonSize, type Line, type Pdf, readLines } from './lines.js';
import { findMargins } from './margins.js';
import { compoundsIn, partsOfPage, usualLeading } from './paragraphs.js';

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

export async function readPdf(bytes: Buffer, name: string): Promise<DocumentPart[]> {
  // A copy, because pdf.js takes the memory for its own.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const pages: Line[][] = [];
    while (pages.length < pdf.numPages) pages.push(await readLines(pdf, pages.length + 1));
    // Listings are often smaller than the prose, and may outweigh it.
    const prose = pages.flat().filter((line) => !line.pitch && line.text.length > 40);
    const bodySize = commonSize(prose) || commonSize(pages.flat());
    const { running, numbers } = findMargins(pages, bodySize);
    // Scanners stamp their name or a number on each page.
    const bodies = pages.map((lines) => lines.filter((line) => !running.has(line)));
    if (bodies.filter((lines) => lines.length > 0).length <= LEAST_SHARE_WITH_TEXT * pages.length) {
      throw new ScannedPdf(name);
    }
    const layout = {
      headings: findHeadings(bodies, await readBookmarks(pdf), bodySize),
      boilerplate: new Set([...running, ...bodies.filter(isContentsOrIndex).flat()]),
      leading: usualLeading(bodies),
      compounds: compoundsIn(bodies),
    };
    const labels = await readLabels(pdf);
    return pages.flatMap((lines, at) => partsOfPage(lines, labels[at] ?? numbers[at] ?? null, layout));
  } finally {
    await pdf.destroy();
  }
}
