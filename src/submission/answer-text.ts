import { isDocument } from '../core/files.js';
import { decodeText } from '../documents/decode.js';
import { type DocumentPart, UnreadableDocument } from '../documents/document.js';
import { readWholeDocument } from '../documents/read.js';

const PAGE_NUMBER = /^(page )?\d+( ?(of|\/) ?\d+)?$/i;
const FRONT_MATTER = /^---\n(?=[\w-]+:)[\s\S]*?\n(---|\.\.\.)\n/;

/** A student's document as Markdown-like text. Rejects with an UnreadableDocument. */
export async function answerText(name: string, bytes: Buffer): Promise<string> {
  if (isDocument(name)) {
    const parts = await readWholeDocument(name, bytes);
    return parts
      .filter(({ text, boilerplate }) => !(boilerplate && PAGE_NUMBER.test(text)))
      .map(asMarkdown)
      .join('\n\n');
  }
  const text = decodeText(bytes);
  if (/\0|^%PDF|^\{\\rtf/.test(text)) {
    throw new UnreadableDocument(
      `${name} is not plain text. Save it as txt, md, pdf or docx, with the matching file extension.`,
    );
  }
  return text.replace(FRONT_MATTER, '');
}

const asMarkdown = (part: DocumentPart) =>
  part.kind === 'heading' ? `${'#'.repeat(Math.max(1, Math.min(part.level, 6)))} ${part.text}` : part.text;
