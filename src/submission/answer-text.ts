import { isDocument } from '../core/files.js';
import { decodeText } from '../documents/decode.js';
import { type DocumentPart, UnreadableDocument } from '../documents/document.js';
import { readLabel } from '../documents/labels.js';
import { readAnswerSheet } from '../documents/read.js';
import type { Span } from './sections/seen.js';

const PAGE_NUMBER = /^(page )?\d+( ?(of|\/) ?\d+)?$/i;
const FRONT_MATTER = /^---\n(?=([\w-]+:))[\s\S]*?\n(---|\.\.\.)\n/;

export interface AnswerText {
  /** Like Markdown. */
  text: string;
  /** The length of the front matter, which a record's copy of the file has and `text` lacks. */
  offset: number;
  /** Where each page of a PDF lies in `text`. */
  pages: Map<number, Span>;
}

/** A student's document. Rejects with an UnreadableDocument. */
export async function answerText(name: string, bytes: Buffer): Promise<AnswerText> {
  const pages: AnswerText['pages'] = new Map();
  if (isDocument(name)) {
    let text = '';
    for (const part of await readAnswerSheet(name, bytes)) {
      if (part.boilerplate && PAGE_NUMBER.test(part.text)) continue;
      const start = text && `${text}\n\n`;
      text = start + asMarkdown(part);
      if (typeof part.page !== 'number') continue;
      pages.set(part.page, { start: pages.get(part.page)?.start ?? start.length, end: text.length });
    }
    return { text, offset: 0, pages };
  }
  const text = decodeText(bytes);
  if (/\0|^%PDF|^\{\\rtf/.test(text)) {
    throw new UnreadableDocument(
      `${name} is not plain text. Save it as txt, md, pdf or docx, with the matching file extension.`,
    );
  }
  const [matter = '', key = ''] = FRONT_MATTER.exec(text) ?? [];
  // An answer may stand between two rules.
  const offset = readLabel(key) ? 0 : matter.length;
  return { text: text.slice(offset), offset, pages };
}

const asMarkdown = (part: DocumentPart) =>
  part.kind === 'heading' ? `${'#'.repeat(Math.max(1, Math.min(part.level, 6)))} ${part.text}` : part.text;
