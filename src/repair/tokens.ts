/** The size of an edit: the tokens that it adds, removes or replaces, with each character of a string as one. */
import { distance } from 'fastest-levenshtein';
import { stretchesOf } from '../core/c-text.js';
import type { Mutation, Sources } from '../mutation/edit.js';

const TOKEN =
  /(?<=include[ \t]*)<[^>\n]*>|\d[\w.]*|\w+|<<=?|>>=?|\+\+|--|&&|\|\||->|::|[-+*/%&|^<>=!]=|[^\s\x80-\xbf]/g;
/** The bytes after the first of a UTF-8 character belong to it. */
const CHARACTER = /\\.|.[\x80-\xbf]{0,3}/gs;

export function tokensOf(source: string): string[] {
  return stretchesOf(source).flatMap(({ kind, text }) => {
    if (kind === 'code') return text.match(TOKEN) ?? [];
    // A pair of quotes counts as one token.
    return kind === 'literal'
      ? (text.replace(/(?<=.)["']$/s, '').match(CHARACTER) ?? []).map((each) => `"${each}`)
      : [];
  });
}

function tokensChanged(before: string, after: string): number {
  const codes = new Map<string, string>();
  const spelt = (source: string) =>
    tokensOf(source)
      .map((token) => codes.get(token) ?? codes.set(token, String.fromCharCode(codes.size)).get(token))
      .join('');
  return before === after ? 0 : distance(spelt(before), spelt(after));
}

export function sizeOf(before: Sources, after: Sources): number {
  return [...before].reduce((sum, [file, text]) => sum + tokensChanged(text, after.get(file) ?? ''), 0);
}

/** As `sizeOf`, but without reading whole files, for edits that begin and end between tokens. */
export function costOf(sources: Sources, { edits }: Mutation): number {
  const costs = edits.map(({ file, start, end, text }) =>
    tokensChanged(sources.get(file)?.slice(start, end) ?? '', text),
  );
  return costs.reduce((sum, cost) => sum + cost, 0);
}
