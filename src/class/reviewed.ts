/** Takes a run's reviewed grades back to Gradescope. */

import type { Assignment } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import type { Files } from '../core/files.js';
import { Finding } from '../core/finding.js';
import type { Progress } from '../core/progress.js';
import { listOf, plural } from '../core/text.js';
import { ownersOf, type ReviewedWork, replayPath } from '../gradescope/replay.js';
import { emptyGrading } from '../pipeline/grading.js';
import { rulingsFor } from '../pipeline/rulings.js';
import { studentsIn } from './run.js';

export async function reviewedGrades(assignment: Assignment, run: string, progress: Progress): Promise<Files<Buffer>> {
  const byWork = new Map<string, ReviewedWork['submissions']>();
  const unfinished: string[] = [];
  for await (const { name, audit, people } of studentsIn(run)) {
    if (audit.hashes.rubric !== assignment.hash) {
      throw new UsageError(
        `The rubric or its files have changed since ${name} was graded in ${run}. Run that regrade again: it redoes only what changed.`,
      );
    }
    const work = audit.hashes.submission ?? '';
    // Staff may have added to overrides.yaml since the run.
    const rulings = await rulingsFor(assignment, name, { ...emptyGrading(), hashes: audit.hashes });
    if (audit.findings.some(({ id, state }) => state === 'pending' && !rulings.has(id))) unfinished.push(name);
    const findings = [...audit.findings, audit.summary ?? []].flat().map((finding) => Finding.parse(finding));
    if (work)
      byWork.set(work, [
        ...(byWork.get(work) ?? []),
        { name, owners: ownersOf(people), findings, rulings: Object.fromEntries(rulings) },
      ]);
  }
  progress.note(`The zip will replay the grades of ${plural([...byWork.values()].flat().length, 'submission')}.`);
  if (unfinished.length > 0)
    progress.note(`Gradescope will grade the pending items of ${listOf(unfinished)} as usual.`);
  return new Map(
    [...byWork].map(([work, submissions]) => [
      replayPath(work),
      Buffer.from(JSON.stringify({ version: 1, submissions })),
    ]),
  );
}
