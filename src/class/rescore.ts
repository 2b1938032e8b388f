/** Grades a run again from its records alone, with today's points, policy and overrides. */
import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { bindOverrides } from '../assignment/overrides-file.js';
import { UsageError } from '../core/errors.js';
import type { SubmissionRecord } from '../core/record.js';
import { writeGradeFiles } from '../gradescope/grade-files.js';
import { finalize, type Grade } from '../policy/finalize.js';
import { historyOf, recordOf } from '../report/audit.js';
import type { Student } from '../report/class/student.js';
import { namesIn, readStudent, studentsIn } from './run.js';

export const gradeOf = (assignment: Assignment, { audit, name, sources }: Student): Grade =>
  finalize(assignment, recordOf(audit, sources), historyOf(audit, name));

/** The record that staff were looking at when they named a submission. */
export async function recordsNamed(run: string, names: readonly string[], wanted: string): Promise<SubmissionRecord[]> {
  const name = names.find((each) => isSameSubmission(each, wanted));
  const student = name === undefined ? undefined : await readStudent(run, name);
  return student ? [recordOf(student.audit)] : [];
}

/** Checks that the rubric is the run's, and ties new overrides to the work in the run. */
export async function assignmentForRun(assignment: Assignment, run: string): Promise<Assignment> {
  const { value: first } = await studentsIn(run).next();
  if (!(first as Student).audit.findings.some(({ id }) => assignment.definitions.has(id))) {
    throw new UsageError(
      `${assignment.rubricPath} has none of the items that ${run} was graded on. Name the run's rubric with --rubric.`,
    );
  }
  const names = await namesIn(run);
  return bindOverrides(assignment, (name) => recordsNamed(run, names, name));
}

/** A finding without a definition cannot tell which items have changed with the rubric. */
export const mayBeOutOfDate = (assignment: Assignment, { hashes, findings }: SubmissionRecord): boolean =>
  hashes.rubric !== assignment.hash && [...findings.values()].some(({ definition }) => !definition);

/** Resolves to how many scores have changed, and how many rest on a record that may be out of date. */
export async function rescore(assignment: Assignment, run: string): Promise<{ changed: number; unsure: number }> {
  let [changed, unsure] = [0, 0];
  for await (const student of studentsIn(run, assignment)) {
    const grade = gradeOf(assignment, student);
    changed += Number(grade.score !== student.audit.score);
    unsure += Number(mayBeOutOfDate(assignment, grade.record));
    await writeGradeFiles(join(run, student.name), assignment, grade);
  }
  return { changed, unsure };
}
