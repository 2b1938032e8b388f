import { isUtf8 } from 'node:buffer';
import { runInNewContext } from 'node:vm';
import type { Comparison } from '../../assignment/assignment.js';
import { GraderFault } from '../../core/errors.js';

/** Both counted from 0. */
export interface Position {
  line: number;
  column: number;
}

export interface Side {
  /** As they were compared. In `exact` mode each keeps its line end. */
  lines: string[];
  /** Where the first difference is; one line past the end where this side ran out. */
  at: Position;
}

export interface Difference {
  expected: Side;
  actual: Side;
}

export const NUMBER = /([-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)/;
const REGEX_SECONDS = 5;

/** Loses nothing: a byte that is not UTF-8 must not compare equal to another such byte. */
export function outputAsText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
}

export function findPattern(pattern: string, output: string, ignoreCase: boolean): RegExpExecArray | null {
  return search('expression.exec(output)', new RegExp(pattern, ignoreCase ? 'i' : ''), output);
}

/** The first `most` matches. `^` and `$` stand for the ends of a line. */
export function findEvery(pattern: string, output: string, most: number): RegExpExecArray[] {
  const code = `const all = []; for (const each of output.matchAll(expression)) if (all.push(each) >= ${most}) break; all`;
  return search(code, new RegExp(pattern, 'gm'), output);
}

function search<Found>(code: string, expression: RegExp, output: string): Found {
  try {
    // Some patterns take for ever on some texts, and this is the one way to interrupt them.
    return runInNewContext(code, { expression, output }, { timeout: REGEX_SECONDS * 1000 });
  } catch {
    throw new GraderFault(
      `The pattern /${expression.source}/ could not search this output within ${REGEX_SECONDS} s. Simplify it.`,
    );
  }
}

export function firstDifference(expected: string, actual: string, comparison: Comparison): Difference | undefined {
  const split = comparison.mode === 'exact' ? linesWithEnds : significantLines;
  const [expectedLines, actualLines] = [split(expected), split(actual)];
  const pieces = comparison.mode === 'tokens' ? tokensOf : wholeLines;
  const [wanted, got] = [pieces(expectedLines), pieces(actualLines)];
  for (;;) {
    const [left, right] = [wanted.next().value, got.next().value];
    if (!left && !right) return undefined;
    const offsets = left && right ? differenceWithin(left.text, right.text, comparison) : [0, 0];
    if (!offsets) continue;
    // A number that fills its column touches the text before it, and so joins that token.
    const isInColumns = comparison.mode === 'tokens' && comparison.tolerance;
    if (isInColumns && !firstDifference(expected, actual, { ...comparison, mode: 'lines' })) return undefined;
    const side = (lines: string[], piece: Piece | undefined, offset = 0): Side => ({
      lines,
      at: piece ? { line: piece.line, column: piece.column + offset } : { line: lines.length, column: 0 },
    });
    return { expected: side(expectedLines, left, offsets[0]), actual: side(actualLines, right, offsets[1]) };
  }
}

const linesWithEnds = (text: string) => text.split(/(?<=\n)/).filter(Boolean);

export function significantLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trimEnd());
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

type Piece = Position & { text: string };

function* wholeLines(lines: readonly string[]): Generator<Piece, undefined> {
  for (const [line, text] of lines.entries()) yield { line, column: 0, text };
}

function* tokensOf(lines: readonly string[]): Generator<Piece, undefined> {
  for (const [line, text] of lines.entries()) {
    for (const token of text.matchAll(/\S+/g)) yield { line, column: token.index, text: token[0] };
  }
}

/** The offsets in each text at which they part, if they do. */
export function differenceWithin(
  expected: string,
  actual: string,
  { tolerance, ignoreCase }: Comparison,
): number[] | undefined {
  if (expected === actual) return undefined;
  // Splitting on a group puts the numbers at the odd places.
  const parts = (text: string) => {
    const folded = ignoreCase ? text.toLowerCase() : text;
    return tolerance ? folded.split(NUMBER) : [folded];
  };
  const [wanted, got] = [parts(expected), parts(actual)];
  if (tolerance) absorbPadding(wanted, got);
  let [inExpected, inActual] = [0, 0];
  for (let index = 0; index < Math.max(wanted.length, got.length); index += 1) {
    const [left = '', right = ''] = [wanted[index], got[index]];
    if (tolerance && index % 2 === 1) {
      if (left !== right && !(left && right && isClose(Number(left), Number(right), tolerance)))
        return [inExpected, inActual];
    } else if (left !== right) {
      let shared = 0;
      while (left[shared] === right[shared]) shared += 1;
      return [inExpected + shared, inActual + shared];
    }
    inExpected += left.length;
    inActual += right.length;
  }
  return undefined;
}

/** In a column, as with %6.2f, a shorter number has more spaces beside it. They become part of that number. */
function absorbPadding(wanted: string[], got: string[]): void {
  const spacesAtEnd = (text = '') => text.length - text.trimEnd().length;
  const spacesAtStart = (text = '') => text.length - text.trimStart().length;
  for (let index = 1; index < Math.min(wanted.length, got.length); index += 2) {
    const gap = (wanted[index] ?? '').length - (got[index] ?? '').length;
    const [short, long] = gap < 0 ? [wanted, got] : [got, wanted];
    const [before = '', number = '', after = ''] = short.slice(index - 1, index + 2);
    const left = Math.max(0, Math.min(Math.abs(gap), spacesAtEnd(before) - spacesAtEnd(long[index - 1])));
    const right = Math.max(0, Math.min(Math.abs(gap) - left, spacesAtStart(after) - spacesAtStart(long[index + 1])));
    // Between two numbers the spaces may be either's padding, and the next number gets what this one leaves.
    short[index - 1] = before.slice(0, before.length - left);
    short[index] = before.slice(before.length - left) + number + after.slice(0, right);
    short[index + 1] = after.slice(right);
  }
}

export function isClose(expected: number, actual: number, tolerance: { abs: number; rel: number }): boolean {
  const allowed = Math.max(tolerance.abs, tolerance.rel * Math.abs(expected));
  // In binary, 1.01 - 1.00 is a hair over 0.01.
  const rounding = Math.min(allowed, 2 * Number.EPSILON * Math.max(Math.abs(expected), Math.abs(actual)));
  return Number.isFinite(expected - actual) && Math.abs(expected - actual) <= allowed + rounding;
}
