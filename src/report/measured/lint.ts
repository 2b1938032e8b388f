/** The words for what clang-tidy and clang-format find. */
import type { Fault } from '../../checks/kinds.js';
import type { LintFault, LintHeadline } from '../../checks/lint.js';
import { placeOf } from '../../core/measurement.js';
import { percent, plural } from '../../core/text.js';
import { listed, quoteSource } from './listings.js';
import type { Beside, Told, Words } from './words.js';

export const LINT_FAULTS: Words<LintFault, Told, Beside> = {
  lint: ({ at, message, check }, beside) => [`${placeOf(at)}: ${message} [${check}].`, ...quoteSource(at, beside)],
  layout: ({ at, lines, findings }, { layouts }) => {
    const which = lines > 1 ? `lines ${at.line} to ${at.line + lines - 1} are` : 'this line is';
    const count = findings > 1 ? `, which counts as ${findings} findings` : '';
    return [
      `${placeOf(at)}: ${which} not laid out in the course's style${count}.`,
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
