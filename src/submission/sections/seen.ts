/** A text as it looks: without comments and struck-out words, and with a way back to places in the text as written. */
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
}

export function asSeen(written: string): Seen {
  const cuts = [...written.matchAll(CODE_OR_UNSEEN)].filter(({ groups }) => groups?.code === undefined);
  const text = written.replace(CODE_OR_UNSEEN, '$<code>').replace(/\u00a0/g, ' ');
  const starts = [0, ...[...text.matchAll(/\r\n?|[\n\f]/g)].map(({ 0: end, index }) => index + end.length)];
  const lines = starts.map((start, at) => text.slice(start, starts[at + 1]).trimEnd());
  const asWritten = (offset: number) =>
    cuts.reduce((at, { 0: cut, index }) => (index < at ? at + cut.length : at), offset);
  return {
    lines,
    spanOf({ from, to, headingLength }) {
      const afterHeading = (starts[from] ?? 0) + headingLength;
      const body = text.slice(afterHeading, starts[to]).trimEnd();
      const start = afterHeading + (/^(\n(={3,}|-{3,})$)?\s*/m.exec(body)?.[0].length ?? 0);
      return { start: asWritten(start), end: asWritten(afterHeading + body.length) };
    },
  };
}
