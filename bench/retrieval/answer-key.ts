import { basename } from 'node:path';
import type { Passage } from '../../src/textbook/passage.js';
import type { Section } from '../../src/textbook/section.js';

export const BOOKS = ['book-of-c', 'gnu-c-language-manual'] as const;
/** One without labels is on a subject that neither book covers. */
export type Question = { ask: string } & { [Book in (typeof BOOKS)[number]]?: string[] };

function isLabelled({ trail }: Section, label: string): boolean {
  const titles = label.endsWith('.0') ? trail.slice(-1) : trail;
  const name = label.replace(/\.0$/, '');
  return titles.some((title) => title === name || title.startsWith(`${name} `) || title.startsWith(`${label}.`));
}

export function rightSections(question: Question, sections: readonly Section[]): Set<Passage['id']> {
  const labelled = BOOKS.flatMap((book) =>
    (question[book] ?? []).flatMap((label) =>
      sections.filter((section) => basename(section.source, '.pdf') === book && isLabelled(section, label)),
    ),
  );
  if (labelled.length === 0 && BOOKS.some((book) => question[book]))
    throw new Error(`No section for "${question.ask}"`);
  return new Set(labelled.map(({ id }) => id));
}
