/** LaTeX as plain text: its sections are headings, and other commands stay as they are written. */
import { asBoilerplate, type DocumentPart, heading, paragraph } from './document.js';
import { paragraphsOf } from './plain.js';

const LEVELS = ['part', 'chapter', 'section', 'subsection', 'subsubsection', 'frametitle'];
const SECTION = new RegExp(String.raw`^[ \t]*\\(${LEVELS.join('|')})\*?(?:\[.*?\])?\{((?:[^{}]|\{[^{}]*\})*)\}`, 'm');
const LISTING_OR_COMMENT = /(\\begin\{(verbatim|lstlisting|minted)\}.*?\\end\{\2\})|^[ \t]*%[^\n]*\n?/gms;
const APPARATUS = /^(\s*\\(maketitle|tableofcontents|listof\w+|printindex|newpage|clearpage|label\{[^}]*\}))+$/;

function readBody(text: string): DocumentPart[] {
  return paragraphsOf(text).map((block) =>
    APPARATUS.test(block) ? asBoilerplate(paragraph(block)) : paragraph(block),
  );
}

export function readLatex(source: string): DocumentPart[] {
  const printed = source
    .replace(LISTING_OR_COMMENT, '$1')
    .replace(/^.*?\\begin\{document\}/s, '')
    .replace(/\\end\{document\}.*/s, '');
  // Splitting keeps the two groups, so the pieces run: body, then command, title and body for each section.
  const [opening = '', ...pieces] = printed.split(SECTION);
  const parts = readBody(opening);
  for (let at = 0; at < pieces.length; at += 3) {
    const [command = '', title = '', body = ''] = pieces.slice(at, at + 3);
    parts.push(heading(title.replace(/\\[a-z]+\{|[{}\\]/gi, ''), LEVELS.indexOf(command) + 1), ...readBody(body));
  }
  return parts;
}
