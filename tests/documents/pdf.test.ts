import { describe, expect, it } from 'vitest';
import { heading, paragraph } from '../../src/documents/document.js';
import { readDocument, readWholeDocument, ScannedPdf, UnreadableDocument } from '../../src/documents/read.js';
import { type PdfLine, pdf } from './files.js';

const lines = (top: number, ...texts: string[]): PdfLine[] => texts.map((text, at) => ({ text, y: top - 12 * at }));
const prose = (subject: string) =>
  lines(660, `This page is about ${subject}, which every programmer meets`, `sooner or later, so learn ${subject}.`);
const joined = (subject: string) =>
  prose(subject)
    .map((line) => line.text)
    .join(' ');
const read = (...file: Parameters<typeof pdf>) => readDocument('book.pdf', pdf(...file));

describe('a PDF', () => {
  const book = [
    [
      { text: 'Contents', y: 700, size: 18 },
      ...lines(660, 'Pointers . . . . . . 57', 'Null . . . . . . 58', 'Leaks . . . . . . 59'),
    ],
    [{ text: 'Pointers', y: 700, size: 18 }, ...prose('addresses')],
    [{ text: '58 Chapter 6: Pointers', y: 750 }, { text: 'Null', y: 700, size: 14 }, ...prose('NULL')],
    [{ text: 'Null and leaks 59', y: 750 }, ...prose('leaks')],
  ].map((page) => [...page, { text: 'Notes for the autumn term', y: 40, size: 8 }]);

  it('gives headings by type size and pages as printed, without contents or running heads', async () => {
    expect(await read(book)).toEqual([
      heading('Pointers', 1, 57),
      paragraph(joined('addresses'), 57),
      heading('Null', 2, 58),
      paragraph(joined('NULL'), 58),
      paragraph(joined('leaks'), 59),
    ]);
  });

  it('can be read whole, with its boilerplate marked', async () => {
    const parts = await readWholeDocument('book.pdf', pdf(book));
    expect(parts).toContainEqual({ ...paragraph('Null and leaks 59', 59), boilerplate: true });
  });

  it("takes the file's own page labels", async () => {
    const parts = await read([prose('a'), prose('b'), prose('c')], { labels: '0 << /S /r >> 2 << /S /D /St 9 >>' });
    expect(parts.map((part) => part.page)).toEqual(['i', 'ii', 9]);
  });

  it("believes bookmarks over type size, so that a figure's label is no heading", async () => {
    const pages = [
      [{ text: '1.1 Stacks', y: 700 }, ...prose('stacks'), { text: 'top of stack', y: 500, size: 14 }],
      [{ text: '1.2 Queues', y: 700 }, ...prose('queues')],
    ];
    const bookmarks = ['Stacks', 'Queues'].map((title, page) => ({ title, page }));
    const headings = (await read(pages, { bookmarks })).filter((part) => part.kind === 'heading');
    expect(headings).toEqual([heading('1.1 Stacks', 1, 1), heading('1.2 Queues', 1, 2)]);
  });

  it("keeps a listing's lines and indentation", async () => {
    const listing = [
      { text: 'while (n > 0) {', y: 600, code: true },
      { text: 'n--;', y: 588, x: 96, code: true },
      { text: '}', y: 576, code: true },
    ];
    expect((await read([[...prose('loops'), ...listing]]))[1]?.text).toBe('while (n > 0) {\n    n--;\n}');
  });

  it('fixes a word broken at the end of a line, but not a compound', async () => {
    const [part] = await read([lines(700, 'A well-known rule on allo-', 'cation is well-', 'known for a reason.')]);
    expect(part?.text).toBe('A well-known rule on allocation is well-known for a reason.');
  });

  it('is called scanned when its pages are pictures, even with a stamp on each', async () => {
    await expect(read([[], []])).rejects.toThrow(ScannedPdf);
    const stamped = [1, 2, 3].map(() => [{ text: 'Scanned at the library', y: 20 }]);
    await expect(read(stamped)).rejects.toThrow(/book\.pdf is a scanned PDF.*OCR/);
  });

  it('is unreadable, and not scanned, when it is damaged', async () => {
    const error = await readDocument('book.pdf', Buffer.from('%PDF-1.4 and no more')).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UnreadableDocument);
    expect(error).not.toBeInstanceOf(ScannedPdf);
  });
});
