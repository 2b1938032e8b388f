import { posix } from 'node:path';

export interface Passage {
  /** The same for as long as the passage's file and text are. */
  id: string;
  /** From the rubric's folder. */
  source: string;
  heading: string;
  /** The printed page, or the slide. */
  page: number | string | null;
  text: string;
  /** From 0 to 1, and comparable only within one search. */
  score: number;
}

/** Where a student finds it: "Pointers, p. 58", "Pointers, slide 4" or "Pointers (week-3.md)". */
export function citationOf({ source, heading, page }: Pick<Passage, 'source' | 'heading' | 'page'>): string {
  const file = posix.basename(source);
  if (page === null) return heading ? `${heading} (${file})` : file;
  return `${heading || file}, ${/\.pptx$/i.test(file) ? 'slide' : 'p.'} ${page}`;
}
