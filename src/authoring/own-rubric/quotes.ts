/** Finds the draft's words in the instructor's own rubric, and so knows which of its words the draft lacks. */
import type { Line } from './source.js';

interface Word {
  text: string;
  line: number;
  cell: number;
  isCarried?: boolean;
}

/** They make a rubric's frame, and say nothing of the work. */
const FRAME =
  /^(points?|pts?|marks?|total|subtotal|criteri(on|a)|category|description|levels?|ratings?|score|weight|max(imum)?|possible|rubric|grading|items?|out|of|[a-z])$/;
/** In a PDF's table, the lines of the neighbouring cells come between those of a cell. */
const MOST_WORDS_BETWEEN = 40;

/** Numbers are checked apart from the wording. */
const wordsIn = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{M}]+/gu) ?? [];

export class Quotes {
  private readonly words: Word[];

  constructor(private readonly lines: readonly Line[]) {
    this.words = lines.flatMap(({ text, cells = [text] }, line) =>
      cells.flatMap((each, cell) => wordsIn(each).map((word) => ({ text: word, line, cell }))),
    );
  }

  /**
   * Marks a quote as carried over, and gives its lines, or nothing if the source does not say that. Of several places,
   * it takes the most compact, then a fresh one, then the nearest from the line `from` on.
   */
  carry(quote: string, from = 0): number[] | undefined {
    const wanted = wordsIn(quote);
    if (wanted.length === 0) return [];
    const places = this.words.flatMap(({ text }, at) => (text === wanted[0] ? (this.follow(wanted, at) ?? []) : []));
    const rank = ({ span, words: [first] }: (typeof places)[number]) =>
      span * 1e6 + Number(Boolean(first?.isCarried)) * 1e5 + (((first?.line ?? 0) - from + 1e4) % 1e4);
    const [best] = places.sort((a, b) => rank(a) - rank(b));
    for (const word of best?.words ?? []) word.isCarried = true;
    return best && [...new Set(best.words.map(({ line }) => line))];
  }

  private follow(wanted: readonly string[], start: number) {
    const words = [this.words[start] as Word];
    let at = start;
    for (const text of wanted.slice(1)) {
      const step = this.words.slice(at + 1, at + 2 + MOST_WORDS_BETWEEN).findIndex((word) => word.text === text) + 1;
      if (step === 0) return undefined;
      at += step;
      words.push(this.words[at] as Word);
    }
    return { words, span: at - start };
  }

  /** Each line or cell with a word that was not carried over. */
  leftOver(): string[] {
    const left = this.words.filter(({ text, isCarried }) => !isCarried && !FRAME.test(text));
    return [
      ...new Set(left.map(({ line, cell }) => `${this.lines[line]?.cells?.[cell] ?? this.lines[line]?.text}`.trim())),
    ];
  }
}
