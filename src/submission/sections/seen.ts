/** A text as it looks: without comments and struck-out words, and with a way back to places in the text as written. */
export interface Span {
  start: number;
  end: number;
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
  /** Where these lines are written. `to` is the first that is left out. */
  spanOf(from: number, to: number): Span;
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
    spanOf(from, to) {
      const last = Math.max(from, lines.slice(0, to).findLastIndex(Boolean));
      return { start: asWritten(starts[from] ?? 0), end: asWritten((starts[last] ?? 0) + (lines[last]?.length ?? 0)) };
    },
  };
}
