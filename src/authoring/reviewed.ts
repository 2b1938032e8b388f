/** Takes a run's reviewed grades back to Gradescope. */
import type { Assignment } from '../assignment/assignment.js';
import { idleLines } from '../assignment/overrides-log.js';
import { mayBeOutOfDate, rescore } from '../class/rescore.js';
import { gradeOf, namesIn, studentsIn } from '../class/run.js';
import { isSheetBehind } from '../class/sheet.js';
import { UsageError } from '../core/errors.js';
import type { Files } from '../core/files.js';
import type { Progress } from '../core/progress.js';
import { workOf } from '../core/record.js';
import { listOf, plural } from '../core/text.js';
import { type Index, ownersOf, REVIEWED_FOLDER, REVIEWED_INDEX } from '../gradescope/reviewed.js';
import { overridesFor } from '../policy/overrides.js';
import { scoredItems, stateOf } from '../policy/score.js';

export async function reviewedFiles(assignment: Assignment, run: string, progress: Progress): Promise<Files<Buffer>> {
  const files = new Map<string, Buffer>();
  const index: Index = [];
  const compilers = new Set<string>();
  const unfinished: string[] = [];
  const disputed: string[] = [];
  let isSheetOld = isSheetBehind(run, assignment);
  for await (const student of studentsIn(run, assignment)) {
    const { name, audit, people } = student;
    const grade = gradeOf(assignment, student);
    const open = scoredItems(grade).filter((scored) => stateOf(scored) === 'pending');
    if (
      mayBeOutOfDate(assignment, grade.record) ||
      open.some(({ finding }) => finding.state === 'pending' && finding.stale === 'changed')
    ) {
      throw new UsageError(
        `The rubric's items or their files have changed since ${name} was graded in ${run}. Run that regrade again: it redoes only what changed.`,
      );
    }
    if (open.length > 0) unfinished.push(name);
    if (overridesFor(assignment, { name }, grade.record).conflicts.length > 0) disputed.push(name);
    if (audit.toolchain) compilers.add(audit.toolchain.compiler);
    isSheetOld ||= grade.score !== audit.score || grade.max !== audit.max_score;
    const work = workOf(audit);
    if (!work) continue;
    const path = `${REVIEWED_FOLDER}/${index.length}.json`;
    index.push({ name, work, owners: ownersOf(people), path });
    files.set(path, Buffer.from(JSON.stringify({ ...audit, exchanges: [], blocks: {} })));
  }
  if (isSheetOld) {
    await rescore(assignment, run);
    progress.note(
      `Points, policy or overrides had changed, so ${run} was rescored. Its sheet now agrees with the zip.`,
    );
  }
  progress.note(`The zip will give the reviewed grades of ${plural(index.length, 'submission')}.`);
  if (compilers.size > 0)
    progress.note(
      `Their tests ran with ${listOf([...compilers])}. If Gradescope has another compiler, it runs the tests again, and lists any difference for staff.`,
    );
  if (unfinished.length > 0)
    progress.note(`Items are still pending for ${listOf(unfinished)}. Gradescope will grade those that it can.`);
  if (disputed.length > 0)
    progress.note(`Warning: decisions conflict for ${listOf(disputed)}. Settle them in review, and pack again.`);
  for (const line of idleLines(assignment.overrides, namesIn(run))) progress.note(line);
  return files.set(REVIEWED_INDEX, Buffer.from(JSON.stringify(index)));
}
