/** What a student runs from the practice zip. */
import { basename, resolve } from 'node:path';
import fs from 'fs-extra';
import { gradeOne } from '../api/grade.js';
import type { Setup } from '../api/settings.js';
import { systemPackages } from '../authoring/packages.js';
import { UsageError } from '../core/errors.js';
import { INSTALLATION } from '../core/installation.js';
import { NO_METADATA } from '../gradescope/metadata.js';
import { resultsOf } from '../gradescope/results.js';
import { studentView } from '../gradescope/student-view.js';
import { creditOf, scoredItems, stateOf } from '../policy/score.js';
import { auditOf } from '../report/audit.js';
import { practiceClosing, practiceObstacles } from '../report/practice.js';
import { CannotContain } from '../sandbox/sandbox.js';
import { PRACTICE_FOLDER } from '../submission/upload.js';
import { interruption } from './exit.js';

export async function practise(unpacked: Setup, path: string): Promise<void> {
  refuseOwnFiles(path);
  // What is compiled once then goes into the student's cache, and not into their repository.
  const assignment = { ...unpacked.assignment, packed: false };
  const setup = { ...unpacked, assignment };
  const request = { path, metadata: NO_METADATA, secrets: [], cache: false, signal: interruption() };
  const grade = await gradeOne(setup, { ...request, sandbox: true }).catch((error) => {
    if (!(error instanceof CannotContain)) throw error;
    // The code is the student's own.
    setup.progress.note('This machine cannot contain a program, so yours runs with all of your rights.');
    return gradeOne(setup, { ...request, sandbox: false });
  });
  const audit = auditOf(assignment, grade);
  const open = scoredItems(grade).filter((scored) => stateOf(scored) === 'pending');
  const obstacles = open.length > 0 ? [practiceObstacles(open, systemPackages(assignment))] : [];
  console.log(
    [studentView(resultsOf(assignment, grade, [], 'text'), audit), ...obstacles, practiceClosing].join('\n\n'),
  );
  const due = grade.criteria.flatMap(({ criterion, items }) => (criterion.type === 'bonus' ? [] : items));
  process.exitCode = open.length > 0 ? 2 : Number(due.some((scored) => creditOf(scored) < 1));
}

/** The grader has C files of its own, which only its folder's name keeps out of an upload. */
function refuseOwnFiles(path: string): void {
  const work = fs.existsSync(path) ? fs.realpathSync(path) : resolve(path);
  if (work === INSTALLATION)
    throw new UsageError('Run this from the folder that holds your work, or name that folder after "run".');
  if (INSTALLATION.startsWith(`${work}/`) && !INSTALLATION.slice(work.length).includes(`/${PRACTICE_FOLDER}`))
    throw new UsageError(
      `Rename ${basename(INSTALLATION)} to ${PRACTICE_FOLDER}, or its files would be taken for yours.`,
    );
}
