import type { Item } from '../../assignment/assignment.js';
import { GraderFault } from '../../core/errors.js';
import { type Graded, prose } from '../../core/finding.js';
import { excerpt } from '../../core/text.js';
import { decodeText } from '../../documents/decode.js';
import { exitedWith, type Job, type Run } from '../../sandbox/run.js';
import { describeEnding } from '../../toolchain/endings.js';
import type { Project } from '../../toolchain/project.js';
import { tally, verdict } from '../tally.js';
import type { Report } from './report.js';
import { percent, says, stderrOf } from './wording.js';

export const FORMATS = {
  tap: { load: () => import('./tap.js'), name: 'TAP with a plan, such as "1..5"' },
  junit: { load: () => import('./junit.js'), name: 'JUnit XML' },
  gradescope: { load: () => import('./gradescope.js'), name: "Gradescope's results.json" },
};

/** Resolves to nothing where there is no whole report. */
export async function gradeReport(
  wanted: NonNullable<Item<'script'>['report']>,
  project: Project,
  job: Job,
  first: Run,
): Promise<Graded | undefined> {
  const { read } = await FORMATS[wanted.format].load();
  const reportOf = ({ files, stdout }: Run): Report | undefined =>
    read(decodeText((wanted.file ? files.get(wanted.file) : stdout) ?? Buffer.alloc(0)), wanted.outOf);
  let [run, report] = [first, reportOf(first)];
  // A test program that crashes or hangs takes the results in its buffer with it.
  if (wanted.format === 'tap' && (!report || report.isCutShort) && !exitedWith(run, 0)) {
    run = await project.sandbox.run({ ...job, unbuffered: true });
    report = reportOf(run);
  }
  if (!report) return undefined;
  const { tests, fraction, leaderboard } = report;
  if (tests.length === 0 && fraction === undefined)
    throw new GraderFault(`The script's report holds no test that ran.${stderrOf(run)}`);

  const results = tests.map(({ name, weight, credit, message }) => ({
    name,
    weight,
    failure:
      credit < 1
        ? {
            summary: credit > 0 ? 'It passed in part.' : '',
            credit,
            fact: excerpt(message, 2),
            details: () => says(message),
          }
        : undefined,
  }));
  const { what } = describeEnding(run.ending, job.limits);
  // A fault found at the very end, such as a leak, shows in the exit status alone.
  if (fraction === undefined && !exitedWith(run, 0) && results.every(({ failure }) => !failure)) {
    results.push({
      name: 'the end of the tests',
      weight: 1,
      failure: { summary: `The run ${what}.`, credit: 0, fact: '', details: () => [] },
    });
  }
  const tallied =
    results.length > 0 ? await tally(results, 'test') : verdict(false, `The check gave ${percent(fraction ?? 0)}.`);
  const isSuspect =
    run.ending.kind !== 'exit' || report.isCutShort || ((fraction ?? tallied.fraction) === 0 && run.stderr.length > 0);
  return {
    ...tallied,
    fraction: fraction ?? tallied.fraction,
    feedback: [
      ...(tallied.feedback ?? []),
      ...(run.ending.kind === 'exit' ? [] : [prose(`The check of your code ${what}.`)]),
    ],
    review: isSuspect
      ? `The script ${what}${report.isCutShort ? ', before all its tests had reported' : ''}.${stderrOf(run)}`
      : undefined,
    ...(leaderboard && { leaderboard }),
  };
}
