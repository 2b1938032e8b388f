/** Markdown. A paragraph is its source, markup included. */
import MarkdownIt from 'markdown-it';
import { asBoilerplate, type DocumentPart, heading, paragraph } from './document.js';
import { readHtml } from './html.js';

const FRONT_MATTER = /^\s*---[ \t]*\n[\w-]+:.*?\n(---|\.\.\.)[ \t]*(\n|$)/s;
const CONTENTS_MARK = /^\[+_?toc_?\]+$/i;
const markdown = new MarkdownIt({ html: true });

export function readMarkdown(source: string): DocumentPart[] {
  const text = source.replace(FRONT_MATTER, '');
  const lines = text.split('\n');
  const references = {};
  const tokens = markdown.parse(text, references);

  return tokens.flatMap((token, at): DocumentPart[] => {
    if (token.level > 0 || !token.map || token.type === 'hr') return [];
    const written = lines
      .slice(...token.map)
      .join('\n')
      .trimEnd();
    if (token.type === 'html_block') return readHtml(written);
    if (token.type === 'heading_open') {
      // A header's name, such as <stdio.h>, is no valid tag, and so counts as text.
      const words = (tokens[at + 1]?.children ?? []).filter((child) => child.type !== 'html_inline');
      const title = words.map((child) => (child.type === 'softbreak' ? ' ' : child.content)).join('');
      return [heading(title.replace(/\{#[\w-]+\}\s*$/, ''), Number(token.tag.slice(1)))];
    }
    const rendered = written.includes('[') ? readHtml(markdown.render(written, references)) : [];
    const isNavigation = rendered.length > 0 && rendered.every((part) => part.boilerplate);
    return [isNavigation || CONTENTS_MARK.test(written) ? asBoilerplate(paragraph(written)) : paragraph(written)];
  });
}
