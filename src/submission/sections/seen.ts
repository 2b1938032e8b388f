/** A text as it looks: without comments and struck-out words, and with a way back to places in the text as written. */
import MarkdownIt from 'markdown-it';

export interface Span {
  start: number;
  end: number;
}

/** The lines of a section. `to` is the first that is left out. */
export interface Range {
  from: number;
  to: number;
  /** How much of the first line is the heading. */
  headingLength: number;
}

export const CODE = /^ {0,3}```[^`\n]*\n[\s\S]*?^ {0,3}```|`[^`\n]+`/;
const LINE_END = /\r\n?|[\n\f]/g;
const UNSEEN = [
  /^\ufeff|\u200b/,
  /<!--(?:(?!<!--)[\s\S])*?-->/,
  /(?<!~)~~(?=[^\s~])(?:[^~\n]|\n(?!\n)){1,2000}(?<=\S)~~(?!~)/,
  /<(?<tag>del|s|strike)>[^<]*<\/\k<tag>>/,
];
const CODE_OR_UNSEEN = new RegExp(`(?<code>${CODE.source})|${UNSEEN.map(({ source }) => source).join('|')}`, 'gm');

export interface Seen {
  lines: string[];
  /** Where its text, without its heading, is written. */
  spanOf(range: Range): Span;
  /** What the comments say, each with the line in which it stood. */
  comments: { line: number; text: string }[];
}

const lineStarts = (text: string, ends: RegExp) => [
  0,
  ...[...text.matchAll(ends)].map(({ 0: end, index }) => index + end.length),
];

/** A comment lies within one of these. In code, or across two paragraphs, its marks are shown as they are typed. */
function proseBlocks(written: string): Span[] {
  const starts = lineStarts(written, /\r\n?|\n/g);
  const tokens = new MarkdownIt({ html: true }).disable('inline').parse(written, {});
  return tokens.flatMap(({ type, map }) =>
    map && /^(inline|html_block|tr_open)$/.test(type)
      ? { start: starts[map[0]] ?? 0, end: starts[map[1]] ?? Infinity }
      : [],
  );
}

export function asSeen(written: string): Seen {
  const blocks = written.includes('<!--') ? proseBlocks(written) : [];
  const cuts: RegExpExecArray[] = [];
  const comments: Seen['comments'] = [];
  let [text, done, line] = ['', 0, 0];
  for (const match of written.matchAll(CODE_OR_UNSEEN)) {
    const { 0: cut, index, groups } = match;
    const isComment = cut.startsWith('<!--');
    const isInBlock = ({ start, end }: Span) => start <= index && index + cut.length <= end;
    if (groups?.code !== undefined || (isComment && !blocks.some(isInBlock))) continue;
    const kept = written.slice(done, index);
    text += kept;
    line += kept.match(LINE_END)?.length ?? 0;
    done = index + cut.length;
    cuts.push(match);
    if (isComment) comments.push({ line, text: cut.slice('<!--'.length, -'-->'.length) });
  }
  text = (text + written.slice(done)).replace(/\u00a0/g, ' ');
  const starts = lineStarts(text, LINE_END);
  const lines = starts.map((start, at) => text.slice(start, starts[at + 1]).trimEnd());
  const asWritten = (offset: number) =>
    cuts.reduce((at, { 0: cut, index }) => (index < at ? at + cut.length : at), offset);
  return {
    lines,
    comments,
    spanOf({ from, to, headingLength }) {
      const afterHeading = (starts[from] ?? 0) + headingLength;
      const body = text.slice(afterHeading, starts[to]).trimEnd();
      const start = afterHeading + (/^(\n(={3,}|-{3,})$)?\s*/m.exec(body)?.[0].length ?? 0);
      return { start: asWritten(start), end: asWritten(afterHeading + body.length) };
    },
  };
}
