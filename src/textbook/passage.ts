import { posix } from 'node:path';
import { hashOf } from '../core/hash.js';
import { listOf } from '../core/text.js';

/** A section of the textbook, or the part of one that matters. */
export interface Passage {
  /** The same for as long as the section's file and text are. */
  id: string;
  /** From the folder of the file that names the textbook. */
  source: string;
  heading: string;
  /** The printed page, or the slide. */
  page: number | string | null;
  text: string;
  /** From 0 to 1. A passage that the rubric pins has 1. */
  score: number;
}

/** Short, because a model has to copy it. */
export const passageId = (source: string, text: string): string => `p${hashOf([source, text]).slice(0, 10)}`;

/** Where a student finds it: "Pointers, p. 58", "Pointers, slide 4" or "Pointers (week-3.md)". */
export function citationOf({ source, heading, page }: Pick<Passage, 'source' | 'heading' | 'page'>): string {
  const file = posix.basename(source);
  if (page === null) return heading ? `${heading} (${file})` : file;
  return `${heading || file}, ${/\.pptx$/i.test(file) ? 'slide' : 'p.'} ${page}`;
}

export const quoted = (citations: readonly string[]): string =>
  listOf([...new Set(citations)].map((citation) => `“${citation}”`));
