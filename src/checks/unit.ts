import { type Assignment, type Item, itemsOf, type Suite } from '../assignment/assignment.js';
import type { SuiteWitness } from '../assignment/kinds/unit.js';
import { choiceProblem } from '../assignment/test-choice.js';
import { GraderFault } from '../core/errors.js';
import { shorten } from '../core/text.js';
import { type Diagnostic, isError } from '../toolchain/diagnostics.js';
import type { FrameworkReport } from '../toolchain/frameworks/framework.js';
import type { Project } from '../toolchain/project.js';
import { planFor } from '../toolchain/unit/plan.js';
import type { TestProgram } from '../toolchain/unit/program.js';
import { testedObjects } from '../toolchain/unit/student-objects.js';
import { prepareSuite, type SuiteDoubt, type TestResult } from '../toolchain/unit/suite.js';
import { behaviourOfTest } from './behaviour.js';
import { compilerFault, notBuilt } from './compile.js';
import { type CaseResult, type FailedCase, type Measured, tally } from './measured.js';
import { excerptIfAny } from './shown.js';
import { stoppedCase } from './stopped.js';
import type { Inquiry } from './witness.js';

export type TestFault =
  /** `place` is in the course's tests. */
  | { kind: 'assertion-false'; condition: string; place: string }
  | { kind: 'check-failed'; message: string; detail: string }
  | { kind: 'exited-during-test'; status: number }
  | { kind: 'test-not-run' }
  | { kind: 'not-defined'; name: string }
  | { kind: 'file-does-not-compile'; file: string }
  | ({ kind: 'test-does-not-compile' } & Pick<Diagnostic, 'message' | 'cause'>);

const DOUBTS: Record<SuiteDoubt, string> = {
  'list-guessed': 'could not list all its tests with this code, so they were counted from its source',
  'fails-only-whole': 'fails when it is run whole, though each of its tests passes, and that cost nothing',
};

/** The solution's run says which tests each suite has. */
export function suiteInquiries(assignment: Assignment): Inquiry<SuiteWitness>[] {
  return itemsOf(assignment).flatMap((item) =>
    (item.kind === 'unit' ? item.suites : []).map((suite, index) => ({
      name: `suite ${item.id} ${index}`,
      items: [item.id],
      program: item.program,
      observe: async (solution) => (await prepareSuite(solution, { ...suite, witness: undefined })).witness(),
      apply(seen) {
        suite.witness = seen;
      },
    })),
  );
}

export async function checkUnit(item: Item<'unit'>, project: Project): Promise<Measured> {
  const suites = await Promise.all(item.suites.map((suite) => prepareSuite(project, suite)));
  const outcomes = await Promise.all(suites.map((suite) => suite.results()));
  const results: CaseResult[] = [];
  for (const [index, { program }] of suites.entries()) {
    for (const { name, weight, failure } of outcomes[index]?.results ?? []) {
      const failed = failure && (await explain(failure, program, project));
      results.push({ name, weight, failed: failed && { ...failed, behaviour: () => behaviourOfTest(failed.fault) } });
    }
  }
  const doubts = outcomes.flatMap(({ doubts }, index) =>
    doubts.map((doubt) => `${item.suites[index]?.name} ${DOUBTS[doubt]}. With a "solution", the grader would know.`),
  );

  const compiled = await testedObjects(project, planFor(project.sandbox, project.program, item.suites[0] as Suite));
  const ownErrors = project.inOwnTerms(compiled.flatMap((file) => file.diagnostics)).filter(isError);
  if (ownErrors.length > 0 && results.every(({ failed }) => failed)) return notBuilt(ownErrors, project, 'tests');
  // A list that was guessed is no proof that a glob is wrong.
  const isGuessed = outcomes.some(({ doubts }) => doubts.includes('list-guessed'));
  const names = suites.flatMap((suite) => suite.names);
  const problem = isGuessed && results.length > 0 ? undefined : choiceProblem(names, item.choice);
  if (problem) throw new GraderFault(problem);
  // A file that does not compile matters only where a test has failed.
  const faults = results.some(({ failed }) => failed) ? ownErrors.slice(0, 1).map(compilerFault) : [];
  const found = await tally(results, { kind: 'cases-run', of: 'tests' }, { faults, own: project.own });
  return doubts.length > 0 && found.fraction > 0 ? { ...found, review: doubts.join(' ') } : found;
}

async function explain(
  { attempt, runnable }: NonNullable<TestResult['failure']>,
  { build, plan }: TestProgram,
  project: Project,
): Promise<FailedCase> {
  const { diagnostics, reasons } = await build('plain');
  if (!attempt) return cannotBuild(diagnostics[0], project);
  const { ran, verdict, selection } = attempt;
  const { run, isStoppedBySanitizer } = ran;
  const { assertion, said, status, states, unbuildable = -1 } = verdict;
  if (assertion) {
    return {
      fault: { kind: 'assertion-false', condition: shorten(assertion.condition, 300), place: assertion.place },
      examine: () => ({ stdout: excerptIfAny(run.stdout) }),
    };
  }
  if (reasons[unbuildable]) return cannotBuild(reasons[unbuildable], project);
  const printed = String(run.stdout);
  if (said !== undefined) return failedCheck(plan.framework.readFailure?.(said, run) ?? { message: said, printed });
  if (run.ending.kind !== 'exit' || isStoppedBySanitizer) return stoppedCase('test-stopped', project, runnable, ran);
  if (verdict.endedInTeardown) return failedCheck({ message: '', printed });
  const examine = () => ({ stdout: excerptIfAny(run.stdout), stderr: excerptIfAny(run.stderr) });
  if (status === undefined) return { fault: { kind: 'exited-during-test', status: run.ending.status }, examine };
  if (selection.runsToEnd && status !== 0)
    return failedCheck({ message: `The tests ended with exit status ${status}.`, printed });
  // A test that did not compile may have been left out of the program.
  return reasons[0] && !states[0] ? cannotBuild(reasons[0], project) : { fault: { kind: 'test-not-run' }, examine };
}

function failedCheck(report: FrameworkReport): FailedCase {
  const message = report.message.trim();
  const [first = '', ...rest] = message.split('\n');
  return {
    fault: { kind: 'check-failed', message: shorten(first, 300), detail: shorten(rest.join(' '), 300) },
    examine: () => ({ message: excerptIfAny(rest.length > 0 ? message : ''), stdout: excerptIfAny(report.printed) }),
  };
}

function cannotBuild(found: Diagnostic | undefined, project: Project): FailedCase {
  const [placed] = project.inOwnTerms(found ? [found] : []);
  const error = placed?.at && project.own.has(placed.at.file) ? placed : found;
  if (error?.undefinedName) return { fault: { kind: 'not-defined', name: error.undefinedName } };
  if (error?.at && project.own.has(error.at.file))
    return { fault: { kind: 'file-does-not-compile', file: error.at.file }, cause: compilerFault(error) };
  return { fault: { kind: 'test-does-not-compile', message: shorten(error?.message ?? '', 300), cause: error?.cause } };
}
