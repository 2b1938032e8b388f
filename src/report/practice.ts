/** What a student reads below the feedback, on their own machine. */
import type { ScoredItem } from '../policy/score.js';
import { printable } from './render.js';

export const practiceClosing =
  'This was practice. Nothing was handed in, and your grade may rest on more checks than these.';

/** No staff will look, so the student is told the causes. */
export function practiceObstacles(pending: readonly ScoredItem[], packages: readonly string[]): string {
  const causes = new Set(pending.flatMap(({ finding }) => finding.review || []));
  return printable(
    [
      'Some checks could not be run on this machine:',
      ...[...causes].map((cause) => `- ${cause.replaceAll('\n', '\n    ')}`),
      `On Debian or Ubuntu, this installs all that they need: sudo apt install ${packages.join(' ')}`,
    ].join('\n'),
  );
}
