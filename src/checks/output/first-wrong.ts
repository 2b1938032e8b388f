/** Where, in the bytes that a program printed, its output first goes wrong. */
import { isUtf8 } from 'node:buffer';
import type { Comparison } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { firstDifference, outputAsText, type Position } from './compare.js';
import { withSourceLettersInUtf8 } from './legacy-text.js';

/** It is `extra` where nothing more was expected. */
export interface WrongCharacter {
  offset: number;
  character: string;
  extra?: boolean;
}

/** Shorter than this, the start of an expected text is found in other text by chance. */
const LEAST_MATCH = 4;

function characterAt(actual: Buffer, text: string, index: number): WrongCharacter | undefined {
  if (index >= text.length) return undefined;
  // Outside UTF-8, each byte was read as one character.
  const offset = isUtf8(actual) ? Buffer.byteLength(text.slice(0, index)) : index;
  return { offset, character: String.fromCodePoint(text.codePointAt(index) ?? 0) };
}

/** Nothing, where the output is right as far as it goes. The two must be known to differ. */
export function firstWrongCharacter(
  expected: Buffer,
  actual: Buffer,
  comparison: Comparison,
  sources: Files<Buffer>,
): WrongCharacter | undefined {
  const [wanted = '', got = ''] = [expected, actual].map((bytes) =>
    outputAsText(withSourceLettersInUtf8(bytes, sources)),
  );
  const difference = firstDifference(wanted, got, comparison);
  if (!difference || difference.actual.at.line >= difference.actual.lines.length) return undefined;
  const lineEnd = comparison.mode === 'exact' ? /(?<=\n)/ : /(?<=\n|\r(?!\n))/;
  const indexIn = (text: string, { line, column }: Position) => text.split(lineEnd, line).join('').length + column;
  const [inWanted, inGot] = [indexIn(wanted, difference.expected.at), indexIn(got, difference.actual.at)];
  const isExtra = difference.expected.at.line >= difference.expected.lines.length;
  // The comparison may have dropped the spaces at a line's end, though they are right as far as they go.
  let right = 0;
  while (!isExtra && /[ \t]/.test(got[inGot + right] ?? '') && got[inGot + right] === wanted[inWanted + right])
    right += 1;
  const wrong = characterAt(actual, got, inGot + right);
  return wrong && { ...wrong, ...(isExtra && { extra: true }) };
}

/** For a dialogue, where the expected text may stand anywhere: the end of the longest start of it that was printed. */
export function nearestWrongCharacter(expected: Buffer, actual: Buffer): WrongCharacter | undefined {
  const [wanted, got] = [outputAsText(expected).slice(0, 200), outputAsText(actual)];
  for (let length = wanted.length - 1; length >= LEAST_MATCH; length -= 1) {
    const start = got.indexOf(wanted.slice(0, length));
    if (start >= 0) return characterAt(actual, got, start + length);
  }
  return undefined;
}
