/** Rubricate as a library. */
import { loadAssignment } from '../assignment/load.js';
import { SILENT } from '../core/progress.js';
import type { ChatProvider } from '../core/providers.js';
import { NO_METADATA, readMetadata } from '../gradescope/metadata.js';
import { type Results, resultsOf } from '../gradescope/results.js';
import { type Audit, auditOf } from '../report/audit.js';
import { gradeOne } from './grade.js';
import { readSettings } from './settings.js';

export { UsageError } from '../core/errors.js';
export type { Results, TestResult } from '../gradescope/results.js';
export type { Audit } from '../report/audit.js';
export type { Section } from '../submission/sections/split.js';
export {
  readStudentText,
  splitStudentText,
  type TextResult,
  type ValidateTextOptions,
  validateText,
} from './validate-text.js';

export interface GradeOptions {
  /** Default: `rubric.yaml`. */
  rubric?: string;
  /** The path of Gradescope's submission_metadata.json. */
  metadata?: string;
  provider?: ChatProvider;
  model?: string;
  baseUrl?: string;
  /** Whether to reuse the model's earlier answers. Default: true. */
  cache?: boolean;
  /** False runs student code with all of this process's rights. Default: true. */
  sandbox?: boolean;
  /** Stops the grading, and makes the promise reject with the signal's reason. */
  signal?: AbortSignal;
}

/** What the `grade` command does, with the same settings. Rejects with a UsageError where that exits with 2. */
export async function gradeSubmission(
  path: string,
  options: GradeOptions = {},
): Promise<{ results: Results; audit: Audit }> {
  const { rubric = 'rubric.yaml', cache = true, sandbox = true, signal } = options;
  const assignment = await loadAssignment(rubric);
  const setup = { assignment, settings: await readSettings(assignment, options), progress: SILENT };
  const metadata = options.metadata ? await readMetadata(options.metadata) : NO_METADATA;
  const secrets = options.metadata ? [options.metadata] : [];
  const grade = await gradeOne(setup, { path, metadata, secrets, cache, sandbox, signal });
  return { results: resultsOf(assignment, grade, metadata.verdicts), audit: auditOf(assignment, grade) };
}
