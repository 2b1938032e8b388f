/** Grades many submissions at once. What is done is on disk at every moment, so a run can be killed and resumed. */

import { join } from 'node:path';
import fs from 'fs-extra';
import PQueue from 'p-queue';
import { type Assignment, itemsOf } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { writeJsonAtomically } from '../core/files.js';
import { Finding, pending } from '../core/finding.js';
import type { Progress } from '../core/progress.js';
import { latenessOf } from '../gradescope/policy.js';
import { reportOn, writeReport } from '../gradescope/report.js';
import type { MeteredChat } from '../model/budget.js';
import { ANSWERS_FOLDER, asOwn, combinedMemory, memoryIn, memoryOf, writeOnly } from '../pipeline/answers.js';
import { grade } from '../pipeline/assess.js';
import type { Audit } from '../pipeline/audit.js';
import { emptyGrading, type Grading, type Services } from '../pipeline/grading.js';
import { rulingsFor } from '../pipeline/rulings.js';
import type { Entry } from './roster.js';
import { readAudit, STUDENT_FILE, type StudentFile } from './run.js';

export interface Plan {
  assignment: Assignment;
  out: string;
  /** Whose answers may be reused: anyone's, only those already in `out`, or none. */
  reuse: 'all' | 'run' | 'none';
  /** In place of `grade`, for a baseline. */
  method?: typeof grade;
}

export interface ClassServices extends Pick<Services, 'sandbox' | 'retriever'> {
  chat: MeteredChat;
  jobs: number;
  deadlineSeconds: number;
  signal: AbortSignal;
  progress: Progress;
}

/** Answers that have arrived for a submission that is not finished. */
const JOURNAL = '.answers';

/** Resolves to how many were finished, which is fewer than all after an interruption or at the limit on cost. */
export async function regrade(plan: Plan, entries: readonly Entry[], services: ClassServices): Promise<number> {
  const { chat, signal, progress } = services;
  const bar = progress.bar('Grading', entries.length, 'submissions');
  const queue = new PQueue({ concurrency: services.jobs });
  let done = 0;
  const tasks = entries.map((entry) => async () => {
    if (signal.aborted || chat.isExhausted()) return;
    const before = await readAudit(join(plan.out, entry.name));
    const grading = await gradeEntry(plan, entry, before, services);
    // A pass that only reuses an earlier one's work would make that work look instant.
    if (plan.reuse !== 'none' && before?.model.name === chat.identity.name) {
      for (const phase of ['measuring', 'asking'] as const)
        grading.seconds[phase] = Math.max(grading.seconds[phase], before.seconds[phase]);
    }
    // Half a grade must not replace a whole one.
    if (signal.aborted) return;
    await store(plan, entry, grading, before, chat);
    done += 1;
    bar.update(done, plan.assignment.model.price && `$${chat.spent().toFixed(4)} so far`);
  });
  try {
    await queue.addAll(tasks);
  } finally {
    queue.clear();
    bar.stop();
  }
  return done;
}

export async function gradeEntry(
  plan: Plan,
  entry: Entry,
  before: Audit | undefined,
  services: Omit<ClassServices, 'chat'> & Pick<Services, 'chat'>,
): Promise<Grading> {
  const { assignment, reuse, method = grade } = plan;
  const own = asOwn(combinedMemory([memoryIn(join(plan.out, entry.name, JOURNAL)), memoryOf(before)]));
  const shared = reuse === 'all' ? [memoryIn(join(assignment.folder, ANSWERS_FOLDER))] : [];
  const memory = reuse === 'none' ? writeOnly(own) : combinedMemory([own, ...shared]);
  const earlier = reuse === 'none' ? [] : before?.findings.map((finding) => Finding.parse(finding));
  const deadline = deadlineIn(services.deadlineSeconds, services.signal);
  try {
    return await method(assignment, { ...entry, isBeforeDue: false }, { ...services, memory, earlier, deadline });
  } catch (error) {
    const outcome = pending(causeOfFailure(error, deadline.signal));
    return {
      ...emptyGrading(),
      findings: new Map(itemsOf(assignment).map(({ id }) => [id, { ...outcome, id, key: '' }])),
    };
  } finally {
    deadline.release();
  }
}

async function store(
  { assignment, out }: Plan,
  entry: Entry,
  grading: Grading,
  before: Audit | undefined,
  chat: MeteredChat,
): Promise<void> {
  const folder = join(out, entry.name);
  const rulings = await rulingsFor(assignment, entry.name, grading, before?.hashes.submission);
  const student: StudentFile = {
    version: 1,
    people: entry.people,
    earlier: entry.earlier,
    first: entry.first,
    sources: [...grading.sources],
  };
  await writeJsonAtomically(join(folder, STUDENT_FILE), student);
  const lateness = latenessOf(assignment, entry.name, entry.daysLate);
  await writeReport(reportOn(assignment, grading, { model: chat.identity, rulings, lateness }), folder);
  await fs.remove(join(folder, JOURNAL));
}
