/** Which of a student's files an item is about, and what makes two students' work nearly the same. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Item } from '../../assignment/assignment.js';
import { stretchesOf } from '../../core/c-text.js';
import { isCFile } from '../../core/files.js';
import { sha256 } from '../../core/hash.js';
import { findSection } from '../../submission/sections/find.js';
import type { Student } from './student.js';

type Sources = Student['sources'];

const isAnswer = (path: string) => /\.(txt|md|rmd|qmd|pdf|docx)$/i.test(path);
const stemOf = (path: string) =>
  posix
    .basename(path)
    .toLowerCase()
    .replace(/[ .(].*/, '');

export function sourcesFor(item: Item, sources: Sources): Sources {
  if (item.kind === 'staff') return sources;
  const isNamed =
    item.kind === 'text'
      ? (path: string) => stemOf(path) === stemOf(item.file)
      : picomatch(item.program.files, { nocase: true });
  const ofKind = sources.filter(([path]) => isAnswer(path) === (item.kind === 'text'));
  const named = ofKind.filter(([path]) => isNamed(path));
  return named.length > 0 ? named : ofKind;
}

export function answerTo(item: Item<'text'>, sources: Sources): string | undefined {
  const found = findSection(sourcesFor(item, sources)[0]?.[1] ?? '', item.section, item.sections);
  return 'text' in found ? found.text : undefined;
}

const KEYWORD =
  /^(if|else|for|while|do|switch|case|break|continue|return|goto|int|char|long|float|double|void|struct|class)$/;

/** The same for code that differs only in names, spacing, comments and messages, and for answers with the same words. */
export function shapeOf(item: Item, sources: Sources): string {
  if (item.kind === 'text') {
    const words =
      answerTo(item, sources)
        ?.toLowerCase()
        .match(/[\p{L}\d]+/gu) ?? [];
    return sha256([...new Set(words)].sort().join(' '));
  }
  const code = sourcesFor(item, sources)
    .flatMap(([path, text]) => (isCFile(path) ? stretchesOf(text) : []))
    .flatMap(({ kind, text }) => (kind === 'code' ? text : []));
  const numbers = new Map<string, number>();
  const numberOf = (name: string) => numbers.get(name) ?? numbers.set(name, numbers.size).size - 1;
  const renamed = code
    .join(' ')
    .replace(/\b[A-Za-z_]\w*/g, (name) => (KEYWORD.test(name) ? name : `#${numberOf(name)}`));
  return sha256(renamed.replace(/\s+/g, ''));
}
