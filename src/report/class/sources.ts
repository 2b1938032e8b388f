/** Which of a student's files an item is about, and what makes two students' work nearly the same. */
import { type Item, isWritten } from '../../assignment/assignment.js';
import { stretchesOf } from '../../core/c-text.js';
import { isCFile } from '../../core/files.js';
import { sha256 } from '../../core/hash.js';
import { findSection } from '../../submission/sections/find.js';
import type { Student } from './student.js';

type Sources = Student['sources'];

/** Those that the item's finding read. An item that was not assessed is about them all, unless it names one. */
export function sourcesFor({ id, reads }: Item, { audit, sources }: Student): Sources {
  const { files } = [...(audit.set_aside ?? []), ...audit.findings].find((entry) => entry.id === id) ?? {};
  return sources.filter(([path]) => files?.includes(path) ?? (typeof reads[0] !== 'string' || reads[0] === path));
}

export function answerTo(item: Item<'text'>, student: Student): string | undefined {
  const found = findSection(sourcesFor(item, student)[0]?.[1] ?? '', item.section, item.sections);
  return 'text' in found ? found.text : undefined;
}

const KEYWORD =
  /^(if|else|for|while|do|switch|case|break|continue|return|goto|int|char|long|float|double|void|struct|class)$/;

/** The same for code that differs only in names, spacing, comments and messages, and for answers with the same words. */
export function similarityKey(item: Item, student: Student): string {
  if (isWritten(item)) {
    const words =
      answerTo(item, student)
        ?.toLowerCase()
        .match(/[\p{L}\d]+/gu) ?? [];
    return sha256([...new Set(words)].sort().join(' '));
  }
  const code = sourcesFor(item, student)
    .flatMap(([path, text]) => (isCFile(path) ? stretchesOf(text) : []))
    .flatMap(({ kind, text }) => (kind === 'code' ? text : []));
  const numbers = new Map<string, number>();
  const numberOf = (name: string) => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
  const renamed = code
    .join(' ')
    .replace(/\b[A-Za-z_]\w*/g, (name) => (KEYWORD.test(name) ? name : `#${numberOf(name)}`));
  return sha256(renamed.replace(/\s+/g, ''));
}
