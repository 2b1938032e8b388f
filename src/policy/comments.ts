/** Staff's comments at lines of the work. They give no points. */
import { posix } from 'node:path';
import type { Override } from '../assignment/overrides.js';
import type { Flag, SubmissionRecord } from '../core/record.js';
import { TOTAL } from './overrides.js';

export interface StaffComment {
  file: string;
  line: number;
  feedback: string;
}

/** One whose line the work does not have is flagged, and still reaches the student. */
export function commentsIn(holding: readonly Override[], { sources }: Pick<SubmissionRecord, 'sources'>) {
  const comments = new Map<string, StaffComment>();
  const flags: Flag[] = [];
  for (const { file: typed, line, feedback } of holding.toReversed()) {
    if (!typed || !line || !feedback) continue;
    const alike = [...sources.keys()].filter((path) => posix.basename(path) === posix.basename(typed));
    const file = (!sources.has(typed) && alike.length === 1 && alike[0]) || typed;
    comments.set(JSON.stringify([file, line, feedback]), { file, line, feedback });
    if (sources.size > 0 && !hasLine(sources.get(file), line))
      flags.push({ id: TOTAL, reason: `A comment is at line ${line} of ${typed}, but the work has no such line.` });
  }
  return {
    comments: [...comments.values()].sort((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line),
    flags,
  };
}

export const hasLine = (text: string | undefined, line: number): boolean =>
  text !== undefined && line <= text.split('\n').length;
