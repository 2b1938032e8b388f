import type { Item } from '../../assignment/assignment.js';
import { GraderFault } from '../../core/errors.js';
import { decodeText } from '../../documents/decode.js';
import { exitedWith, type Run } from '../../sandbox/run.js';
import { endingForStaff, type RunEnd, runEnd } from '../../toolchain/endings.js';
import type { Project } from '../../toolchain/project.js';
import { type JobRun, runJob } from '../../toolchain/run-case.js';
import { type CaseResult, type FailedCase, type Measured, measured, tally } from '../measured.js';
import { scored } from '../reported-score.js';
import { type Excerpt, excerptOf } from '../shown.js';
import { messageIn, stderrOf } from './printed.js';
import type { Report, ReportedTest } from './report.js';

export type ReportFault =
  | ({ kind: 'test-failed'; partlyPassed: boolean } & Excerpt)
  | { kind: 'test-never-ended' }
  | { kind: 'run-failed' | 'report-cut-off'; end: RunEnd };

export const FORMATS = {
  tap: { load: () => import('./tap.js'), name: 'TAP with a plan, such as "1..5"' },
  junit: { load: () => import('./junit.js'), name: 'JUnit XML' },
  gradescope: { load: () => import('./gradescope.js'), name: "Gradescope's results.json" },
};

/** Resolves to nothing where there is no whole report. */
export async function gradeReport(
  wanted: NonNullable<Item<'script'>['report']>,
  project: Project,
  { job, run: first }: JobRun,
): Promise<Measured | undefined> {
  const { read } = await FORMATS[wanted.format].load();
  const reportOf = ({ files, stdout }: Run): Report | undefined =>
    read(decodeText((wanted.file ? files.get(wanted.file) : stdout) ?? Buffer.alloc(0)), wanted.outOf);
  let [run, report] = [first, reportOf(first)];
  // A test program that crashes or hangs takes the results in its buffer with it.
  if (wanted.format === 'tap' && (!report || report.isCutShort) && !exitedWith(run, 0)) {
    ({ run } = await runJob(project.sandbox, { ...job, unbuffered: true }));
    report = reportOf(run);
  }
  if (!report) return undefined;
  const { tests, fraction, leaderboard } = report;
  if (tests.length === 0 && fraction === undefined)
    throw new GraderFault(`The script's report holds no test that ran.${stderrOf(run)}`);

  const results = tests.map((test): CaseResult => ({ name: test.name, weight: test.weight, failed: failureOf(test) }));
  const end = runEnd(run, job.limits);
  // A fault found at the very end, such as a leak, shows in the exit status alone.
  if (fraction === undefined && !exitedWith(run, 0) && results.every(({ failed }) => !failed))
    results.push({ name: 'the end of the tests', weight: 1, failed: { fault: { kind: 'run-failed', end } } });
  const faults: ReportFault[] = end.kind === 'exited' ? [] : [{ kind: 'report-cut-off', end }];
  const tallied =
    results.length > 0
      ? await tally(results, { kind: 'cases-run', of: 'tests' }, { faults })
      : measured(0, scored(fraction ?? 0), { faults, shown: { score: fraction } });
  const isSuspect =
    run.ending.kind !== 'exit' || report.isCutShort || ((fraction ?? tallied.fraction) === 0 && run.stderr.length > 0);
  return {
    ...tallied,
    fraction: fraction ?? tallied.fraction,
    review: isSuspect
      ? `The script ${endingForStaff(run, job.limits)}${report.isCutShort ? ', before all its tests had reported' : ''}.${stderrOf(run)}`
      : undefined,
    ...(leaderboard && { leaderboard }),
  };
}

function failureOf({ credit, message }: ReportedTest): FailedCase | undefined {
  if (credit >= 1) return undefined;
  if (message === undefined) return { fault: { kind: 'test-never-ended' } };
  const fault = { kind: 'test-failed', partlyPassed: credit > 0, ...excerptOf(message, 2) } as const;
  return { fault, credit, examine: () => messageIn(message) };
}
