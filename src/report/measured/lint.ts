/** The words for what clang-tidy and clang-format find. */
import type { Fault } from '../../checks/kinds.js';
import type { LintFault, LintHeadline } from '../../checks/lint.js';
import { placeOf } from '../../core/measurement.js';
import { percent, plural } from '../../core/text.js';
import type { Unseen } from '../../toolchain/linters/linter.js';
import { listed, quoteSource } from './listings.js';
import { type Beside, sentences, type Told, type Words } from './words.js';

const UNSEEN: Record<Unseen, string> = {
  'trailing-space': 'Remove the space at the end of the line.',
  'extra-blank-lines': 'There are too many blank lines here.',
  'missing-blank-line': 'A blank line is missing here.',
  'missing-last-newline': 'End the file with a newline.',
  'tabs-for-spaces': 'Indent with spaces, and not with tabs.',
  'spaces-for-tabs': 'Indent with tabs, and not with spaces.',
};

export const LINT_FAULTS: Words<LintFault, Told, Beside> = {
  lint: ({ at, message, check }, beside) => [`${placeOf(at)}: ${message} [${check}].`, ...quoteSource(at, beside)],
  layout: ({ at, lines, findings, unseen }, { layouts }) => {
    const which = lines > 1 ? `lines ${at.line} to ${at.line + lines - 1} are` : 'this line is';
    const count = findings > 1 ? `, which counts as ${findings} findings` : '';
    return [
      sentences(`${placeOf(at)}: ${which} not laid out in the course's style${count}.`, unseen && UNSEEN[unseen]),
      ...listed(lines > 1 ? 'They should read' : 'It should read', layouts?.[placeOf(at)]),
    ];
  },
};

export function lintHeadline({ tool, findings, perFinding }: LintHeadline, faults: readonly Fault[]): string {
  if (findings === 0) return `${tool} finds nothing to change in your code.`;
  const listedHere = faults.reduce((sum, fault) => sum + (fault.kind === 'layout' ? fault.findings : 1), 0);
  const rest = listedHere < findings ? ` The first ${listedHere} follow.` : '';
  return `${tool} has ${plural(findings, 'finding')} in your code, and each costs ${percent(perFinding)} of this item.${rest}`;
}
