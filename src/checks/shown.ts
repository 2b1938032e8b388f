/** What is kept to be shown beside a fault. Each part is bounded, whatever a program printed. */

import { shorten } from '../core/text.js';
import type { Transcript } from './dialogue.js';
import type { Figures } from './growth/figures.js';
import type { Diff, Slip, Spacing } from './output/diff.js';

/** The start of a text, and the number of lines that were left out. */
export interface Excerpt {
  text: string;
  moreLines?: number;
}

export interface Input {
  args?: Excerpt;
  env?: Excerpt;
  stdin?: Excerpt;
  files: [name: string, content: Excerpt][];
  /** Of a dialogue, one or the other. */
  typed?: Excerpt;
  transcript?: Transcript;
}

export interface Shown {
  input?: Input;
  expected?: Excerpt;
  /** `expected` is one. */
  isPattern?: boolean;
  actual?: Excerpt;
  diff?: Diff;
  slip?: Slip;
  spacing?: Spacing;
  stdout?: Excerpt;
  stderr?: Excerpt;
  /** From the course's test, checker or script. */
  message?: Excerpt;
  /** A linter's release, and by place, how the lines should be laid out. */
  version?: string;
  layouts?: Record<string, Excerpt>;
  /** Counts, which differ a little from compiler to compiler. */
  growth?: Figures;
  /** A script's own score, which may rest on a timing, and the score that earns full marks. */
  score?: number;
  fullMarks?: { score: number; needed: number; isReached: boolean };
}

export function excerptOf(content: Buffer | string, mostLines = 12, mostWidth = 160): Excerpt {
  const lines = content.toString().replace(/\n$/, '').split('\n');
  const kept = lines.slice(0, mostLines).map((line) => shorten(line, mostWidth));
  return { text: kept.join('\n'), ...(lines.length > mostLines && { moreLines: lines.length - mostLines }) };
}

export const excerptIfAny = (content: Buffer | string): Excerpt | undefined =>
  content.length > 0 ? excerptOf(content) : undefined;
