/** Grades one submission from start to end, for the `grade` command, `run_autograder` and the library alike. */
import { join, parse, resolve } from 'node:path';
import { chatFor } from '../api/chat.js';
import { sandboxFor } from '../api/sandbox.js';
import type { Setup } from '../api/setup.js';
import { searchesTextbook, textbookFor } from '../api/textbook.js';
import { programsOf } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import { carriedMemory } from '../gradescope/carry.js';
import type { Metadata } from '../gradescope/metadata.js';
import { daysLate, keptFindings, keptResults, latenessOf, standingOf } from '../gradescope/policy.js';
import { openReplay } from '../gradescope/replay.js';
import { type Report, reportOn } from '../gradescope/report.js';
import { ANSWERS_FOLDER, combinedMemory, memoryIn } from '../pipeline/answers.js';
import { grade } from '../pipeline/assess.js';
import { emptyGrading, type Grading, type Services } from '../pipeline/grading.js';
import { rulingsFor } from '../pipeline/rulings.js';

export interface Request {
  path: string;
  metadata: Metadata;
  /** Further paths that student code must not reach. */
  secrets: readonly string[];
  cache: boolean;
  sandbox: boolean;
  /**
   * Somebody is waiting who can fix the set-up. It is then checked first, outside the deadline, and a mistake in it
   * is an error. Otherwise it leaves items pending.
   */
  attended: boolean;
  signal?: AbortSignal;
  onProgress?(soFar: Report): void;
}

export async function gradeOne(setup: Setup, request: Request): Promise<Report> {
  const { assignment } = setup;
  const { metadata } = request;
  const chat = chatFor(setup, assignment.model);
  const name = metadata.name ?? parse(resolve(request.path)).name;
  const { attempts, capped } = standingOf(assignment, metadata);
  const cap = assignment.policy.submissions;
  const lateness = latenessOf(assignment, name, daysLate(assignment, metadata));
  const context = { model: chat.identity, carries: metadata.carries, lateness, attempts: cap && attempts };
  if (capped && cap?.applies_to === 'all') {
    const audit = reportOn(assignment, emptyGrading(), context).audit();
    return {
      results: () => keptResults(capped),
      audit: () => ({ ...audit, score: capped.kept.score, findings: [], review: [], notes: [capped.notice] }),
    };
  }

  const replay = openReplay(assignment, name, metadata.people);
  const reviewed = async (work: string) => [
    ...(capped ? keptFindings(assignment, capped.kept) : []),
    ...(await replay.findings(work)),
  ];
  const onProgress = (soFar: Grading) => request.onProgress?.(reportOn(assignment, soFar, context));
  onProgress(emptyGrading());
  const grading = await gradeWithin(setup, request, { chat, reviewed, onProgress });
  if (capped) grading.notes.unshift(capped.notice);

  const isComplete = [...grading.findings.values()].every(({ state }) => state !== 'pending');
  const counts = cap && isComplete && (cap.applies_to === 'all' || grading.exchanges.some(({ reused }) => !reused));
  const rulings = new Map([...replay.rulings, ...(await rulingsFor(assignment, name, grading))]);
  return reportOn(assignment, grading, {
    ...context,
    rulings,
    ...(counts && { attempts: [...attempts, metadata.submitted ?? Date.now()] }),
  });
}

/** Opens the sandbox and the textbook, keeps the deadline, and closes them. */
async function gradeWithin(
  setup: Setup,
  request: Request,
  given: Pick<Services, 'chat' | 'reviewed' | 'onProgress'>,
): Promise<Grading> {
  const { assignment, settings } = setup;
  const { people, due, carries } = request.metadata;
  // Ends whatever is still running once the grade is known.
  const ending = new AbortController();
  request.signal?.addEventListener('abort', () => ending.abort(), { once: true });
  const { signal } = deadlineIn(Number.POSITIVE_INFINITY, ending.signal);
  const sandbox = sandboxFor(setup, [request.path, ...request.secrets], !request.sandbox, signal);
  const { index, retriever } = textbookFor(setup, signal, { isGrading: true });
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
    return await grade(assignment, submission, { ...given, sandbox, retriever, memory, deadline });
  } finally {
    ending.abort();
    await sandbox.close();
  }
}

/** The items that need it will meet the same fault, and be pending. */
export function leaveToItems(error: unknown): void {
  if (!(error instanceof GraderFault)) throw error;
}
