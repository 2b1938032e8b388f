/** Grades a run again from its records alone, with today's points, policy and overrides. */
import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { bindOverrides } from '../assignment/overrides-file.js';
import { UsageError } from '../core/errors.js';
import type { SubmissionRecord } from '../core/record.js';
import { writeGradeFiles } from '../gradescope/grade-files.js';
import { recordOf } from '../report/audit.js';
import type { Student } from '../report/class/student.js';
import { WHOLE, whileLocked } from './lock.js';
import { gradeOf, namesIn, readStudent, studentsIn } from './run.js';
import { refuseForeignSheet, writeSheet } from './sheet.js';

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
  const names = namesIn(run);
  return bindOverrides(assignment, (name) => recordsNamed(run, names, name));
}

/** A finding without a definition cannot tell which items have changed with the rubric. */
export const mayBeOutOfDate = (assignment: Assignment, { hashes, findings }: SubmissionRecord): boolean =>
  hashes.rubric !== assignment.hash && [...findings.values()].some(({ definition }) => !definition);

/** Brings the student's files up to date. `record` takes the place of the stored one. */
export async function rescoreStudent(assignment: Assignment, run: string, student: Student, record?: SubmissionRecord) {
  const grade = gradeOf(assignment, student, record);
  const { audit, hasChanged } = await writeGradeFiles(join(run, student.name), assignment, grade);
  return { student: { ...student, audit }, record: grade.record, hasChanged };
}

/** With the sheet and the page. It counts the scores that changed, and those whose record may be out of date. */
export async function rescore(assignment: Assignment, run: string) {
  const counts = { changed: 0, unsure: 0 };
  async function* rescored(): AsyncGenerator<Student> {
    for await (const before of studentsIn(run, assignment)) {
      const { student, record } = await rescoreStudent(assignment, run, before);
      counts.changed += Number(student.audit.score !== before.audit.score);
      counts.unsure += Number(mayBeOutOfDate(assignment, record));
      yield student;
    }
  }
  await refuseForeignSheet(run);
  const rows = await whileLocked(run, WHOLE, () => writeSheet(run, assignment, rescored()));
  return { rows, ...counts };
}
