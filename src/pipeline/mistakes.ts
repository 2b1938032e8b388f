/** Runs the programs that show known mistakes, once, and keeps how each behaves in the witness. */
import { type Assignment, hasCases, type ItemWithCases, itemsOf } from '../assignment/assignment.js';
import { answerOn, isUntried, type Mistake } from '../assignment/mistakes.js';
import { keepAnswers } from '../assignment/witness.js';
import { measure } from '../checks/measure.js';
import { untilAborted } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import { behaviourOf } from '../policy/mistakes.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Assessment } from './assessment.js';
import { takeIn } from './intake.js';
import { consultSolution } from './witness.js';

/** Nothing, where `like` has none of the files that the item reads. Rejects with a GraderFault. */
export async function tryMistake(assignment: Assignment, sandbox: Sandbox, mistake: Mistake) {
  const item = itemsOf(assignment).find((each) => hasCases(each) && each.id === mistake.item) as ItemWithCases;
  const { failures } = await consultSolution(assignment, sandbox);
  if (failures.has(item.id)) throw new GraderFault(failures.get(item.id));
  const project = (await takeIn(assignment, mistake.path ?? '', sandbox)).project(item.program);
  const found = project.own.size > 0 ? await measure(item, project) : undefined;
  mistake.behaviour = (found && behaviourOf(found)) ?? null;
  // A file that cannot be written costs time, and never a note.
  await keepAnswers(assignment.folder, answerOn(mistake)).catch(() => undefined);
  return found;
}

/** A whole class shares each. */
const tries = new WeakMap<Mistake, Promise<unknown>>();

/** A failure here costs a note, and never a grade. */
export async function tryNewMistakes({ assignment, services }: Assessment): Promise<void> {
  for (const mistake of assignment.mistakes.filter(isUntried)) {
    const trying = tries.get(mistake) ?? tryMistake(assignment, services.sandbox, mistake);
    tries.set(mistake, trying);
    await untilAborted(trying, services.deadline.signal).catch((error) => {
      if (!(error instanceof GraderFault || services.deadline.signal.aborted)) throw error;
    });
  }
}
