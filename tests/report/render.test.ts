import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { listing, prose } from '../../src/core/finding.js';
import { MOST_CHARACTERS, printable, render } from '../../src/report/render.js';

const PIECES = [
  '<script>',
  '</pre>',
  '```',
  '~~~',
  '`',
  '\n',
  '\n\n',
  '# ',
  '1. ',
  '- ',
  '---',
  '===',
  '[a](b)',
  '![',
  '*',
  '_',
  '&lt;',
  '\\',
  '    ',
  '|',
  'http://a.example',
  '\0',
  '\x1b[2J',
  '\r',
  '\ud800',
  '\u202e',
  'é',
  'word',
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });
const blocks = fc.array(
  fc.oneof(
    text.map(prose),
    fc.tuple(text, text).map(([label, body]) => listing(label, body)),
  ),
  { maxLength: 5 },
);
const forAll = (check) => fc.assert(fc.property(blocks, check), { seed: 7, numRuns: 400 });

const AS_HTML = {
  html: (output) => output,
  markdown: (output) => new MarkdownIt({ html: true, linkify: true }).render(output),
};

test.each(['html', 'markdown'])('in %s, text stays text, and all of it is there', (format) => {
  forAll((some) => {
    const page = parseDocument(AS_HTML[format](render(some, format)));
    const tags = DomUtils.findAll(() => true, page.children).map(({ name, attribs }) => name + Object.keys(attribs));
    expect(tags.filter((tag) => !['p', 'pre', 'code'].includes(tag))).toEqual([]);
    const written = some
      .map((block) => (block.kind === 'prose' ? block.text : `${block.label}:${block.text}`))
      .join('');
    expect(DomUtils.textContent(page).replace(/\s/g, '')).toBe(printable(written).replace(/\s/g, ''));
  });
});

test.each(['text', 'html', 'markdown'])('%s holds no control character, and is bounded', (format) => {
  forAll((some) => {
    expect(render(some, format)).not.toMatch(/(?![\n\t])[\p{Cc}\p{Cs}\u202e]/u);
  });
  const flood = render(Array(50).fill(listing('Yours', '\u202e<'.repeat(50_000))), format);
  expect(flood.length).toBeLessThanOrEqual(MOST_CHARACTERS);
  expect(flood).toContain('the rest is left out');
});
