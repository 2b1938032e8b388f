/** Grades many submissions at once. What is done is on disk at every moment, so a run can be killed and resumed. */
import { join } from 'node:path';
import fs from 'fs-extra';
import PQueue from 'p-queue';
import type { Assignment } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { naturalOrder, updateJson } from '../core/files.js';
import { pending } from '../core/finding.js';
import type { Progress } from '../core/progress.js';
import { isSameWork, type SubmissionRecord, workOf } from '../core/record.js';
import { carriedStore } from '../gradescope/carry.js';
import { writeGradeFiles } from '../gradescope/grade-files.js';
import type { MeteredChat } from '../model/budget.js';
import { ANSWERS_FOLDER, storeIn, writeOnly } from '../pipeline/answer-cache.js';
import { assess } from '../pipeline/assess.js';
import { emptyRecord, type Services } from '../pipeline/assessment.js';
import { finalize } from '../policy/finalize.js';
import { isFailure, scoredItems } from '../policy/score.js';
import { recordOf } from '../report/audit.js';
import { needsOriginals } from '../report/class/originals.js';
import type { Student } from '../report/class/student.js';
import { keepOriginals } from './originals.js';
import type { Entry } from './roster.js';
import { readStudent, STUDENT_FILE, type StudentFile } from './run.js';

export interface Plan {
  assignment: Assignment;
  out: string;
  /** Whose answers may be reused: anyone's, only those already in `out`, or none. */
  reuse: 'all' | 'run' | 'none';
}

export interface ClassServices extends Pick<Services, 'sandbox' | 'retriever'> {
  chat: MeteredChat;
  jobs: number;
  deadlineSeconds: number;
  signal: AbortSignal;
  progress: Progress;
}

export interface Tally {
  /** Those whose new grade was stored. */
  graded: number;
  /** Those whose complete grade stays, because the new one is not complete. */
  unchanged: string[];
  /** Those whose complete grade for the same work has been replaced by another score. */
  moved: string[];
  /** Why items could not be graded, with the number of submissions for each cause. */
  failures: Map<string, number>;
}

/** Answers that have arrived for a submission that is not finished. */
const JOURNAL = '.answers';

/** It stops early at an interruption, and at the limit on cost. */
export async function regrade(plan: Plan, entries: readonly Entry[], services: ClassServices): Promise<Tally> {
  const { assignment, out } = plan;
  const { chat, signal, progress } = services;
  const bar = progress.bar('Grading', entries.length, 'submissions');
  const queue = new PQueue({ concurrency: services.jobs });
  const tally: Tally = { graded: 0, unchanged: [], moved: [], failures: new Map() };
  const tasks = entries.map((entry) => async () => {
    if (signal.aborted || chat.isExhausted()) return;
    const before = await readStudent(out, entry.name, assignment);
    const record = await assessEntry(plan, entry, before, services);
    if (signal.aborted) return;
    const grade = finalize(assignment, record, entry.history);
    const failures = scoredItems(grade).filter(isFailure);
    for (const cause of new Set(failures.map(({ finding, regained }) => regained?.pending ?? finding.review ?? '')))
      tally.failures.set(cause, (tally.failures.get(cause) ?? 0) + 1);

    if (failures.length > 0 && before && isCompleteFor(before, record)) tally.unchanged.push(entry.name);
    else {
      const { people, earlier, first } = entry;
      const originals = needsOriginals(assignment)
        ? await keepOriginals(join(out, entry.name), entry.path, record.sources)
        : undefined;
      const student: StudentFile = { version: 1, people, earlier, first, sources: [...record.sources], originals };
      await updateJson(join(out, entry.name, STUDENT_FILE), student);
      await writeGradeFiles(join(out, entry.name), assignment, grade);
      fs.removeSync(join(out, entry.name, JOURNAL));
      tally.graded += 1;
      if (before && before.audit.score !== grade.score && isCompleteFor(before, record)) tally.moved.push(entry.name);
    }
    bar.update(tally.graded + tally.unchanged.length, assignment.model.price && `$${chat.spent().toFixed(4)} so far`);
  });
  try {
    await queue.addAll(tasks);
  } finally {
    queue.clear();
    bar.stop();
  }
  return { ...tally, unchanged: tally.unchanged.sort(naturalOrder), moved: tally.moved.sort(naturalOrder) };
}

/** A record with no hash is of work that could not be read this time. */
const isCompleteFor = ({ audit }: Student, record: SubmissionRecord) =>
  !audit.findings.some((finding) => isFailure({ ...finding, finding })) &&
  (!workOf(record) || isSameWork(workOf(audit) ?? '-', record));

export async function assessEntry(
  { assignment, out, reuse }: Plan,
  entry: Entry,
  before: Student | undefined,
  services: Omit<ClassServices, 'chat'> & Pick<Services, 'chat'>,
): Promise<SubmissionRecord> {
  const journal = storeIn(join(out, entry.name, JOURNAL), true);
  // The verdicts that the student saw come before those that the cache happens to hold.
  const shared =
    reuse === 'all' ? [carriedStore(entry.verdicts), storeIn(join(assignment.folder, ANSWERS_FOLDER))] : [];
  const earlier = before && reuse !== 'none' ? recordOf(before.audit) : undefined;
  const prior = {
    record: earlier,
    answers: reuse === 'none' ? [writeOnly(journal)] : [journal, ...shared],
  };
  // Work is assessed in full, past a cap and before the due date too, so that `rescore` can follow any change of policy.
  const history = { name: entry.name, attempts: [] };
  const deadline = deadlineIn(services.deadlineSeconds, services.signal);
  try {
    const record = await assess(
      assignment,
      { source: entry.path, people: entry.people, history },
      { ...services, deadline, keepsDocuments: true },
      prior,
    );
    // A pass that only reuses an earlier one's work would make that work look instant.
    for (const phase of earlier?.model.name === record.model.name ? (['measuring', 'asking'] as const) : [])
      record.seconds[phase] = Math.max(record.seconds[phase], earlier?.seconds[phase] ?? 0);
    return record;
  } catch (error) {
    const outcome = pending(causeOfFailure(error, deadline.signal));
    const findings = [...assignment.definitions].map(
      ([id, definition]) => [id, { ...outcome, id, key: '', definition }] as const,
    );
    return { ...emptyRecord(assignment, services.chat), findings: new Map(findings) };
  } finally {
    deadline.release();
  }
}
