/** Grades one submission from start to end, for the `grade` command, `run_autograder` and the library alike. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { programsOf } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { deadlineIn } from '../core/deadline.js';
import { messageOf } from '../core/errors.js';
import { type SubmissionRecord, workOf } from '../core/record.js';
import { carriedStore } from '../gradescope/carry.js';
import type { Metadata } from '../gradescope/metadata.js';
import { findReviewed, REVIEWED_FOLDER } from '../gradescope/reviewed.js';
import { ANSWERS_FOLDER, storeIn } from '../pipeline/answer-cache.js';
import { assess } from '../pipeline/assess.js';
import { emptyRecord } from '../pipeline/assessment.js';
import { identify } from '../pipeline/intake.js';
import { finalize, type Grade } from '../policy/finalize.js';
import { submissionName } from '../submission/upload.js';
import { chatFor } from './chat.js';
import { withServices } from './services.js';
import type { Setup } from './settings.js';

export interface Request {
  path: string;
  metadata: Metadata;
  /** Further paths that student code must not reach. */
  secrets: readonly string[];
  cache: boolean;
  sandbox: boolean;
  /** Nobody is at hand to fix the set-up, so a mistake in it leaves items pending, and the clock is already running. */
  isOnGradescope?: boolean;
  /** Makes the promise reject. */
  signal?: AbortSignal;
  onProgress?(soFar: Grade): void;
  /** Hears what contains student code on this machine, or why nothing can. */
  onContainment?(description: string): void;
}

export async function gradeOne(setup: Setup, request: Request): Promise<Grade> {
  const { path, metadata, isOnGradescope, signal } = request;
  let { assignment } = setup;
  let history = { ...metadata.history, name: metadata.history.name ?? submissionName(path) };
  const chat = chatFor(setup, assignment.model);
  const onProgress =
    request.onProgress && ((soFar: SubmissionRecord) => request.onProgress?.(finalize(assignment, soFar, history)));
  onProgress?.(emptyRecord(assignment, chat));

  let reviewed: Awaited<ReturnType<typeof findReviewed>>;
  if (assignment.packed && fs.existsSync(join(assignment.folder, REVIEWED_FOLDER))) {
    const work = workOf(await identify(assignment, path)) ?? '';
    reviewed = await findReviewed(assignment, work, metadata.people, history);
    history = { ...history, ...reviewed?.history };
  } else if (!assignment.packed && assignment.overrides.length > 0) {
    const { bindOverrides } = await import('../assignment/overrides-file.js');
    const worksOf = async (name: string) =>
      isSameSubmission(name, history.name) ? [await identify(assignment, path)] : [];
    assignment = await bindOverrides(assignment, worksOf).catch((error) => {
      if (!/^(EACCES|EROFS|EPERM)$/.test(error.code)) throw error;
      setup.progress.note(`The overrides could not be tied to this work: ${messageOf(error)}`);
      return assignment;
    });
  }

  // Gradescope's containers keep nothing, so a zip has no cache.
  const cache = assignment.packed ? [] : [storeIn(join(assignment.folder, ANSWERS_FOLDER))];
  const answers = request.cache ? [...cache, carriedStore(metadata.verdicts)] : [];
  const options = {
    secrets: [path, ...request.secrets],
    sandbox: request.sandbox,
    checkFirst: !isOnGradescope,
    signal,
  };
  const record = await withServices(setup, options, async (services) => {
    const spent = isOnGradescope ? process.uptime() : 0;
    const deadline = deadlineIn(setup.settings.deadlineSeconds - spent, services.signal);
    // The launcher starts while the upload is read. A failure comes again with the first run.
    if (programsOf(assignment).length > 0)
      void services.sandbox
        .containment()
        .then(({ description }) => description, messageOf)
        .then(request.onContainment);
    const submission = { source: path, people: metadata.people, history };
    const prior = { record: reviewed?.record, answers, isReviewed: true };
    return assess(assignment, submission, { ...services, chat, deadline, onProgress }, prior);
  });
  return finalize(assignment, record, history);
}
