/** Feedback as text, Markdown or HTML. Whatever a block holds, it comes out as text and nothing more. */
import type { Block } from '../core/finding.js';
import { escapeCharacter } from '../core/text.js';

export type Format = 'text' | 'markdown' | 'html';

/** Gradescope cuts an output at 100,000 characters, from the middle, and so through any markup. */
export const MOST_CHARACTERS = 60_000;
/** Escaping makes a character at most eight. */
export const MOST_IN_BLOCK = 6000;
const CUT = '… (the rest is left out)';

/** Controls, the marks that reorder text, and halves of characters. */
const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/gu;

export const printable = (text: string): string => text.replace(UNPRINTABLE, escapeCharacter);

export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** As entities, which mean the same in every dialect; a backslash does not. */
const escapeMarkdown = (text: string) =>
  text
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .replace(/[&<>\\`*_[\]$|~@]|^[#+=-]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi, (mark) => `&#${mark.charCodeAt(0)};`);

const RENDERERS: Record<Format, { prose(text: string): string; listing(label: string, text: string): string }> = {
  text: {
    prose: (text) => text,
    listing: (label, text) => `${label}:\n${text.replace(/^(?=.)/gm, '    ')}`,
  },
  markdown: {
    prose: escapeMarkdown,
    listing(label, text) {
      const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = '`'.repeat(longestRun + 1);
      return `${escapeMarkdown(`${label}:`)}\n\n${fence}\n${text}\n${fence}`;
    },
  },
  html: {
    prose: (text) => `<p>${escapeHtml(text)}</p>`,
    listing: (label, text) => `<p>${escapeHtml(label)}:</p>\n<pre>${escapeHtml(text)}</pre>`,
  },
};

export function render(blocks: readonly Block[], format: Format): string {
  const { prose, listing } = RENDERERS[format];
  const clean = (text: string, most: number) => printable(text.length > most ? text.slice(0, most) + CUT : text);
  const parts: string[] = [];
  let length = 0;
  for (const block of blocks) {
    const text = clean(block.text, MOST_IN_BLOCK);
    const part = block.kind === 'prose' ? prose(text) : listing(clean(block.label, 300), text);
    length += part.length + 2;
    if (length > MOST_CHARACTERS - 100) return [...parts, prose(CUT)].join('\n\n');
    parts.push(part);
  }
  return parts.join('\n\n');
}
