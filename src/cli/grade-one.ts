/** Grades one submission from start to end, for the `grade` command, `run_autograder` and the library alike. */

import { join, parse, resolve } from 'node:path';
import { programsOf } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import { carriedMemory } from '../gradescope/carry.js';
import type { Metadata } from '../gradescope/metadata.js';
import { openReplay } from '../gradescope/replay.js';
import { type Report, reportOn } from '../gradescope/report.js';
import { grade } from '../grading/grade.js';
import { emptyGrading, type Grading } from '../grading/grading.js';
import { ANSWERS_FOLDER, combinedMemory, memoryIn } from '../grading/memory.js';
import { type Rulings, rulingsFor } from '../grading/rulings.js';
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

export async function gradeOne(setup: Setup, request: Request): Promise<Report> {
  const { assignment, settings } = setup;
  const { people, due, carries } = request.metadata;
  const chat = chatFor(setup, assignment.model);
  const name = request.metadata.name ?? parse(resolve(request.path)).name;
  const replay = openReplay(assignment, name, people);
  const reportWith = (grading: Grading, rulings?: Rulings) =>
    reportOn(assignment, grading, { model: chat.identity, carries, rulings });
  request.onProgress?.(reportWith(emptyGrading()));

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
    const cache = assignment.packed ? [] : [memoryIn(join(assignment.folder, ANSWERS_FOLDER))];
    const memory = combinedMemory(request.cache ? [...cache, carriedMemory(carries)] : []);
    const submission = { path: request.path, people, isBeforeDue: due !== undefined && Date.now() < due };
    const onProgress = (soFar: Grading) => request.onProgress?.(reportWith(soFar));
    const grading = await grade(assignment, submission, {
      sandbox,
      chat,
      retriever,
      memory,
      deadline,
      onProgress,
      reviewed: replay.findings,
    });
    return reportWith(grading, new Map([...replay.rulings, ...(await rulingsFor(assignment, name, grading))]));
  } finally {
    ending.abort();
    await sandbox.close();
  }
}

/** The items that need it will meet the same fault, and be pending. */
export function leaveToItems(error: unknown): void {
  if (!(error instanceof GraderFault)) throw error;
}
