import { type Assignment, isJudged, itemsOf } from '../assignment/assignment.js';
import { hashOf } from '../core/hash.js';
import { emptyGrading, type Grading, type Services, type Submission } from './grading.js';
import { takeIn } from './intake.js';
import { measureAll } from './measuring.js';

/** Measures, then asks. It ends by the deadline, and whatever fails on our side leaves its items pending. */
export async function grade(assignment: Assignment, submission: Submission, services: Services): Promise<Grading> {
  const grading = emptyGrading();
  const items = itemsOf(assignment);
  const intake = await takeIn(assignment, submission.path, services.sandbox);
  grading.hashes.submission = hashOf(intake.selections.map(({ files }) => files));
  grading.notes = [...new Set(intake.selections.flatMap(({ problems, notes }) => [...problems, ...notes]))];
  for (const item of items) {
    const { isAmbiguous, problems } = intake.selectionFor(item);
    if (isAmbiguous) grading.flags.push({ id: item.id, reason: problems.join(' ') });
  }

  grading.seconds.measuring = await secondsFor(() => measureAll(assignment, intake, services, grading));
  if (items.some(isJudged)) {
    const { askAll } = await import('./asking.js');
    grading.seconds.asking = await secondsFor(() => askAll(assignment, submission, intake, services, grading));
  }
  return grading;
}

async function secondsFor(work: () => Promise<void>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started) / 1000;
}
