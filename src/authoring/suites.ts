/** Whether we grade each suite as its own runner would, on the solution and on a few faulty copies of it. */
import { type Assignment, type Item, itemsOf, type Suite } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { onceEach } from '../core/once.js';
import { listOf, plural } from '../core/text.js';
import { underSanitizers } from '../faults/observe.js';
import { applied, distinctMutations, sourcesOf, withSources } from '../mutation/edit.js';
import { lineEdits } from '../mutation/line-edits.js';
import { constantMutations, operatorMutations } from '../mutation/operators.js';
import { withOutlines } from '../mutation/outline.js';
import { takeIn } from '../pipeline/intake.js';
import { consultSolution } from '../pipeline/witness.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';
import { type OwnRun, runOwnRunner } from '../toolchain/unit/own-runner.js';
import type { Attempt } from '../toolchain/unit/program.js';
import { type PreparedSuite, prepareSuite } from '../toolchain/unit/suite.js';
import { fault, ok, type Remark, warning } from './trial.js';

const FAULTY_COPIES = 3;
const OBSTACLES = {
  'too-slow': 'That goes beyond the limits.',
  hindered: 'That cannot run contained on this machine.',
};

interface Version {
  label: string;
  project: Project;
}

/** Spread over the solution. */
function faultyCopies(solution: Project): Promise<Version[]> {
  const sources = sourcesOf(solution);
  return withOutlines(solution, sources, async (outlines) => {
    const all = distinctMutations(
      sources,
      outlines.flatMap((outline) => [...operatorMutations(outline), ...constantMutations(outline)]),
    );
    const count = Math.min(FAULTY_COPIES, all.length);
    return Array.from({ length: count }, (_, index) => {
      const changed = applied(sources, all[Math.floor(((index + 0.5) * all.length) / count)]?.edits ?? []);
      const [edit] = lineEdits(sources, changed);
      const label = `a copy of the solution with "${edit?.after.trim()}" at ${edit?.file}:${edit?.line}`;
      return { label, project: withSources(solution, changed) };
    });
  });
}

const named = (tests: readonly string[]) => (tests.length > 0 ? listOf(tests.slice(0, 5)) : 'no test');

/** We are stricter on purpose about limits and exit(0), and we run tests, and heed results, that a plain main may ignore. */
function shouldBeSeen({ selection, ran: { run }, verdict }: Attempt, { program }: PreparedSuite): boolean {
  if (selection.skipsMain || verdict.states[0] === 'skipped') return false;
  if (verdict.said !== undefined) return program.plan.framework.own !== undefined;
  return run.ending.kind === 'signal' || (run.ending.kind === 'exit' && run.ending.status !== 0);
}

/** Two builds of such a program need not behave alike. */
async function isUndefined(project: Project, suite: Suite): Promise<boolean> {
  for (const each of (await prepareSuite(project, suite)).cases(suite.limits))
    if ((await underSanitizers(each, project, false))?.fault) return true;
  return false;
}

/** Nothing, where the two agree. */
async function differenceIn(
  project: Project,
  suite: Suite,
  own: OwnRun & { kind: 'ran' },
): Promise<string | undefined> {
  const prepared = await prepareSuite(project, suite);
  const { results } = await prepared.results();
  const failures = results.filter(({ failure }) => failure);
  // The suite's own runner gives namesakes one name, and each type of a template its own.
  const ours = failures.map(({ name }) => name.replace(/ \(\d+\)$/, ''));
  const isSame = (name: string, theirs: string) => theirs === name || theirs.startsWith(`${name} - `);
  const isChosen = (theirs: string) =>
    results.some(({ name }) => isSame(name, theirs)) || !prepared.names.some(({ name }) => isSame(name, theirs));
  const theirs = own.failed.filter(isChosen);
  const said = `its own runner fails ${own.hasPassed || theirs.length > 0 ? named(theirs) : 'it'}, and the grader fails ${named(ours)}`;

  if (ours.length === 0) return theirs.length > 0 || (!own.hasPassed && !suite.choice) ? said : undefined;
  const attempts = failures.flatMap(({ failure }) => failure?.attempt ?? []);
  if (own.hasPassed) return attempts.some((attempt) => shouldBeSeen(attempt, prepared)) ? said : undefined;
  // Its own runner may stop at a crash or an exit, where we go on.
  const isCutShort = own.isCutShort || attempts.some(({ verdict }) => verdict.said === undefined);
  if (isCutShort || ours.includes(suite.name)) return undefined;
  const agree =
    theirs.every((each) => ours.some((name) => isSame(name, each))) &&
    ours.every((name) => theirs.some((each) => isSame(name, each)));
  return agree ? undefined : said;
}

async function checkSuite(item: Item<'unit'>, suite: Suite, versions: readonly Version[]): Promise<Remark[]> {
  const { program, names } = await prepareSuite((versions[0] as Version).project, suite);
  if (!program.plan.hasMain || names.length === 0) return [];
  const subject = `${suite.name} in "${item.id}"`;
  const remarks: Remark[] = [];
  if (suite.witness?.tests.length === 0)
    remarks.push(warning(`${subject} cannot be split into tests, so it runs whole, as one case.`));
  let copies = -1;
  for (const { label, project } of versions) {
    const own = await runOwnRunner(project, suite, names.length);
    if (own.kind !== 'ran') {
      // A faulty copy may well not compile, or never end.
      if (copies >= 0) continue;
      const reason = own.kind === 'unbuilt' ? own.reason : OBSTACLES[own.kind];
      return [...remarks, warning(`${subject} could not be compared with its own runner. ${reason}`)];
    }
    const difference = await differenceIn(project, suite, own);
    if (difference && copies >= 0 && (await isUndefined(project, suite))) continue;
    if (difference) {
      const cure = 'Make each test stand alone, or run the suite as a "script" item.';
      return [...remarks, fault(`${subject} is not graded as it runs by itself. On ${label}, ${difference}. ${cure}`)];
    }
    copies += 1;
  }
  const tried = `the solution and ${plural(copies, 'faulty version')}`;
  return [...remarks, ok(`${subject} agrees with its own runner, on ${tried}.`)];
}

export async function checkSuites(assignment: Assignment, sandbox: Sandbox): Promise<Remark[]> {
  const items = itemsOf(assignment).filter((item) => item.kind === 'unit');
  if (items.length === 0) return [];
  if (!assignment.solutionPath) {
    const ids = listOf(items.map(({ id }) => `"${id}"`));
    return [
      warning(`Without a "solution", a test of ${ids} that a student's code keeps from running cannot be noticed.`),
    ];
  }
  await consultSolution(assignment, sandbox);
  const intake = await takeIn(assignment, assignment.solutionPath, sandbox);
  const versionsOf = onceEach(async (project: Project) => [
    { label: 'the solution', project },
    ...(await faultyCopies(project)),
  ]);
  const remarks: Remark[] = [];
  for (const item of items) {
    const versions = await versionsOf(intake.project(item.program));
    for (const suite of item.suites) {
      const found = await checkSuite(item, suite, versions).catch((error) => {
        if (error instanceof GraderFault) return [fault(error.message)];
        throw error;
      });
      remarks.push(...found);
    }
  }
  return remarks;
}
