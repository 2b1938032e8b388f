/** Cuts out the part of two outputs that shows how they differ. */
import { diffArrays } from 'diff';
import type { Comparison } from '../../assignment/assignment.js';
import { type Difference, differenceWithin, type Side } from './compare.js';

export type Row = [mark: ' ' | '-' | '+', text: string];

export interface Diff {
  above: string[];
  /** The first line that differs. It has one side only, where a whole line is missing or extra. */
  expected?: string;
  actual?: string;
  /** The part of `actual` before the difference. */
  lead: string;
  characters: [expected: string, actual: string];
  below: Row[];
  /** Where either goes on beyond `below`. */
  lineCounts?: [expected: number, actual: number];
}

/** The one thing that is wrong, where a looser reading would have passed. */
export type Slip =
  | 'final-newline'
  | 'spacing'
  | 'trailing-space'
  | 'letter-case'
  | 'spacing-and-letter-case'
  | 'line-order'
  | 'extra-prompt';

/** A white-space character that the student's line has, lacks, or has in place of another. Both count from 1. */
export interface Spacing {
  line: number;
  /** None, at the line's end. */
  column?: number;
  has?: string;
  lacks?: string;
}

const LINES_BEFORE = 2;
const LINES_AFTER = 8;
const WIDTH = 100;

const cut = (line: string, start = 0) =>
  `${start > 0 ? '…' : ''}${line.slice(start, start + WIDTH)}${line.length > start + WIDTH ? '…' : ''}`;
const isShared = (change: { added: boolean; removed: boolean }) => !change.added && !change.removed;

export function diffOf({ expected, actual }: Difference, comparison: Comparison): Diff {
  const window = ({ lines, at }: Side) => lines.slice(at.line, at.line + LINES_AFTER);
  const [firstWanted, ...laterWanted] = window(expected);
  const [firstGot, ...laterGot] = window(actual);
  // Where a whole line is missing or extra, the rest still lines up.
  const isMissing = firstGot === undefined || (laterWanted[0] === firstGot && laterWanted[0] !== laterGot[0]);
  const isExtra =
    !isMissing && (firstWanted === undefined || (laterGot[0] === firstWanted && laterWanted[0] !== laterGot[0]));
  const startOf = ({ at }: Side) => (isMissing || isExtra ? 0 : Math.max(0, at.column - WIDTH / 2));

  const rest = diffArrays(isExtra ? window(expected) : laterWanted, isMissing ? window(actual) : laterGot, {
    comparator: (left, right) => !differenceWithin(left.slice(0, 2000), right.slice(0, 2000), comparison),
  });
  const isCut = [expected, actual].some(({ lines, at }) => lines.length > at.line + LINES_AFTER);
  // What differs at the edge of a cut window may only be the cut.
  const settled = isCut && rest.some(isShared) ? rest.slice(0, rest.findLastIndex(isShared) + 1) : rest;
  const characterAt = ({ lines, at }: Side) => lines[at.line]?.[at.column] ?? '';
  return {
    above: actual.lines.slice(Math.max(0, actual.at.line - LINES_BEFORE), actual.at.line).map((line) => cut(line)),
    expected: isExtra ? undefined : cut(firstWanted ?? '', startOf(expected)),
    actual: isMissing ? undefined : cut(firstGot, startOf(actual)),
    lead: cut(firstGot?.slice(0, actual.at.column) ?? '', startOf(actual)),
    characters: [characterAt(expected), characterAt(actual)],
    below: settled.flatMap(({ added, removed, value }) =>
      value.map((line): Row => [added ? '+' : removed ? '-' : ' ', cut(line)]),
    ),
    lineCounts: isCut ? [expected.lines.length, actual.lines.length] : undefined,
  };
}

/** For where the expected text is not shown beside the student's. */
export function spacingIn({ expected, actual }: Difference): Spacing | undefined {
  const rest = ({ lines, at }: Side) => lines[at.line]?.slice(at.column) ?? '';
  const [wanted, got] = [rest(expected), rest(actual)];
  const [lacks, has] = [wanted, got].map((text) => /^[ \t\r\n]/.exec(text)?.[0]);
  if (!lacks && !has) return undefined;
  const spaceAtStart = (text: string) => text.length - text.trimStart().length;
  const excess = spaceAtStart(got) - spaceAtStart(wanted);
  return {
    line: actual.at.line + 1,
    column: wanted.trim() || got.trim() ? actual.at.column + 1 : undefined,
    has: excess >= 0 ? got[0] : undefined,
    lacks: excess <= 0 ? wanted[0] : undefined,
  };
}

export function nearMiss(expected: string, actual: string): Slip | undefined {
  const squeezed = (text: string) => text.replace(/\s+/g, '');
  if (expected === `${actual}\n`) return 'final-newline';
  if (squeezed(expected) === squeezed(actual)) return 'spacing';
  if (expected.trimEnd().toLowerCase() === actual.trimEnd().toLowerCase()) return 'letter-case';
  if (squeezed(expected).toLowerCase() === squeezed(actual).toLowerCase()) return 'spacing-and-letter-case';
  const sorted = (text: string) => text.trimEnd().split('\n').sort().join('\n');
  if (sorted(expected) === sorted(actual)) return 'line-order';
  // A beginner's commonest slip is a prompt such as "Enter a number".
  const extra = actual.trimEnd().slice(0, -expected.trim().length);
  const isPrompt = expected.trim() && actual.trimEnd().endsWith(expected.trim()) && /\p{L}{2}.*[\s:]$/su.test(extra);
  return isPrompt ? 'extra-prompt' : undefined;
}
