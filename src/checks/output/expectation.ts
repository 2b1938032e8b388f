import type { IoCase } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { shorten } from '../../core/text.js';
import type { Moment } from '../dialogue.js';
import type { FailedCase } from '../measured.js';
import { excerptIfAny, excerptOf, type Shown } from '../shown.js';
import { findPattern, firstDifference, outputAsText, type Side } from './compare.js';
import { diffOf, nearMiss, type Slip, spacingIn } from './diff.js';
import { withSourceLettersInUtf8 } from './legacy-text.js';

/** Standard output, unless it says otherwise. */
export interface Stream {
  onStderr?: boolean;
  file?: string;
  when?: Moment;
}

export type OutputFault = Stream &
  (
    | { kind: 'output-empty' | 'output-unlike-pattern' | 'output-wrong' }
    /** A side that has run out of lines is null. */
    | { kind: 'output-differs'; line: number; expected: string | null; got: string | null; slip?: Slip }
  );

type Expecting = Pick<IoCase, 'comparison' | 'show'>;

export function expectedOf(wanted: string, { comparison, show }: Expecting): Shown {
  return { expected: excerptOf(show ?? wanted), isPattern: comparison.mode === 'regex' && !show };
}

export function checkOutput(
  stream: Stream,
  expected: Buffer,
  actual: Buffer,
  expecting: Expecting,
  sources: Files<Buffer>,
): FailedCase | undefined {
  const { comparison, show } = expecting;
  if (comparison.mode !== 'regex' && expected.equals(actual)) return undefined;
  const asText = (bytes: Buffer) => outputAsText(withSourceLettersInUtf8(bytes, sources));
  const [wanted, got] = [asText(expected), asText(actual)];
  const sideBySide = (kind: Exclude<OutputFault['kind'], 'output-differs'>, hint: Shown = {}): FailedCase => ({
    fault: { kind, ...stream },
    examine: () => ({ ...hint, ...expectedOf(wanted, expecting), actual: excerptIfAny(got) }),
  });
  if (comparison.mode === 'regex') {
    if (findPattern(wanted, got, comparison.ignoreCase)) return undefined;
    const trimmed = got
      .split('\n')
      .map((line) => line.trimEnd())
      .join('\n');
    const isSpacing = trimmed !== got && findPattern(wanted, trimmed, comparison.ignoreCase);
    return sideBySide('output-unlike-pattern', isSpacing ? { slip: 'trailing-space' } : {});
  }

  const difference = firstDifference(wanted, got, comparison);
  if (!difference) return undefined;
  const slip = nearMiss(wanted, got);
  if (show) {
    const isSpacing = slip === 'spacing' || slip === 'spacing-and-letter-case';
    return sideBySide('output-wrong', { slip, spacing: isSpacing ? spacingIn(difference) : undefined });
  }
  if (got === '') return sideBySide('output-empty');
  const lineOf = ({ lines, at }: Side) => (at.line < lines.length ? shorten(lines[at.line] ?? '', 80) : null);
  const lines = { expected: lineOf(difference.expected), got: lineOf(difference.actual) };
  return {
    fault: { kind: 'output-differs', ...stream, ...lines, line: difference.actual.at.line + 1, slip },
    examine: () => ({ diff: diffOf(difference, comparison) }),
  };
}
