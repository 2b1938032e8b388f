/** Finds a student by name however it is typed, and hides that name in free text. */
import { onceEach } from '../../core/once.js';
import { EVERYDAY, MASK } from '../../submission/identity.js';
import type { Detail, StudentView } from '../class/view.js';
import { state } from './store.js';

/** Letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  æ: 'ae',
  œ: 'oe',
  ß: 'ss',
  þ: 'th',
};
const SPELLED_OUT: Record<string, string> = { ä: 'ae', ö: 'oe', ø: 'oe', ü: 'ue', å: 'aa' };

const replaced = (text: string, letters: Record<string, string>) =>
  text.toLowerCase().replace(/[^ -~]/g, (letter) => letters[letter] ?? letter);
const folded = (text: string) =>
  replaced(text.replace(/['’‘ʼʻ`´]/g, '').normalize('NFKD'), PLAIN).replace(/\p{M}/gu, '');
const spellings = (text: string) => [folded(text), folded(replaced(text.normalize(), SPELLED_OUT))];
const wordsIn = (text: string) => text.split(/[\s,\p{Pd}]+/u).filter(Boolean);

const searchedIn = onceEach(({ name, people }: StudentView) =>
  [[name], ...people.map(Object.values)].map((fields) => fields.flatMap((field) => spellings(field ?? '')).join(' ')),
);

/** The words may come in any order, but all are of one person, or of the submission's name. */
export function isNamed(student: StudentView, query: string): boolean {
  const words = wordsIn(folded(query));
  return searchedIn(student).some((text) => words.every((word) => text.includes(word)));
}

const WORD = /[\p{L}\p{M}\d]+(?:['’][\p{L}\p{M}]{2,})*/gu;

const ownWords = onceEach(({ name, people }: StudentView) => {
  const folder = name.replace(/^submission_/, '');
  const fields = [folder, ...people.flatMap(({ name, id, email }) => [name, id, email?.split('@')[0]])];
  const words = fields.flatMap((field) => spellings(field ?? '')).flatMap((field) => field.match(WORD) ?? []);
  // A short number is more likely a value than an id.
  return new Set(words.filter((word) => word.length >= (/^\d+$/.test(word) ? 5 : 2)));
});

/** While names are hidden, without those of these students. It masks more than what goes to the model, whose verdict must not suffer. */
export function masked(text: string, students: readonly StudentView[]): string {
  if (!state.hidesNames) return text;
  const isOrdinary = (word: string) => EVERYDAY.includes(word) || /^[a-z]{2}$/.test(word);
  return text.replace(WORD, (word) => {
    const plain = folded(word);
    return !isOrdinary(word) && students.some((student) => ownWords(student).has(plain)) ? MASK : word;
  });
}

/** These identify a thing to the page or to the server, and are masked where they are shown. */
const IDENTIFIERS = new Set(
  'path file files originals copy source place id item items conflict status kind name verdict at by'.split(' '),
);

/** All of a record's free text, so that no new field can let a name through. */
export function maskedDetail(detail: Detail, student: StudentView): Detail {
  function mask(value: unknown): unknown {
    if (typeof value === 'string') return masked(value, [student]);
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) return value.map(mask);
    return Object.fromEntries(
      Object.entries(value).map(([key, each]) => [key, IDENTIFIERS.has(key) ? each : mask(each)]),
    );
  }
  if (!state.hidesNames) return detail;
  const { items, repair, maskedRepair = repair, ...rest } = detail;
  const masks = Object.entries(items).map(([id, item]) => [id, mask(item)]);
  return { ...(mask({ ...rest, repair: maskedRepair }) as Detail), items: Object.fromEntries(masks) };
}

/** For a message of the server's, which may name any submission. */
export const maskedMessage = (message: string): string =>
  state.hidesNames
    ? masked(
        message,
        state.view.students.filter(({ name }) => message.includes(name)),
      )
    : message;
