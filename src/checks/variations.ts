/**
 * Inputs that resemble the given ones. Nothing says which inputs the statement allows, so a `close` variation keeps every
 * rule that the given inputs could be following. A `marked` one tries a character that only the solution shows.
 * A `bold` one keeps little but their layout, and may well be invalid.
 */
import { hashOf } from '../core/hash.js';

const TOKEN = /(?<![\w.])-?\d+(?:\.\d+)?(?![\w.])|\w+/g;
const NUMBER = /^-?(0|[1-9]\d{0,8})(\.\d{1,6})?$/;
const KINDS_OF_CHARACTER = [/\d/, /[a-z]/, /[A-Z]/];
const MARK = /[^\w\s]/g;
const MOST_CHANGES = 3;
const MOST_TRIES = 400;
/** A shorter run of numbers is often in order by chance. */
const SHORTEST_SORTED_LIST = 4;

interface Token {
  text: string;
  /** A word has none. */
  value?: number;
  /** A count, a command or an end mark, on which the input's layout may depend. */
  isFixed: boolean;
}

interface Given {
  inputs: Token[][];
  /** The texts that the solution looks for. A character of theirs may have a meaning, as in a Roman numeral. */
  keywords: string;
  /** The punctuation in the inputs. */
  marks: readonly string[];
  /** A whole number from 0 up to, and without, `below`. */
  random(below: number): number;
}

function tokensIn(inputs: readonly string[], keywords: string): Token[][] {
  const texts = inputs.map((input): string[] => input.match(TOKEN) ?? []);
  const lengthsDiffer = new Set(texts.map(({ length }) => length)).size > 1;
  const haveOneEnd = inputs.length > 1 && new Set(texts.map((each) => each.at(-1))).size === 1;
  return inputs.map((input) =>
    [...input.matchAll(TOKEN)].map(({ 0: text, index }, place, all) => {
      const following = all.length - place - 1;
      const isHeading = place < 2 || Number(text) === following || /\n[^\d\n]*$/.test(input.slice(0, index));
      const mayCount = isHeading && /^\d+$/.test(text) && Number(text) <= following && (lengthsDiffer || following > 2);
      const value = NUMBER.test(text) ? Number(text) : undefined;
      const isCommand = value === undefined && (keywords.match(TOKEN) ?? []).some((word) => word === text);
      return { text, value, isFixed: mayCount || isCommand || (haveOneEnd && following === 0) };
    }),
  );
}

const isWord = ({ value }: Token) => value === undefined;
const valuesOf = (tokens: readonly Token[]) => tokens.flatMap(({ value }) => value ?? []);
const freeIn = ({ inputs }: Given) => inputs.flat().filter(({ isFixed }) => !isFixed);

function otherNumber(token: Token, low: number, high: number, { random }: Given): Token {
  const decimals = token.text.split('.')[1]?.length ?? 0;
  const [first, last] = [Math.ceil(low * 10 ** decimals), Math.floor(high * 10 ** decimals)];
  const value = (first + random(Math.max(1, last - first + 1))) / 10 ** decimals;
  return { ...token, value, text: value.toFixed(decimals) };
}

/** One character is dropped, doubled, or replaced by one of its kind from the given inputs. */
function otherWord(token: Token, given: Given): Token {
  const { random, keywords } = given;
  const words = freeIn(given).filter(isWord);
  const at = random(token.text.length);
  const old = token.text.charAt(at);
  const kind = KINDS_OF_CHARACTER.find((each) => each.test(old));
  if (!kind || keywords.includes(old)) return token;
  const others = freeIn(given)
    .flatMap(({ text }) => [...text])
    .filter((each) => kind.test(each) && !keywords.includes(each));
  const put = ['', old + old][random(4)] ?? others[random(others.length)];
  const text = token.text.slice(0, at) + put + token.text.slice(at + 1);
  const lengths = words.map((word) => word.text.length);
  return Math.min(...lengths) <= text.length && text.length <= Math.max(...lengths) ? { ...token, text } : token;
}

/** The solution looks for a mark that no given input has, as it would for an escape. It goes into a word, with another. */
function withNewMark(base: Token[], { keywords, random, marks }: Given): Token[] | undefined {
  const sought = keywords.match(MARK) ?? [];
  const unseen = sought.filter((mark) => !marks.includes(mark));
  const place = random(base.length);
  const token = base[place];
  if (!token || token.isFixed || !/[a-z]/i.test(token.text) || unseen.length === 0) return undefined;
  let { text } = token;
  for (let changes = 1 + random(2); changes > 0; changes -= 1) {
    const pair = `${unseen[random(unseen.length)]}${sought[random(sought.length)]}`;
    text = random(2) ? text + pair : pair + text;
  }
  return base.with(place, { ...token, text });
}

