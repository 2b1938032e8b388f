/** Takes students' names, addresses and ids out of what leaves the machine. Every line keeps its number. */
import { stretchesOf } from '../core/c-text.js';
import { once } from '../core/once.js';
import { EVERYDAY, MASK, type Person, peopleNamedIn } from './identity.js';

const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g;
/** From this length on, a part of a name is unlikely to be there by chance, whatever its letter case. */
const DISTINCTIVE = 7;

export interface Redactor {
  code(source: string): string;
  prose(text: string): string;
  /** What a program or a compiler printed. */
  output(text: string): string;
  path(path: string): string;
}

export interface RedactionContext {
  people: readonly Person[];
  code: readonly string[];
  prose: readonly string[];
  /** The course's own words. A name that is one of them is no secret, and masking it would change the meaning. */
  course: string;
}

export function makeRedactor(context: RedactionContext): Redactor {
  const stretches = context.code.flatMap(stretchesOf);
  const textOf = (kind: string) => stretches.flatMap((each) => (each.kind === kind ? each.text : [])).join('\n');
  const courseWords = new Set([...wordsIn(context.course), ...EVERYDAY]);
  const identifiers = new Set(textOf('code').toLowerCase().split(/\W+/));
  const isOrdinary = (word: string) => courseWords.has(word.toLowerCase()) || identifiers.has(word.toLowerCase());
  // A document's name stands in its first lines. Further down, "name:" is more likely part of an answer.
  const tops = context.prose.map((text) => text.split('\n', 20).join('\n'));
  const people = [...context.people, ...peopleNamedIn([textOf('comment'), ...tops].join('\n'), isOrdinary)];

  const names = people.flatMap(({ name }) => (name ? [name.normalize(), withoutAccents(name)].map(wordsIn) : []));
  const logins = people.flatMap(({ email }) => email?.split('@')[0]?.toLowerCase() ?? []);
  const parts = [...new Set([...names.flat(), ...logins])].filter((part) => part.length > 1);
  const distinctive = parts.filter((part) => part.length >= DISTINCTIVE && !courseWords.has(part));
  const capitalised = parts.filter((part) => part.length > 2 && !isOrdinary(part)).map(capitalise);

  const addresses = people.flatMap(({ email }) => (email ? escaped(email) : []));
  const bareIds = people.flatMap(({ id = '' }) => (id.length >= 5 ? id.replace(/^0+(?=.{5})/, '') : []));
  const ids = bareIds.map((id) => `0*${escaped(id)}`);
  const identifying = (gap: string) => {
    const fullNames = names.flatMap((words) => spellings(words, gap));
    return [anyOf([...addresses, ...fullNames, ...distinctive.map(escaped)], 'i'), anyOf(ids, 'i', '\\d')];
  };
  // In code, words with a space between them are separate tokens, as in `long max`.
  const inCode = identifying('_?');
  const anywhere = identifying("(?:, |[ \\t_.'’-]{0,2})");
  const inText = [...anywhere, anyOf(capitalised.flatMap((part) => [part, part.toUpperCase()]).map(escaped), '')];
  // Where a signature stands, even "max" is a name.
  const anyPart = `(?:${parts.map(escaped).join('|') || '(?!)'})`;
  const signature = patternOf(
    `(?<=(?:\\b(?:by|author|students?|names?|name is|I am|I'm|login|netid)\\b|${MASK})[:=*, \\t]{1,9})${anyPart}(?!\\p{L})|(?<=^[/*# \\t-]{0,20})${anyPart}(?=[/*. \\t-]*$)`,
    'gimu',
  );
  const inProse = [EMAIL, ...inText, signature];
  const inPath = [
    ...anywhere,
    anyOf(parts.filter((part) => part.length > 2 && !courseWords.has(part)).map(escaped), 'i'),
    /\d{6,}/g,
  ];
  const patternsFor = { code: inCode, literal: inText, comment: inProse };

  // Compiling a student's own patterns costs more than all else in a rescore, and most texts hold none of their words.
  const ownWords = [...names.flat(), ...logins, ...bareIds].map((word) => word.toUpperCase());
  function mask(whole: string, patterns: readonly Pattern[]): string {
    const text = whole.normalize();
    const capitals = text.toUpperCase();
    const mayName = hasOtherLetters(text) || ownWords.some((word) => capitals.includes(word));
    return patterns.reduce(
      (masked, each) =>
        each instanceof RegExp ? masked.replace(each, MASK) : mayName ? masked.replace(each(masked), MASK) : masked,
      text,
    );
  }

  const path = (name: string) => mask(name, inPath);
  const maskPaths = (text: string) =>
    text.replace(/(?<![\p{L}\w/.-])[\p{L}\w/.-]{1,200}\.(?:[ch](?:pp|xx)?|cc|hh|[ti]pp)\b/gu, path);
  return {
    code: (source) =>
      stretchesOf(source)
        .map(({ kind, text }) => mask(kind === 'code' ? text : maskPaths(text), patternsFor[kind]))
        .join(''),
    prose: (text) => mask(text, [...inProse, new RegExp(`${MASK}(?: +${MASK})+`, 'g')]),
    output: (text) => mask(maskPaths(text), inText),
    path,
  };
}

/** For data that holds what a program or a compiler printed. */
export function redactData<Data>(data: Data, { output }: Redactor): Data {
  return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? output(value) : value));
}

/** A function stands for one that is made of a student's own words. */
type Pattern = RegExp | ((text: string) => RegExp);

const hasOtherLetters = (text: string) => /(?![A-Za-z])[\p{L}\p{M}]/u.test(text);

/** `\p{L}` takes milliseconds to compile, for each student anew, and a text in plain letters can do without it. */
function patternOf(source: string, flags: string): Pattern {
  const full = once(() => new RegExp(source, flags));
  const plain = once(() => new RegExp(source.replaceAll('\\p{L}', '[A-Za-z]'), flags));
  return (text) => (hasOtherLetters(text) ? full() : plain());
}

const wordsIn = (text: string) => text.toLowerCase().match(/\p{L}+/gu) ?? [];
const withoutAccents = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '');
const capitalise = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** "Ada King Lovelace", "Ada Lovelace", "Lovelace, Ada", "ada_lovelace" and "AdaLovelace". */
function spellings(words: readonly string[], gap: string): string[] {
  const ends = [words[0], words.at(-1)];
  return words.length < 2 ? [] : [words, ends, ends.toReversed()].map((order) => order.join(gap));
}

/** Whole words, where an underscore ends one. The longest goes first. */
function anyOf(alternatives: readonly string[], flags: string, joined = '\\p{L}'): Pattern {
  const words = alternatives.toSorted((a, b) => b.length - a.length).join('|') || '(?!)';
  return patternOf(`(?<!${joined})(?:${words})(?!${joined})`, `gu${flags}`);
}
