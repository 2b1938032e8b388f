/** Which of a student's files an item is about, and what makes two students' work nearly the same. */
import { stemmer } from 'stemmer';
import { type Item, isWritten } from '../../assignment/assignment.js';
import { stretchesOf } from '../../core/c-text.js';
import { isCFile } from '../../core/files.js';
import { sha256 } from '../../core/hash.js';
import type { Span } from '../../submission/sections/seen.js';
import { takeAnswer, textAt } from '../../submission/sections/take.js';
import type { Student } from './student.js';

type Sources = Student['sources'];

export const findingOn = ({ id }: Item, { audit }: Student) =>
  [...(audit.set_aside ?? []), ...audit.findings].find((entry) => entry.id === id);

/** Those that the item's finding read. An item that was not assessed is about them all, unless it names one. */
export function sourcesFor(item: Item, student: Student): Sources {
  const { reads } = item;
  const files = findingOn(item, student)?.files;
  return student.sources.filter(
    ([path]) => files?.includes(path) ?? (typeof reads[0] !== 'string' || reads[0] === path),
  );
}

/** Where the answer lies in its file. A finding that does not say is from an older release, or read nothing. */
export function spansOf(item: Item<'text'>, student: Student): Span[] {
  const taken = findingOn(item, student)?.taken;
  if (taken) return taken.spans;
  const answer = takeAnswer(sourcesFor(item, student)[0]?.[1] ?? '', item);
  return 'spans' in answer ? answer.spans : [];
}

export function answerTo(item: Item<'text'>, student: Student): string {
  return textAt(sourcesFor(item, student)[0]?.[1] ?? '', spansOf(item, student));
}

const KEYWORD =
  /^(if|else|for|while|do|switch|case|break|continue|return|goto|int|char|long|float|double|void|struct|class)$/;

const wordsOf = (item: Item<'text'>, student: Student) =>
  answerTo(item, student)
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [];

/** Without comments and messages, and with each name replaced. */
function codeOf(item: Item, student: Student, rename: (name: string) => string): string {
  return sourcesFor(item, student)
    .flatMap(([path, text]) => (isCFile(path) ? stretchesOf(text) : []))
    .flatMap(({ kind, text }) => (kind === 'code' ? text : []))
    .join(' ')
    .replace(/\b[A-Za-z_]\w*/g, (name) => (KEYWORD.test(name) ? name : rename(name)));
}

/** The same for code that differs only in names, spacing, comments and messages, and for answers with the same words. */
export function similarityKey(item: Item, student: Student): string {
  if (isWritten(item)) return sha256([...new Set(wordsOf(item, student))].sort().join(' '));
  const numbers = new Map<string, number>();
  const numberOf = (name: string) => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
  return sha256(codeOf(item, student, (name) => `#${numberOf(name)}`).replace(/\s+/g, ''));
}

const TOKENS_IN_A_TERM = 5;

/** What similar work shares: an answer's stems, or short runs of a program's tokens. */
export function termsOf(item: Item, student: Student): string[] {
  if (isWritten(item)) return wordsOf(item, student).map(stemmer);
  const tokens = codeOf(item, student, () => 'name').match(/\w+|\S/g) ?? [];
  return tokens.map((_, start) => tokens.slice(start, start + TOKENS_IN_A_TERM).join(' '));
}
