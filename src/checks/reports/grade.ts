import type { Item } from '../../assignment/assignment.js';
import { choiceProblem, chooseTests } from '../../assignment/test-choice.js';
import { GraderFault } from '../../core/errors.js';
import { decodeText } from '../../documents/decode.js';
import { exitedWith, type Sandbox } from '../../sandbox/run.js';
import { endingForStaff, type RunEnd, runEnd } from '../../toolchain/endings.js';
import { type JobRun, runJob } from '../../toolchain/run-case.js';
import { type CaseResult, type FailedCase, type Measured, measured, tally } from '../measured.js';
import { scored } from '../reported-score.js';
import { type Excerpt, excerptOf } from '../shown.js';
import { heldAgainst } from './expected.js';
import { messageIn, stderrOf } from './printed.js';
import type { Report, ReportedTest } from './report.js';

export type ReportFault =
  | ({ kind: 'test-failed'; partlyPassed: boolean } & Excerpt)
  | { kind: 'test-never-ended' | 'test-not-reported' | 'test-skipped' }
  | { kind: 'run-failed' | 'report-cut-off'; end: RunEnd };

export const FORMATS = {
  tap: { load: () => import('./tap.js'), name: 'TAP with a plan, such as "1..5"' },
  junit: { load: () => import('./junit.js'), name: 'JUnit XML' },
  gradescope: { load: () => import('./gradescope.js'), name: "Gradescope's results.json" },
};
const ABSENCES = {
  'announced-by-plan': 'test-never-ended',
  'reported-for-solution': 'test-not-reported',
  skipped: 'test-skipped',
} as const;

type Script = Item<'script'>;
type Wanted = NonNullable<Script['report']>;

const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);
const weightOf = (tests: readonly { weight: number }[]) => sum(tests.map(({ weight }) => weight));

const lacksTests = ({ tests, isIncomplete }: Report, { solutionRun }: Script) =>
  isIncomplete || tests.some(({ absence }) => absence) || tests.length < (solutionRun?.tests?.length ?? 0);

/** With the run that it came from, which may be a second one. No report, where it makes no sense. */
export async function readReport(item: Script, wanted: Wanted, sandbox: Sandbox, first: JobRun) {
  const { read } = await FORMATS[wanted.format].load();
  const withReport = (ran: JobRun) => {
    const written = wanted.file ? ran.run.files.get(wanted.file) : ran.run.stdout;
    return { ...ran, report: read(decodeText(written ?? Buffer.alloc(0)), wanted.outOf) };
  };
  const found = withReport(first);
  // A test program that crashes or hangs takes the results in its buffer with it, even if the script goes on.
  if (wanted.format !== 'tap' || !found.report || !lacksTests(found.report, item)) return found;
  return withReport(await runJob(sandbox, { ...first.job, unbuffered: true }));
}

/** Resolves to nothing where the report holds no result, or where nothing says how many tests it should hold. */
export async function gradeReport(item: Script, report: Report, { job, run }: JobRun): Promise<Measured | undefined> {
  const tests = testsThatCount(item, report);
  const fraction = tests && report.points && !item.choice ? shareOfPoints(item, report, tests) : undefined;
  if (!tests || (fraction === undefined && report.tests.length === 0)) return undefined;
  if (fraction === undefined && weightOf(tests) === 0)
    throw new GraderFault(`The script's report holds no test that ran.${stderrOf(run)}`);

  const results = report.tests.length > 0 ? tests.map(caseOf) : [];
  const end = runEnd(run, job.limits);
  const isCutShort = lacksTests(report, item);
  const allPassed = !isCutShort && [...report.tests.filter(({ isSkipped }) => !isSkipped), ...tests].every(hasPassed);
  // A fault found at the very end, such as a leak, shows in the exit status alone.
  const failsAtEnd = item.report?.format !== 'gradescope' && !exitedWith(run, 0) && allPassed;
  if (failsAtEnd) {
    const failed = { fault: { kind: 'run-failed', end } } as const;
    results.push({ name: '', standIn: { kind: 'end-of-tests' }, weight: 1, failed });
  }
  const faults: ReportFault[] = end.kind === 'exited' ? [] : [{ kind: 'report-cut-off', end }];
  const tallied =
    results.length > 0
      ? await tally(results, { kind: 'cases-run', of: 'tests' }, { faults })
      : measured(0, scored(fraction ?? 0), { faults, shown: { score: fraction } });
  const share = fraction ?? tallied.fraction;
  // The cause of a skip may be this machine, as with a test that looks for valgrind first.
  const hasSkipped = tests.some(({ absence }) => absence === 'skipped');
  const doubt = isCutShort
    ? ', before all its tests had reported'
    : hasSkipped
      ? ', and skipped a test that ran for the solution'
      : failsAtEnd && ', though its report holds no failure. That cost one test, and the report may have left out more';
  const isSuspect = end.kind !== 'exited' || (doubt && share < 1) || (share === 0 && run.stderr.length > 0);
  return {
    ...tallied,
    fraction: share,
    review: isSuspect ? `The script ${endingForStaff(run, job.limits)}${doubt || ''}.${stderrOf(run)}` : undefined,
    ...(report.leaderboard && { leaderboard: report.leaderboard }),
  };
}

const hasPassed = ({ credit }: ReportedTest) => credit >= 1;

function testsThatCount({ choice, solutionRun }: Script, { tests, isIncomplete }: Report): ReportedTest[] | undefined {
  // A test that only a plan announced has no name to be chosen by.
  const named = choice ? tests.filter(({ absence }) => !absence) : tests;
  if (solutionRun?.tests) return heldAgainst(chooseTests(solutionRun.tests, choice), chooseTests(named, choice));
  if (isIncomplete || named.length < tests.length) return undefined;
  const problem = choice && choiceProblem(tests, choice);
  if (problem) throw new GraderFault(problem);
  return chooseTests(tests, choice).filter(({ isSkipped }) => !isSkipped);
}

function shareOfPoints({ report: wanted, solutionRun }: Script, report: Report, tests: readonly ReportedTest[]) {
  const earned = report.points?.total ?? sum(tests.map(({ points = 0 }) => points));
  const most = wanted?.outOf ?? Math.max(weightOf(report.tests), weightOf(solutionRun?.tests ?? []));
  if (most <= 0 && earned > 0) throw new GraderFault('The results have no "max_score". Give the item "out_of".');
  return most > 0 ? Math.max(0, Math.min(1, earned / most)) : 0;
}

function caseOf(test: ReportedTest): CaseResult {
  const { name, number, weight, isHidden, absence } = test;
  if (isHidden)
    return { name: '', standIn: { kind: 'hidden-test' }, weight, failed: failureOf({ ...test, message: '' }) };
  const result = { name, weight, failed: failureOf(test) };
  if (name && absence !== 'announced-by-plan') return result;
  return { ...result, standIn: number ? { kind: 'numbered-test', number } : { kind: 'unnamed-test' } };
}

function failureOf({ credit, message = '', absence }: ReportedTest): FailedCase | undefined {
  if (credit >= 1) return undefined;
  const fault: ReportFault = absence
    ? { kind: ABSENCES[absence] }
    : { kind: 'test-failed', partlyPassed: credit > 0, ...excerptOf(message, 2) };
  return { fault, credit, examine: () => messageIn(message) };
}
