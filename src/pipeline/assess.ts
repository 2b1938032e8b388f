import { type Assignment, isJudged, itemsOf, programsOf } from '../assignment/assignment.js';
import { isDocument } from '../core/files.js';
import type { SubmissionRecord } from '../core/record.js';
import { percent } from '../core/text.js';
import { needsRepair } from '../policy/repair.js';
import { Assessment, NO_PRIOR, type Services, type Submission } from './assessment.js';
import { citeTextbook } from './citing.js';
import { takeIn } from './intake.js';
import { startMeasuring } from './measuring.js';

/** Measures, asks while the tests that no question needs run, and then looks for a repair. It ends by the deadline, and whatever fails on our side leaves its items pending. */
export async function assess(
  assignment: Assignment,
  submission: Submission,
  services: Services,
  prior = NO_PRIOR,
): Promise<SubmissionRecord> {
  const intake = await takeIn(assignment, submission.path, services.sandbox);
  const assessment = new Assessment(assignment, submission, intake, services, prior);
  const { record, settled } = assessment;
  const judged = itemsOf(assignment).filter(isJudged);

  const measuring = startMeasuring(assessment);
  const measured = secondsFor(() => measuring.all);
  // It is awaited below, and must not count as unhandled before then.
  measured.catch(() => undefined);
  await measuring.beforeQuestions;
  const reviewed = prior.isReviewed ? assessment.earlier : undefined;
  if (reviewed) {
    await measured;
    assessment.keepEarlier(new Set(judged.map(({ id }) => id)));
    Object.assign(record, { model: reviewed.model, summary: reviewed.summary });
    flagDifferences(record, reviewed);
  }
  const isOpen = ({ id }: { id: string }) => !record.findings.has(id) && !(reviewed && settled.has(id));
  if (judged.some((item) => isOpen(item) && assessment.isReady(item))) {
    const { askAll } = await import('./asking.js');
    record.seconds.asking = await secondsFor(() => askAll(assessment, measuring.beforeComment));
  }
  record.seconds.measuring = await measured;
  await citeTextbook(assessment);
  // Last, so that a deadline costs a search and never an item.
  for (const program of programsOf(assignment).filter((each) => needsRepair(assignment, record, each))) {
    const { repairProgram } = await import('./repairing.js');
    record.seconds.measuring += await secondsFor(() => repairProgram(assessment, program));
  }
  if (services.keepsDocuments) await addDocuments(assessment);
  // The local provider knows which of its models it has only once it has been asked.
  if (!reviewed) record.model.name = services.chat.identity.name;
  return record;
}

async function addDocuments({ intake, record }: Assessment): Promise<void> {
  for (const [path, bytes] of intake.selections.flatMap(({ files }) => [...files])) {
    if (!isDocument(path) || record.sources.has(path)) continue;
    const { answerText } = await import('../submission/answer-text.js');
    const text = await answerText(path, bytes).catch(() => undefined);
    if (text !== undefined) record.sources.set(path, text);
  }
}

/** Tests are run again under another compiler, and may then disagree with the sheet. */
function flagDifferences(record: SubmissionRecord, reviewed: SubmissionRecord): void {
  for (const [id, now] of record.findings) {
    const then = reviewed.findings.get(id);
    if (now.state !== 'graded' || then?.state !== 'graded' || now.key === then.key || now.fraction === then.fraction)
      continue;
    const reason = `It earns ${percent(now.fraction)} here, with ${record.compiler}, and earned ${percent(then.fraction)} in the reviewed run, with ${reviewed.compiler ?? 'another compiler'}.`;
    record.flags.push({ id, reason });
    record.summary = undefined;
  }
}

export async function secondsFor(work: () => Promise<void>): Promise<number> {
  const started = performance.now();
  await work();
  return Math.round(performance.now() - started) / 1000;
}
