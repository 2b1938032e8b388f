import { describe, expect, it } from 'vitest';
import { heading, paragraph } from '../../src/documents/document.js';
import { readDocument, UnreadableDocument } from '../../src/documents/read.js';

const read = (name: string, ...lines: string[]) => readDocument(name, Buffer.from(lines.join('\n')));

describe('Markdown', () => {
  it('is kept as written, and a # in a listing is no heading', async () => {
    const listing = '```sh\n# build it\n\nmake\n```';
    expect(await read('a.md', '# The *for* `loop`', 'Use **one** index.', '', listing, '', 'Next', '----')).toEqual([
      heading('The for loop', 1),
      paragraph('Use **one** index.'),
      paragraph(listing),
      heading('Next', 2),
    ]);
  });

  it('loses front matter, comments, contents and navigation, and keeps a link in a sentence', async () => {
    const parts = await read(
      'a.md',
      ...['---', 'title: Loops', '---', '[Previous](1.md) | [Next](3.md)', '', '## Contents', ''],
      ...['- [Loops](#loops)', '- [Exits](#exits)', '', '<!-- for staff: the answer is 4 -->', ''],
      ...['## <stdio.h>', '', 'See [the manual](man.md) first.'],
    );
    expect(parts).toEqual([heading('<stdio.h>', 2), paragraph('See [the manual](man.md) first.')]);
  });

  it("keeps a section that is about an array's index", async () => {
    expect(await read('a.md', '## Index', '', 'An index starts at zero.')).toHaveLength(2);
  });

  it('has headings also when copied from a web page', async () => {
    expect(await read('a.md', '#\u00a0While\u00a0loops')).toEqual([heading('While loops', 1)]);
  });

  it('reads the same as Windows saves it', async () => {
    const text = '# Café\r\n\r\n“Quoted” words.\r\n';
    const expected = [heading('Café', 1), paragraph('“Quoted” words.')];
    expect(await readDocument('a.md', Buffer.from(`\ufeff${text}`, 'utf16le'))).toEqual(expected);
    const legacy = Buffer.from(text.replace('“', '\x93').replace('”', '\x94'), 'latin1');
    expect(await readDocument('a.md', legacy)).toEqual(expected);
  });
});

describe('HTML', () => {
  it('gives the content without the site around it', async () => {
    const parts = await read(
      'a.html',
      '<html><head><title>Site</title><style>p { color: red }</style></head><body>',
      '<header>CS 101 <h1>Strings<a href="#strings">¶</a></h1></header><nav>Home</nav>',
      '<p>Next: <a href="b.html">Files</a>, Up: <a href="index.html">Top</a></p><script>track()</script>',
      '<p>A string ends\n  in <code>&#39;\\0&#39;</code>; see <a href="c.html">below</a>.<p hidden>Staff only',
      '<pre>\nif (a &lt; b)\n    <span>swap</span>();\n</pre><ul><li>One<li>Two</ul><footer>© Us</footer>',
    );
    expect(parts).toEqual([
      heading('Strings', 1),
      paragraph("A string ends in '\\0'; see below."),
      paragraph('if (a < b)\n    swap();'),
      paragraph('One'),
      paragraph('Two'),
    ]);
  });
});

describe('plain text', () => {
  it("has reST's headings, by the order of their underlines, and not its toctree", async () => {
    const parts = await read(
      'a.rst',
      '=====\nLoops\n=====\n',
      '.. toctree::\n\n   a\n',
      'While\n~~~~~\nIt tests first.',
    );
    expect(parts).toEqual([heading('Loops', 1), heading('While', 2), paragraph('It tests first.')]);
  });

  it('has numbered headings, and pages where it has form feeds', async () => {
    expect(
      await read('notes', 'Chapter 2 Types', '', '1. Compile it first.\f2.1 Integers', '', '#include <a.h>'),
    ).toEqual([
      heading('Chapter 2 Types', 1, 1),
      paragraph('1. Compile it first.', 1),
      heading('2.1 Integers', 2, 2),
      paragraph('#include <a.h>', 2),
    ]);
  });

  it("has LaTeX's sections, without its preamble or comments", async () => {
    const listing = '\\begin{verbatim}\n% gcc a.c\n\\end{verbatim}';
    const parts = await read(
      'a.tex',
      ...['\\documentclass{book}', '\\begin{document}', '\\tableofcontents', '\\section*{The \\texttt{if} statement}'],
      ...['% the answer is 4', 'It chooses.', '', listing, '\\end{document}'],
    );
    expect(parts).toEqual([heading('The if statement', 3), paragraph('It chooses.'), paragraph(listing)]);
  });

  it('may be one vast line', async () => {
    expect(await read('a.txt', `a${' '.repeat(500_000)}${'word '.repeat(200_000)}`)).toHaveLength(1);
  });

  it('is not what a binary file is taken for', async () => {
    await expect(readDocument('notes.doc', Buffer.from([0xd0, 0xcf, 0, 0]))).rejects.toThrow(UnreadableDocument);
  });
});
