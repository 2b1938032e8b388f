import { extname } from 'node:path';
import { messageOf } from '../core/errors.js';
import { withoutBoilerplate } from './boilerplate.js';
import { decodeText } from './decode.js';
import { type DocumentPart, paragraph, UnreadableDocument } from './document.js';
import { readPlainText } from './plain.js';
import { withoutMarks } from './unread.js';

export { type DocumentPart, ScannedPdf, UnreadableDocument } from './document.js';

type Reader = (bytes: Buffer, name: string) => Promise<DocumentPart[]>;

function textOf(bytes: Buffer): string {
  const text = decodeText(bytes);
  if (text.includes('\0')) throw new Error('it has NUL bytes, so it is not text');
  // Text copied from a web page has no-break spaces, after which `#` makes no heading.
  return text.replaceAll('\u00a0', ' ');
}

// A reader is loaded by the first file that needs it.
const markdown: Reader = async (bytes) => (await import('./markdown.js')).readMarkdown(textOf(bytes));
const html: Reader = async (bytes) => (await import('./html.js')).readHtml(textOf(bytes));
const latex: Reader = async (bytes) => (await import('./latex.js')).readLatex(textOf(bytes));
const plain: Reader = async (bytes) => readPlainText(textOf(bytes));
const code: Reader = async (bytes) => [paragraph(textOf(bytes).trimEnd())];

const READERS: Record<string, Reader> = {
  '.pdf': async (bytes, name) => (await import('./pdf/pdf.js')).readPdf(bytes, name),
  '.docx': async (bytes) => (await import('./docx/docx.js')).readDocx(bytes),
  '.pptx': async (bytes) => (await import('./pptx.js')).readPptx(bytes),
  '.md': markdown,
  '.markdown': markdown,
  '.html': html,
  '.htm': html,
  '.xhtml': html,
  '.tex': latex,
  '.txt': plain,
  '.rst': plain,
  '.c': code,
  '.h': code,
};

export const hasKnownFormat = (name: string): boolean => extname(name).toLowerCase() in READERS;

const ANSWER_READERS: Record<string, Reader> = {
  ...READERS,
  '.pdf': async (bytes, name) => (await import('./pdf/pdf.js')).readPdfAnswers(bytes, name),
};

/**
 * All of a document, with its boilerplate marked and kept: for where a wrong guess must not lose a line.
 * The name's ending gives the format, and any other is plain text. Rejects with an UnreadableDocument.
 */
export async function readWholeDocument(name: string, bytes: Buffer, readers = READERS): Promise<DocumentPart[]> {
  const read = readers[extname(name).toLowerCase()] ?? plain;
  try {
    return (await read(bytes, name)).filter((part) => part.text.trim() !== '');
  } catch (error) {
    if (error instanceof UnreadableDocument) throw error;
    throw new UnreadableDocument(
      `${name} cannot be read (${messageOf(error)}). Save it again as PDF, docx, pptx, HTML, Markdown or plain ` +
        'text, without a password.',
    );
  }
}

/** The same for a student's answers, where a mark stands for each thing that was not read. */
export const readAnswerSheet = (name: string, bytes: Buffer): Promise<DocumentPart[]> =>
  readWholeDocument(name, bytes, ANSWER_READERS);

/** A book's own words, without running heads, contents pages or navigation. */
export async function readDocument(name: string, bytes: Buffer): Promise<DocumentPart[]> {
  const parts = (await readWholeDocument(name, bytes)).map((part) => ({ ...part, text: withoutMarks(part.text) }));
  return withoutBoilerplate(parts.filter(({ text }) => text.trim() !== ''));
}
