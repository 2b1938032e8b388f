import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type DocumentPart, heading, paragraph } from '../../src/documents/document.js';
import { chunksOf } from '../../src/textbook/chunks.js';
import { citationOf } from '../../src/textbook/passage.js';
import { tokensIn } from '../../src/textbook/words.js';

/** About ten tokens each, and no two alike. */
const sentences = (count: number, label = 'Fact') =>
  Array.from({ length: count }, (_, at) => `${label} ${at} is worth knowing about this topic.`).join(' ');
const listing = (count: number, label: string) =>
  Array.from({ length: count }, (_, at) => `    total${label} += marks[${at}];`).join('\n');
const textOf = (parts: DocumentPart[]) => parts.map((part) => part.text).join('\n\n');

describe('chunks', () => {
  it('have 300 to 500 tokens, are verbatim, and leave nothing out', () => {
    const shape = fc.record({ level: fc.integer({ min: 1, max: 3 }), size: fc.nat(150), code: fc.boolean() });
    const property = fc.property(fc.array(shape, { minLength: 1, maxLength: 8 }), (shapes) => {
      const parts = shapes.flatMap(({ level, size, code }, at) => [
        heading(`Title ${at}`, level),
        paragraph(code ? listing(size + 1, `${at}`) : sentences(size + 1, `Fact${at}`)),
      ]);
      const whole = textOf(parts);
      let covered = 0;
      for (const { text } of chunksOf(parts)) {
        expect(tokensIn(text)).toBeLessThanOrEqual(500);
        expect(tokensIn(text)).toBeGreaterThanOrEqual(Math.min(300, tokensIn(whole)));
        const start = whole.indexOf(text);
        expect(start).toBeGreaterThanOrEqual(0);
        expect(whole.slice(covered, start).trim()).toBe('');
        covered = start + text.length;
      }
      expect(covered).toBe(whole.length);
    });
    fc.assert(property, { numRuns: 150 });
  });

  it('split a long section evenly, between sentences, with an overlap', () => {
    const texts = chunksOf([heading('Long', 1), paragraph(sentences(200))]).map((chunk) => chunk.text);
    const sizes = texts.map(tokensIn);
    expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThan(40);
    texts.slice(1).forEach((text, at) => {
      expect(text).toMatch(/^Fact .*\.$/);
      expect(texts[at]).toContain(text.slice(0, 80));
    });
  });

  it("follow headings, and keep a chapter's short end in that chapter", () => {
    const chunks = chunksOf([
      ...[heading('Loops', 1, 3), heading('While', 2, 4), paragraph(sentences(33), 4)],
      ...[heading('Summary', 2, 5), paragraph(sentences(3), 5)],
      ...[heading('Arrays', 1, 6), paragraph(sentences(35), 6)],
    ]);
    expect(chunks).toMatchObject([
      { heading: 'While', page: 4, topics: ['Loops', 'While', 'Summary'] },
      { heading: 'Arrays', page: 6, topics: ['Arrays'] },
    ]);
  });

  it.each([
    ['a script without spaces', '指针保存对象的地址而数组保存许多元素'.repeat(150)],
    ['one endless word', 'x9Qz'.repeat(1500)],
    ["a model's special tokens", '<|endoftext|> '.repeat(300)],
  ])('stay within the limit for %s', (_, text) => {
    const sizes = chunksOf([paragraph(text)]).map((chunk) => tokensIn(chunk.text));
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(500);
  });
});

it.each([
  ['book/c.pdf', 'Pointers', 58, 'Pointers, p. 58'],
  ['book/c.pdf', '', 'iv', 'c.pdf, p. iv'],
  ['week3.pptx', 'Pointers', 4, 'Pointers, slide 4'],
  ['notes/week3.md', 'Pointers', null, 'Pointers (week3.md)'],
  ['notes/week3.txt', '', null, 'week3.txt'],
])('cites %s under "%s" on page %s', (source, title, page, citation) => {
  expect(citationOf({ source, heading: title, page })).toBe(citation);
});
