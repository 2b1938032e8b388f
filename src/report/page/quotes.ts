/** Finds quoted words in a text that may space, break and style them otherwise. */

export type Stretch = [start: number, end: number];

/** Spacing, hyphens at a line's end, and the marks by which our text stands for headings, tables and raised letters. */
const IGNORED = /[\s\u00ad*_`^#|\\{}$-]/;

function bare(text: string): { letters: string; offsets: number[] } {
  const letters: string[] = [];
  const offsets: number[] = [];
  for (let offset = 0; offset < text.length; offset++) {
    for (const letter of text.charAt(offset).normalize('NFKD').replace(/[‘’]/, "'").replace(/[“”]/, '"')) {
      if (IGNORED.test(letter)) continue;
      letters.push(letter);
      offsets.push(offset);
    }
  }
  return { letters: letters.join(''), offsets };
}

/** The first place of each that is found, in the order given. */
export function findQuotes(text: string, quotes: readonly string[], from = 0): Stretch[] {
  if (quotes.length === 0) return [];
  const { letters, offsets } = bare(text.slice(from));
  return quotes.flatMap((quote): Stretch[] => {
    const wanted = bare(quote).letters;
    const at = wanted ? letters.indexOf(wanted) : -1;
    return at < 0 ? [] : [[from + (offsets[at] ?? 0), from + (offsets[at + wanted.length - 1] ?? 0) + 1]];
  });
}

/** Cuts a piece of the text, which starts at `offset`, into what is quoted and what is not. */
export function cut(piece: string, offset: number, stretches: readonly Stretch[]): [text: string, isQuoted: boolean][] {
  const inside = stretches.flat().flatMap((at) => (at > offset && at < offset + piece.length ? at - offset : []));
  const starts = [...new Set([0, ...inside])].sort((a, b) => a - b);
  return starts.map((at, index) => [
    piece.slice(at, starts[index + 1]),
    stretches.some(([start, end]) => offset + at >= start && offset + at < end),
  ]);
}
