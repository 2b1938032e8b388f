/** The printed page or the slide, where the format has them. */
export type Page = number | string | null;

interface Part {
  text: string;
  page: Page;
  /** It helps a reader get about and says nothing itself: a running head, a contents entry, a menu. */
  boilerplate?: boolean;
}

/** A lower `level` is an outer heading. Levels may skip, and need not start at 1. */
export type Heading = Part & { kind: 'heading'; level: number };
/** Prose, a list, a table's row or a listing. */
export type Paragraph = Part & { kind: 'paragraph' };
export type DocumentPart = Heading | Paragraph;

export const heading = (text: string, level: number, page: Page = null): Heading => ({
  kind: 'heading',
  text: text.replace(/\s+/g, ' ').trim(),
  level,
  page,
});
export const paragraph = (text: string, page: Page = null): Paragraph => ({ kind: 'paragraph', text, page });
export const asBoilerplate = (part: DocumentPart): DocumentPart => ({ ...part, boilerplate: true });

/** The message names the file, the cause and the cure. */
export class UnreadableDocument extends Error {}

/** A PDF that holds pictures of its text. */
export class ScannedPdf extends UnreadableDocument {
  constructor(name: string) {
    super(`${name} is a scanned PDF: its pages hold no text. Run it through OCR, or export it again from its source.`);
  }
}
