/** Checks that what the model quotes from a written answer is really there. */
import { distance } from 'fastest-levenshtein';

const WORDS_FOR_EACH_RESPELLING = 5;

/** Spacing, letter case, emphasis and the kind of quotation mark or dash aside. */
export const comparable = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s*_`"'‘’“”‐-―-]|(?<![.,;])[.,;]+\s*$/g, '');

/** The added word keeps the answer's closing punctuation, which `comparable` would drop. */
const searchable = (answer: string) => comparable(`${answer} end`);

/** Models correct spelling as they copy, even when told again. So such a quote is fixed to the student's own words. An ellipsis may join pieces. */
export function findQuote(quote: string, answer: string): string | undefined {
  const wanted = comparable(quote);
  if (!/[\p{L}\d]/u.test(wanted)) return undefined;
  if (searchable(answer).includes(wanted)) return quote;

  const pieces = quote.split(/\[?(?:\.{3}|…)\]?/).filter(comparable);
  if (pieces.length > 1) {
    const found = pieces.map((piece) => findQuote(piece.trim(), answer));
    return found.every(Boolean) ? found.join(' … ') : undefined;
  }

  const quoted = quote.trim().split(/\s+/).map(comparable);
  const written = answer.split(/\s+/);
  const words = written.map(comparable);
  const start = words.findIndex(
    (_, at) =>
      quoted.every((word, index) => word === words[at + index] || isRespelling(word, words[at + index] ?? '')) &&
      quoted.filter((word, index) => word !== words[at + index]).length <= quoted.length / WORDS_FOR_EACH_RESPELLING,
  );
  return start < 0 ? undefined : written.slice(start, start + quoted.length).join(' ');
}

/** The longest run of a quote's words that is in the answer, if it is a third of the quote or more. */
export function copiedPart(quote: string, answer: string): string | undefined {
  const words = quote.trim().split(/\s+/);
  const written = searchable(answer);
  let longest: string[] = [];
  for (let start = 0; start + longest.length < words.length; ) {
    const longer = words.slice(start, start + longest.length + 1);
    if (written.includes(comparable(longer.join(' ')))) longest = longer;
    else start += 1;
  }
  return longest.length * 3 >= words.length ? findQuote(longest.join(' '), answer) : undefined;
}

/** Narrow enough to keep opposites apart: "maximum" and "minimum", "possible" and "impossible", "does" and "doesn't". */
function isRespelling(one: string, other: string): boolean {
  return (
    [one, other].every((word) => /^\p{L}{4,30}$/u.test(word)) &&
    one.slice(0, 2) === other.slice(0, 2) &&
    Math.abs(one.length - other.length) <= 1 &&
    distance(one, other) <= (Math.max(one.length, other.length) - 3) / 2
  );
}
