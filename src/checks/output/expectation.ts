import type { IoCase } from '../../assignment/assignment.js';
import { listing } from '../../core/finding.js';
import { excerpt, shorten } from '../../core/text.js';
import type { Failure } from '../tally.js';
import { firstDifference, matchesPattern, outputAsText, type Side } from './compare.js';
import { nearMiss, showDifference } from './diff.js';

/** `subject` names the stream or file, as the start of a sentence. */
export function checkOutput(
  subject: string,
  expected: Buffer,
  actual: Buffer,
  { comparison, show }: IoCase,
): Failure | undefined {
  const [wanted, got] = [outputAsText(expected), outputAsText(actual)];
  const yours = listing('Yours', got ? excerpt(got) : '(nothing)');
  const plainly = (summary: string, label: string): Failure => ({
    summary,
    details: () => [listing(show ? 'Expected' : label, excerpt(show ?? wanted)), yours],
  });
  if (comparison.mode === 'regex') {
    const matches = matchesPattern(wanted, got, comparison.ignoreCase);
    return matches
      ? undefined
      : plainly(`${subject} does not have the expected form.`, 'Expected to match this pattern');
  }

  const difference = firstDifference(wanted, got, comparison);
  if (!difference) return undefined;
  if (show) return plainly(`${subject} is not as expected.`, 'Expected');
  if (got === '') return plainly(`${subject} is empty.`, 'Expected');
  const lineOf = ({ lines, at }: Side) =>
    at.line < lines.length ? JSON.stringify(shorten(lines[at.line] ?? '', 80)) : 'nothing';
  return {
    summary: [`${subject} differs at line ${difference.actual.at.line + 1}.`, nearMiss(wanted, got) ?? []]
      .flat()
      .join(' '),
    fact: `Expected ${lineOf(difference.expected)}, got ${lineOf(difference.actual)}.`,
    details: () => [showDifference(difference, comparison, subject)],
  };
}
