import type { IoCase } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { listing } from '../../core/finding.js';
import { excerpt, shorten } from '../../core/text.js';
import type { Failure } from '../tally.js';
import { findPattern, firstDifference, outputAsText, type Side } from './compare.js';
import { describeSpacing, nearMiss, showDifference } from './diff.js';
import { withSourceLettersInUtf8 } from './legacy-text.js';

/** `subject` names the stream or file, as the start of a sentence. */
export function checkOutput(
  subject: string,
  expected: Buffer,
  actual: Buffer,
  { comparison, show }: Pick<IoCase, 'comparison' | 'show'>,
  sources: Files<Buffer>,
): Failure | undefined {
  const asText = (bytes: Buffer) => outputAsText(withSourceLettersInUtf8(bytes, sources));
  const [wanted, got] = [asText(expected), asText(actual)];
  const yours = listing('Yours', got ? excerpt(got) : '(nothing)');
  const plainly = (summary: string, label: string): Failure => ({
    summary,
    details: () => [listing(show ? 'Expected' : label, excerpt(show ?? wanted)), yours],
  });
  if (comparison.mode === 'regex') {
    if (findPattern(wanted, got, comparison.ignoreCase)) return undefined;
    const trimmed = got
      .split('\n')
      .map((line) => line.trimEnd())
      .join('\n');
    const isSpacing = trimmed !== got && findPattern(wanted, trimmed, comparison.ignoreCase);
    const slip = isSpacing ? ' Only a space at the end of a line is wrong.' : '';
    return plainly(`${subject} does not have the expected form.${slip}`, 'Expected to match this pattern');
  }

  const difference = firstDifference(wanted, got, comparison);
  if (!difference) return undefined;
  const slip = nearMiss(wanted, got);
  if (show) {
    const sentences = [
      `${subject} is not as expected.`,
      slip,
      slip?.includes('spacing') && describeSpacing(difference),
    ];
    return plainly(sentences.filter(Boolean).join(' '), 'Expected');
  }
  if (got === '') return plainly(`${subject} is empty.`, 'Expected');
  const lineOf = ({ lines, at }: Side) =>
    at.line < lines.length ? JSON.stringify(shorten(lines[at.line] ?? '', 80)) : 'nothing';
  return {
    summary: [`${subject} differs at line ${difference.actual.at.line + 1}.`, slip ?? []].flat().join(' '),
    fact: `Expected ${lineOf(difference.expected)}, got ${lineOf(difference.actual)}.`,
    details: () => [showDifference(difference, comparison, subject)],
  };
}
