import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { readDocument } from '../../src/documents/read.js';
import type { Passage } from '../../src/textbook/passage.js';
import { type Section, sectionsOf } from '../../src/textbook/words.js';

export const BOOKS = ['book-of-c', 'gnu-c-language-manual'] as const;
export type Question = { ask: string } & { [Book in (typeof BOOKS)[number]]?: string[] };

/** A passage holds a section when it has this many of its words in a row, or all of a shorter one. */
const WORDS = 40;

const wordsOf = (text: string) => text.trim().split(/\s+/);

function isLabelled({ trail }: Section, label: string): boolean {
  const titles = label.endsWith('.0') ? trail.slice(-1) : trail;
  const name = label.replace(/\.0$/, '');
  return titles.some((title) => title === name || title.startsWith(`${name} `) || title.startsWith(`${label}.`));
}

export async function readAnswerKey(folder: string) {
  const books = new Map<string, Section[]>();
  for (const book of BOOKS) {
    books.set(book, sectionsOf(await readDocument(`${book}.pdf`, await fs.readFile(join(folder, `${book}.pdf`)))));
  }

  function rightSections(question: Question, passage: Passage): Section[] {
    const book = basename(passage.source, '.pdf') as (typeof BOOKS)[number];
    return (question[book] ?? []).flatMap((label) => {
      const sections = books.get(book)?.filter((section) => isLabelled(section, label)) ?? [];
      if (sections.length === 0) throw new Error(`${book} has no section ${label}.`);
      return sections;
    });
  }

  return {
    cites: (question: Question, passage: Passage) =>
      rightSections(question, passage).some(({ trail }) => trail.at(-1) === passage.heading),
    holds(question: Question, passage: Passage): boolean {
      const text = wordsOf(passage.text).join(' ');
      // A bare heading is not a section.
      const sections = rightSections(question, passage).filter(({ parts }) => parts.length > 1);
      return sections.some(({ parts }) => {
        const words = parts.flatMap((part) => wordsOf(part.text));
        const run = Math.min(WORDS, words.length);
        return words.slice(run - 1).some((_, at) => text.includes(words.slice(at, at + run).join(' ')));
      });
    },
  };
}
