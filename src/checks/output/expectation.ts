import type { IoCase } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { listing, prose } from '../../core/finding.js';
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
  if (comparison.mode !== 'regex' && expected.equals(actual)) return undefined;
  const asText = (bytes: Buffer) => outputAsText(withSourceLettersInUtf8(bytes, sources));
  const [wanted, got] = [asText(expected), asText(actual)];
  const yours = listing('Yours', got ? excerpt(got) : '(nothing)');
  const plainly = (summary: string, label: string, hint?: string): Failure => ({
    summary,
    details: () => [...(hint ? [prose(hint)] : []), listing(show ? 'Expected' : label, excerpt(show ?? wanted)), yours],
  });
  if (comparison.mode === 'regex') {
    if (findPattern(wanted, got, comparison.ignoreCase)) return undefined;
    const trimmed = got
      .split('\n')
      .map((line) => line.trimEnd())
      .join('\n');
    const isSpacing = trimmed !== got && findPattern(wanted, trimmed, comparison.ignoreCase);
    const slip = isSpacing ? 'Only a space at the end of a line is wrong.' : undefined;
    return plainly(`${subject} does not have the expected form.`, 'Expected to match this pattern', slip);
  }

  const difference = firstDifference(wanted, got, comparison);
  if (!difference) return undefined;
  const slip = nearMiss(wanted, got);
  if (show) {
    const spacing = slip?.includes('spacing') && describeSpacing(difference);
    return plainly(`${subject} is not as expected.`, 'Expected', spacing ? `${slip} ${spacing}` : slip);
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
