import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { hashOf } from '../core/hash.js';
import { decodeText } from '../documents/decode.js';
import { SUMMARY_ID } from '../judge/summary.js';
import { emptyGrading, type Grading, type Services, type Submission } from './grading.js';
import { type Intake, takeIn } from './intake.js';
import { measureAll } from './measuring.js';

/** Measures, then asks. It ends by the deadline, and whatever fails on our side leaves its items pending. */
export async function grade(assignment: Assignment, submission: Submission, services: Services): Promise<Grading> {
  const intake = await takeIn(assignment, submission.path, services.sandbox);
  const grading = startGrading(assignment, intake);
  for (const finding of (await services.reviewed?.(grading.hashes.submission ?? '')) ?? []) {
    if (finding.id === SUMMARY_ID) grading.summary = finding;
    else grading.findings.set(finding.id, finding);
  }

  grading.seconds.measuring = await secondsFor(() => measureAll(assignment, intake, services, grading));
  if (itemsOf(assignment).some(({ id }) => !grading.findings.has(id))) {
    const { askAll } = await import('./asking.js');
    grading.seconds.asking = await secondsFor(() => askAll(assignment, submission, intake, services, grading));
  }
  return grading;
}

export function startGrading(assignment: Assignment, { selections, selectionFor }: Intake): Grading {
  const files = selections.flatMap((selection) => [...selection.files]);
  return {
    ...emptyGrading(),
    hashes: { submission: hashOf(selections.map((selection) => selection.files)) },
    sources: new Map(
      files.flatMap(([path, content]) => (/\.(pdf|docx)$/i.test(path) ? [] : [[path, decodeText(content)]])),
    ),
    notes: [...new Set(selections.flatMap(({ problems, notes }) => [...problems, ...notes]))],
    flags: itemsOf(assignment).flatMap((item) => {
      const { isAmbiguous, problems } = selectionFor(item);
      return isAmbiguous ? { id: item.id, reason: problems.join(' ') } : [];
    }),
  };
}

export async function secondsFor(work: () => Promise<void>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started) / 1000;
}
