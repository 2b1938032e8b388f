/** What staff are told before they send a run's grades to Canvas or Moodle. */
import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import type { Gradebook } from '../class/lms/gradebook.js';
import { PAGES_FILE } from '../class/lms/pages.js';
import { type Filled, fill, storedGradebook, UPLOAD_FILE } from '../class/lms/upload.js';
import { isTranslated, markedAmong } from '../class/lms/worksheet.js';
import { namesIn, readClassFile } from '../class/run.js';
import { listOf, plural } from '../core/text.js';
import type { Row } from '../report/class/student.js';

const OUTCOMES: Record<Exclude<Filled['outcome'], 'graded'>, string> = {
  capped: 'Cut down to the maximum, since Moodle takes no more',
  provisional: 'Left empty, since the grade is provisional',
  preview: 'Left empty, since the grade is only a preview',
  excused: 'Left excused',
  unread: 'Left as they were, since nothing of the upload could be graded',
  locked: 'Left as they were, since Moodle says that the grade cannot be changed',
  ambiguous: 'Left as they were, since several submissions match',
  absent: 'Left as they were, since no submission matches',
};

const naming = (what: string, names: readonly string[]) =>
  names.length > 0 ? [`${what}: ${listOf(names, Number.POSITIVE_INFINITY)}.`] : [];

export function lmsSummary({ policy }: Assignment, run: string, rows: readonly Row[]): string[] {
  const senders = readClassFile(run)?.senders ?? [];
  const gradebook = storedGradebook(run);
  const system = senders[0]?.[1].system;
  const late = senders.flatMap(([name, { isLate }]) => (isLate ? name : []));
  const isAnonymous = system === 'Canvas' && senders.some(([, { id }]) => !id);
  const unread = (part: Row['unread']) => rows.flatMap(({ name, unread }) => (unread === part ? name : []));
  const pageless = senders.flatMap(([name, { page }]) => (page ? [] : name));
  return [
    ...naming('Nothing of the upload could be graded', system && !gradebook ? unread('all') : []),
    ...naming(
      'Graded without a part of the upload, which could not be read',
      system || gradebook ? unread('part') : [],
    ),
    ...naming('Marked as late by Canvas', late),
    ...(system && policy.late
      ? [`No dates are read from ${system}, so no lateness was counted. Take it off in ${system}, or with an override.`]
      : []),
    ...(gradebook ? uploadSummary(gradebook, run, rows) : []),
    ...(gradebook && isAnonymous
      ? [
          "Canvas's gradebook has no anonymous ids, and it imports no grade while an assignment is anonymous. Download again once it shows the names.",
        ]
      : []),
    ...(system ? [`${join(run, PAGES_FILE)} has each student's feedback, for upload to ${system}.`] : []),
    ...naming('  Not in it, since Canvas takes no page for typed text or a link', pageless),
  ];
}

function uploadSummary(gradebook: Gradebook, run: string, rows: readonly Row[]): string[] {
  const { column, max, students } = gradebook;
  const cells = fill(gradebook, rows);
  const labelsOf = (outcome: string) => cells.flatMap((cell) => (cell.outcome === outcome ? cell.student.label : []));
  const matched = new Set(students.flatMap(({ submissions }) => submissions));
  const filled = cells.flatMap(({ grade, student }) => (grade ? student : []));
  const ownMax = rows[0]?.max;
  const details = [
    ...(max && ownMax && max !== ownMax
      ? [`They are scaled from the rubric's ${ownMax} points to the sheet's ${max}.`]
      : []),
    ...(max === undefined ? [`The sheet has no "Points Possible", so they are out of the rubric's ${ownMax}.`] : []),
    ...Object.entries(OUTCOMES).flatMap(([outcome, what]) => naming(what, labelsOf(outcome))),
    ...markedAmong(gradebook, filled).flatMap(({ heading, words, usual, students }) =>
      naming(
        `Filled in, with "${words}" under "${heading}"${usual ? `, where most have "${usual}"` : ''}`,
        students.map(({ label }) => label),
      ),
    ),
    ...(isTranslated(gradebook)
      ? ['The worksheet is not in English, so look in it for drafts, late work and grades that cannot be changed.']
      : []),
    ...naming(
      'Graded, but not in the sheet',
      namesIn(run).filter((name) => !matched.has(name)),
    ),
  ];
  const count = plural(filled.length, 'grade');
  return [
    `${join(run, UPLOAD_FILE)} has ${count} under "${gradebook.rows[0]?.[column]?.trim()}", for ${plural(students.length, 'student')}.`,
    ...details.map((line) => `  ${line}`),
  ];
}
