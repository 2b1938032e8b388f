/** Finds expected text among other output, as a dialogue must. */
import type { Comparison } from '../../assignment/assignment.js';
import { findPattern, isClose, NUMBER } from './compare.js';
import { ESCAPE, offsetWithEscapes, withoutEscapes } from './escapes.js';

const literally = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Of the scripts that put spaces between words: ASCII's, and the other Latin, Greek and Cyrillic letters. */
const LETTER = '\\w\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u052f';
const [STARTS_WORD, ENDS_WORD] = [new RegExp(`^[${LETTER}]`), new RegExp(`[${LETTER}]$`)];

/** One number that holds more than digits and a point: 3,000, 3e+06 or 0x3f. A list such as 3,4 is not one. */
const LONG_NUMBER = /(?<![\d.]|\d,)\d{1,3}(?:[,'’_\u00a0\u202f]\d{3})+(?!,?\d)|\de[-+]?\d+|\b0x[\da-f]+/gi;
const LONGEST_NUMBER = 64;

function cutsNumber(output: string, offset: number): boolean {
  const start = Math.max(0, offset - LONGEST_NUMBER);
  const nearby = [...output.slice(start, offset + LONGEST_NUMBER).matchAll(LONG_NUMBER)];
  return nearby.some((number) => start + number.index < offset && offset < start + number.index + number[0].length);
}

/**
 * The offset after the first place where `expected` appears. Under `exact` it must stand at the very start. Otherwise
 * colours and the like are passed over, as a person would, unless they are what is expected.
 */
export function endOfMatch(expected: string, output: string, comparison: Comparison): number | undefined {
  const { mode } = comparison;
  if (mode === 'exact' || expected.includes(ESCAPE) || !output.includes(ESCAPE))
    return search(expected, output, comparison);
  const end = search(expected, withoutEscapes(output), comparison);
  if (end !== undefined) return offsetWithEscapes(output, end);
  // A pattern can spell an escape in many ways.
  return mode === 'regex' ? search(expected, output, comparison) : undefined;
}

function search(expected: string, output: string, comparison: Comparison): number | undefined {
  const { mode, tolerance, ignoreCase } = comparison;
  if (mode === 'regex' || mode === 'exact') {
    const match = findPattern(mode === 'regex' ? expected : `^${literally(expected)}`, output, ignoreCase);
    return match ? match.index + match[0].length : undefined;
  }
  const text = mode === 'tokens' ? expected.trim() : expected.trimEnd();
  const spaced = (part: string) =>
    mode === 'tokens'
      ? part.split(/\s+/).map(literally).join('\\s+')
      : part
          .split(/[ \t\r]*\n/)
          .map(literally)
          .join('[ \\t\\r]*\\n');
  // Splitting on a group puts the numbers at the odd places. A number's width, and so its padding, may vary.
  const parts = tolerance ? text.split(NUMBER) : [text];
  const body = parts.map((part, index) =>
    index % 2 ? ` {0,40}${NUMBER.source}` : spaced(index < parts.length - 1 ? part.replace(/ +$/, '') : part),
  );
  // "valid" is not found in "invalid", nor "1" in "12", "-1" or "1.5".
  const before = /^\d/.test(text) ? '(?<![\\w-]|\\d\\.)' : STARTS_WORD.test(text) ? `(?<![${LETTER}])` : '';
  const wordEnd = /\d$/.test(text) ? '(?!\\.?\\d)' : ENDS_WORD.test(text) ? `(?![${LETTER}])` : '';
  const after = mode === 'lines' && /\n\s*$/.test(expected) ? '(?=[ \\t\\r]*(?:\\n|$))' : wordEnd;
  const numbers = parts.filter((_, index) => index % 2).map(Number);

  for (const match of output.matchAll(new RegExp(before + body.join('') + after, ignoreCase ? 'gi' : 'g'))) {
    const agrees = numbers.every((number, index) => tolerance && isClose(number, Number(match[index + 1]), tolerance));
    const end = match.index + match[0].length;
    if (agrees && !cutsNumber(output, match.index) && !cutsNumber(output, end)) return end;
  }
  return undefined;
}
