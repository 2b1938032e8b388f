import { expect, it } from 'vitest';
import { heading, paragraph } from '../../src/documents/document.js';
import { readDocument } from '../../src/documents/read.js';
import { docx, pptx, wordParagraph, zip } from './files.js';

it("reads a docx's headings, soft breaks, listings and tables, and not its contents", async () => {
  const cells = ['int', '4 bytes'].map((text) => `<w:tc>${wordParagraph(text)}</w:tc>`);
  const file = await docx(
    wordParagraph('Types 1', 'toc 1'),
    wordParagraph('Types', 'heading 1'),
    wordParagraph('First line\nsecond &amp; last'),
    wordParagraph('Sizes', 'heading 2'),
    wordParagraph('if (big)', 'Source Code'),
    wordParagraph('    grow();', 'Source Code'),
    `<w:tbl><w:tr>${cells.join('')}</w:tr></w:tbl>`,
  );
  expect(await readDocument('Notes.DOCX', file)).toEqual([
    heading('Types', 1),
    paragraph('First line\nsecond & last'),
    heading('Sizes', 2),
    paragraph('if (big)\n    grow();'),
    paragraph('int | 4 bytes'),
  ]);
});

it('reads slides in the order shown, title first, without footers or hidden slides', async () => {
  const file = await pptx([
    { shapes: { ctrTitle: 'Week 3' } },
    { shapes: { title: 'Answers', body: 'Not for students' }, hidden: true },
    { shapes: { body: 'i &lt; n\nnever i &lt;= n', title: 'Bounds', ftr: 'CS 101', sldNum: '3' } },
  ]);
  expect(await readDocument('week3.pptx', file)).toEqual([
    heading('Week 3', 1, 1),
    heading('Bounds', 2, 3),
    paragraph('i < n\nnever i <= n', 3),
  ]);
});

it.each(['notes.docx', 'notes.pptx'])('names %s when it is not what its name says', async (name) => {
  await expect(readDocument(name, Buffer.from('plain words'))).rejects.toThrow(`${name} cannot be read`);
  await expect(readDocument(name, await zip({ 'other.xml': '<a/>' }))).rejects.toThrow(`${name} cannot be read`);
});

it('does not unpack a vast text from a small file', async () => {
  const file = await zip({ 'word/document.xml': Buffer.alloc(101 * 1024 * 1024, ' ') });
  await expect(readDocument('answers.docx', file)).rejects.toThrow('over 100 MB');
});