/** Which is the greater and, of words, whether they are equally long. */
function relationOf(a: Token | undefined, b: Token | undefined): string {
  if (!a || !b || isWord(a) !== isWord(b)) return '';
  const [left, right] = [a.value ?? a.text, b.value ?? b.text];
  return `${left < right} ${left > right} ${isWord(a) && a.text.length === b.text.length}`;
}

const sortOf = (value = 0) => (value === 0 ? 'zero' : Number.isInteger(value) ? Math.abs(value % 2) : 'fraction');

/** A number keeps to the range and the parity, and each token to the order, that the given inputs show for its place. */
function closeTo(base: Token[], given: Given): Token[] | undefined {
  const shapeOf = (tokens: Token[]) => tokens.map((token) => (token.isFixed ? token.text : isWord(token))).join();
  const alike = given.inputs.filter((other) => shapeOf(other) === shapeOf(base));
  const varied = [...base];
  for (let changes = 1 + given.random(MOST_CHANGES); changes > 0; changes -= 1) {
    const place = given.random(base.length);
    const token = varied[place];
    if (!token || token.isFixed) continue;
    const seen = valuesOf(alike.length > 1 ? alike.flatMap((other) => other[place] ?? []) : freeIn(given));
    const changed = isWord(token)
      ? otherWord(token, given)
      : otherNumber(token, Math.min(...seen), Math.max(...seen), given);
    if (!isWord(token) && !seen.map(sortOf).includes(sortOf(changed.value))) continue;
    varied[place] = changed;
    const isSeen = (other: Token, at: number) =>
      alike.some((tokens) => relationOf(tokens[place], tokens[at]) === relationOf(changed, other));
    if (!varied.every(isSeen)) return undefined;
  }
  return varied;
}

function hasSortedList(tokens: readonly Token[]): boolean {
  const rises = valuesOf(tokens).map((value, index, all) => Number(value >= (all[index - 1] ?? Infinity)));
  return rises.join('').includes('1'.repeat(SHORTEST_SORTED_LIST - 1));
}

/** Tokens change places, and numbers grow. A search needs its list in order, so sorted lists have none. */
function boldFrom(base: Token[], given: Given): Token[] | undefined {
  if (given.inputs.every(hasSortedList)) return undefined;
  const seen = valuesOf(freeIn(given));
  const varied = [...base];
  for (let changes = 1 + given.random(MOST_CHANGES); changes > 0; changes -= 1) {
    const [place, otherPlace] = [given.random(base.length), given.random(base.length)];
    const [token, other] = [varied[place], varied[otherPlace]];
    if (!token || !other || token.isFixed) continue;
    if (other !== token && isWord(other) === isWord(token) && !other.isFixed)
      [varied[place], varied[otherPlace]] = [other, token];
    else if (isWord(token)) varied[place] = otherWord(token, given);
    else varied[place] = otherNumber(token, Math.min(...seen), 2 * Math.max(...seen, 2), given);
  }
  return varied;
}

const WAYS = { close: closeTo, marked: withNewMark, bold: boldFrom };
export type Reach = keyof typeof WAYS;

/** Each once, with the index of the input that it comes from. The same inputs always give the same variations. */
export function* variationsOf(inputs: readonly string[], reach: Reach, keywords: string) {
  const seed = hashOf([inputs, reach]);
  let draws = 0;
  const random = (below: number) => Number.parseInt(hashOf([seed, draws++]).slice(0, 12), 16) % below;
  const given = { inputs: tokensIn(inputs, keywords), keywords, marks: inputs.join('').match(MARK) ?? [], random };
  const seen = new Set(inputs);
  for (let tries = 0; tries < MOST_TRIES && inputs.length > 0; tries += 1) {
    const from = tries % inputs.length;
    const varied = WAYS[reach](given.inputs[from] ?? [], given);
    const input = varied && inputs[from]?.replace(TOKEN, () => varied.shift()?.text ?? '');
    if (input !== undefined && !seen.has(input) && seen.add(input)) yield { from, input };
  }
}
