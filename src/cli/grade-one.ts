/** Grades one submission from start to end, for the `grade` command, `run_autograder` and the library alike. */

import { join } from 'node:path';
import { programsOf } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import { writeJsonAtomically } from '../core/files.js';
import { carriedMemory } from '../gradescope/carry.js';
import type { Metadata } from '../gradescope/metadata.js';
import { type Results, resultsOf } from '../gradescope/results.js';
import { type Audit, auditOf } from '../grading/audit.js';
import { grade } from '../grading/grade.js';
import { emptyGrading, type Grading } from '../grading/grading.js';
import { combinedMemory, memoryIn } from '../grading/memory.js';
import { score } from '../grading/score.js';
import type { Format } from '../report/render.js';
import { chatFor, type Setup, sandboxFor, searchesTextbook, textbookFor } from './wiring.js';

export interface Request {
  path: string;
  metadata: Metadata;
  /** Further paths that student code must not reach. */
  secrets: readonly string[];
  cache: boolean;
  sandbox: boolean;
  /**
   * Somebody is waiting who can mend the set-up. It is then checked first, outside the deadline, and a mistake in it
   * is an error. Otherwise it leaves items pending.
   */
  attended: boolean;
  signal?: AbortSignal;
  onProgress?(soFar: Report): void;
}

export interface Report {
  results(format?: Format): Results;
  audit(): Audit;
}

export async function gradeOne(setup: Setup, request: Request): Promise<Report> {
  const { assignment, settings } = setup;
  const { people, due, carries } = request.metadata;
  const chat = chatFor(setup, assignment.model);
  const reportOn = (grading: Grading): Report => {
    const points = score(assignment.criteria, grading.findings);
    return {
      results: (format = assignment.feedback.format) =>
        resultsOf(assignment, grading, points, { model: chat.identity, format, carries }),
      audit: () => auditOf(assignment, grading, points, chat.identity),
    };
  };
  request.onProgress?.(reportOn(emptyGrading()));

  // Ends whatever is still running once the grade is known.
  const ending = new AbortController();
  request.signal?.addEventListener('abort', () => ending.abort(), { once: true });
  const { signal } = deadlineIn(Number.POSITIVE_INFINITY, ending.signal);
  const sandbox = sandboxFor(setup, [request.path, ...request.secrets], !request.sandbox, signal);
  const { index, retriever } = textbookFor(setup, signal);
  try {
    if (request.attended) {
      if (programsOf(assignment).length > 0) await sandbox.ready().catch(leaveToItems);
      if (searchesTextbook(assignment)) await index().catch(leaveToItems);
    }
    const deadline = deadlineIn(settings.deadlineSeconds - (request.attended ? 0 : process.uptime()), signal);
    deadline.signal.addEventListener('abort', () => ending.abort());
    // Gradescope's containers keep nothing, so a zip has no cache.
    const cache = assignment.packed ? [] : [memoryIn(join(assignment.folder, '.rubricate/answers'))];
    const memory = combinedMemory(request.cache ? [...cache, carriedMemory(carries)] : []);
    const submission = { path: request.path, people, isBeforeDue: due !== undefined && Date.now() < due };
    const onProgress = (soFar: Grading) => request.onProgress?.(reportOn(soFar));
    return reportOn(await grade(assignment, submission, { sandbox, chat, retriever, memory, deadline, onProgress }));
  } finally {
    ending.abort();
    await sandbox.close();
  }
}

/** The items that need it will meet the same fault, and be pending. */
function leaveToItems(error: unknown): void {
  if (!(error instanceof GraderFault)) throw error;
}

export async function writeReport(report: Report, folder: string): Promise<void> {
  await writeJsonAtomically(join(folder, 'results.json'), report.results());
  await writeJsonAtomically(join(folder, 'audit.json'), report.audit());
}
