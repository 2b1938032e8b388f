/** Finds expected text among other output, as a dialogue must. */
import type { Comparison } from '../../assignment/assignment.js';
import { findPattern, isClose, NUMBER } from './compare.js';

const literally = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The offset after the first place where `expected` appears. Under `exact` it must stand at the very start. */
export function endOfMatch(expected: string, output: string, comparison: Comparison): number | undefined {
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
  const before = /^\d/.test(text) ? '(?<![\\w-]|\\d\\.)' : /^\w/.test(text) ? '(?<!\\w)' : '';
  const wordEnd = /\d$/.test(text) ? '(?!\\.?\\d)' : /\w$/.test(text) ? '(?!\\w)' : '';
  const after = mode === 'lines' && /\n\s*$/.test(expected) ? '(?=[ \\t\\r]*(?:\\n|$))' : wordEnd;
  const numbers = parts.filter((_, index) => index % 2).map(Number);

  for (const match of output.matchAll(new RegExp(before + body.join('') + after, ignoreCase ? 'gi' : 'g'))) {
    const agrees = numbers.every((number, index) => tolerance && isClose(number, Number(match[index + 1]), tolerance));
    if (agrees) return match.index + match[0].length;
  }
  return undefined;
}
