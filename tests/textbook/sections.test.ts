import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formerPassagesOf } from '../../src/compat/index-passages.js';
import { hashOf } from '../../src/core/hash.js';
import { type DocumentPart, heading, paragraph } from '../../src/documents/document.js';
import { sectionsOf } from '../../src/textbook/extract.js';
import { citationOf } from '../../src/textbook/passage.js';
import { passageOf } from '../../src/textbook/section.js';
import { tokensIn } from '../../src/textbook/words.js';

/** About ten tokens each, and no two alike. */
const sentences = (count: number, label = 'Fact') =>
  Array.from({ length: count }, (_, at) => `${label} ${at} is worth knowing about this topic.`).join(' ');
const listing = (count: number, label: string) =>
  Array.from({ length: count }, (_, at) => `    total${label} += marks[${at}];`).join('\n');
const textOf = (parts: DocumentPart[]) => parts.map((part) => part.text).join('\n\n');

const piecesOf = (parts) => sectionsOf('book', parts).flatMap(({ pieces }) => pieces.map(({ text }) => text));

describe('sections', () => {
  it('are cut into small verbatim pieces that leave nothing out', () => {
    const shape = fc.record({ level: fc.integer({ min: 1, max: 3 }), size: fc.nat(150), code: fc.boolean() });
    const property = fc.property(fc.array(shape, { minLength: 1, maxLength: 8 }), (shapes) => {
      const parts = shapes.flatMap(({ level, size, code }, at) => [
        heading(`Title ${at}`, level),
        paragraph(code ? listing(size + 1, `${at}`) : sentences(size + 1, `Fact${at}`)),
      ]);
      const pieces = piecesOf(parts);
      expect(pieces.join('').trimEnd()).toBe(textOf(parts));
      expect(Math.max(...pieces.map(tokensIn))).toBeLessThanOrEqual(200);
    });
    fc.assert(property, { numRuns: 60, seed: 1 });
  });

  it('are cut between sentences, and a very long one makes several', () => {
    const parts = [paragraph(sentences(300))];
    expect(sectionsOf('book', parts).length).toBeGreaterThan(2);
    for (const text of piecesOf(parts)) expect(text.trim()).toMatch(/^Fact .*\.$/);
  });

  it('keep their own headings, however short they are', () => {
    const sections = sectionsOf('book', [
      ...[heading('Loops', 1, 3), heading('While', 2, 4), paragraph(sentences(33), 4)],
      ...[heading('Summary', 2, 5), paragraph(sentences(1), 5)],
    ]);
    expect(sections.map(({ trail }) => trail.join('/'))).toEqual(['Loops/While', 'Loops/Summary']);
  });

  it('are shown around the piece that matched, and cite its page', () => {
    const pages = [1, 2, 3, 4, 5, 6, 7].map((page) => paragraph(sentences(9, `Page${page}`), page));
    const [section] = sectionsOf('book', pages);
    const { text, page } = passageOf(section, 4, 350);
    expect([page, ...new Set(text.match(/Page\d/g))]).toEqual([5, 'Page4', 'Page5', 'Page6']);
  });

  it.each([
    ['a script without spaces', '指针保存对象的地址而数组保存许多元素'.repeat(150)],
    ['one endless word', 'x9Qz'.repeat(1500)],
    ["a model's special tokens", '<|endoftext|> '.repeat(300)],
  ])('stay within the limit for %s', (_, text) => {
    const sizes = piecesOf([paragraph(text)]).map(tokensIn);
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(200);
  });
});

it('the passages of version 0.1.0, on which its stored verdicts depend, are still what it made', () => {
  const parts = [3, 40, 120, 2, 33, 5].flatMap((size, at) => [
    heading(`Title ${at}`, 1 + (at % 3), at),
    paragraph(sentences(size, `Fact${at}`), at),
  ]);
  expect(hashOf(formerPassagesOf('book', parts))).toBe(
    'bf834d8681587ae37fbad14c04f7dbea1d485af939218ba24864382ed38f8963',
  );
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
