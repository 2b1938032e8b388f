/** Whether the measured items tell the solution from an empty program, within limits that suit Gradescope. */

import { type Assignment, type Item, isMeasured, itemsOf } from '../assignment/assignment.js';
import type { Finding } from '../core/finding.js';
import { wallSeconds } from '../core/limits.js';
import { duration, percent } from '../core/text.js';
import type { Services } from '../pipeline/assessment.js';
import { consultSolution } from '../pipeline/witness.js';
import { feedbackOn } from '../report/finding.js';
import { render } from '../report/render.js';
import type { Job, Run } from '../sandbox/run.js';
import { emptyProgram } from './skeleton.js';
import { fault, gradeFiles, gradePath, ok, type Remark, warning, withItems } from './trial.js';

/** The smallest container, less what the grader itself takes. */
const GRADESCOPE = { cpus: 0.5, megabytes: 450, seconds: 570 };
/** A student's sound program may well take twice what the solution does. */
const HEADROOM = 2;

const isPassed = (finding?: Finding) => finding?.state === 'graded' && finding.fraction === 1;

export async function checkTests(assignment: Assignment, solutionPath: string, services: Services): Promise<Remark[]> {
  const items = itemsOf(assignment).filter(isMeasured);
  if (items.length === 0) return [];
  // Asking the solution tries each suite whole, which may go beyond the limits for one test. No student's run does that.
  await consultSolution(
    withItems(
      assignment,
      items.filter(({ needs }) => needs.suites),
    ),
    services.sandbox,
  );
  const runs: [Job, Run][] = [];
  async function run(job: Job): Promise<Run> {
    const result = await services.sandbox.run(job);
    if (!job.tool && job.command[0] !== 'nm') runs.push([job, result]);
    return result;
  }
  const { findings } = await gradePath(withItems(assignment, items), solutionPath, {
    ...services,
    sandbox: { run, cache: services.sandbox.cache },
  });
  const shortfalls = items.flatMap((item) => {
    const finding = findings.get(item.id) as Finding;
    if (isPassed(finding)) return [];
    return fault(
      `The solution does not pass "${finding.id}":\n${[render(feedbackOn(assignment, item, finding), 'text'), finding.review].filter(Boolean).join('\n')}`,
    );
  });
  if (shortfalls.length > 0) return shortfalls;
  return [
    ok('The solution passes every test.'),
    ...(await checkEmptyProgram(assignment, items, services)),
    ...checkLimits(runs),
  ];
}

async function checkEmptyProgram(assignment: Assignment, items: Item[], services: Services): Promise<Remark[]> {
  const { findings } = await gradeFiles(withItems(assignment, items), emptyProgram(assignment), services);
  const passed = items.filter(({ id }) => isPassed(findings.get(id)));
  if (passed.length === itemsOf(assignment).length)
    return [fault('An empty program earns full marks. Add cases with an expected output.')];
  const toothless = passed.filter(({ subject, weight }) => weight > 0 && subject !== 'build');
  return [
    ok('An empty program does not earn full marks.'),
    ...toothless.map(({ id }) =>
      warning(`An empty program passes "${id}". To prevent that, give it "requires" on an item with tests.`),
    ),
  ];
}

/** What a student earns by handing the starter back. */
export async function checkStarter(assignment: Assignment, services: Services): Promise<Remark[]> {
  const items = itemsOf(assignment).filter(isMeasured);
  if (items.length === 0 || assignment.starter.size === 0) return [];
  const { findings } = await gradeFiles(withItems(assignment, items), assignment.handedOut, services);
  const worthSomething = itemsOf(assignment).filter(({ weight }) => weight > 0);
  if (worthSomething.every(({ id }) => isPassed(findings.get(id))))
    return [fault('The starter earns full marks. See that it is not the solution, and add tests that it fails.')];
  const remarks = items.flatMap(({ id, subject, weight }) => {
    const finding = findings.get(id) as Finding;
    if (finding.state === 'pending') return warning(`The starter leaves "${id}" pending. ${finding.review}`);
    if (finding.state !== 'graded' || finding.fraction === 0 || weight === 0 || subject === 'build') return [];
    return warning(`The starter earns ${percent(finding.fraction)} of "${id}".`);
  });
  return remarks.length > 0 ? remarks : [ok('The starter passes no test that is worth points.')];
}

/** For a rubric that names no solution. */
export function checkUnwitnessed(assignment: Assignment): Remark[] {
  return itemsOf(assignment).flatMap((item) =>
    'report' in item && item.report
      ? warning(
          `Without a "solution", a test that is missing from the report of "${item.id}" cannot be noticed. Code that crashes or exits may then earn full marks.`,
        )
      : [],
  );
}

function checkLimits(runs: readonly [Job, Run][]): Remark[] {
  const plain = runs.filter(([job]) => !job.alone);
  const remarks = plain.flatMap(([{ limits }, { used }]) => [
    used.seconds * HEADROOM > limits.time &&
      fault(
        `The solution takes over half of a time limit of ${limits.time} s, which is not safe on half a CPU. Raise "limits.time".`,
      ),
    (used.seconds * HEADROOM) / GRADESCOPE.cpus > wallSeconds(limits) &&
      limits.wall &&
      fault(`A wall limit of ${limits.wall} s is not safe on half a CPU. Raise "limits.wall".`),
    used.megabytes * HEADROOM > limits.memory &&
      warning(`The solution takes over half of a memory limit of ${limits.memory} MB.`),
    limits.memory > GRADESCOPE.megabytes &&
      warning(`A memory limit of ${limits.memory} MB needs a larger container than Gradescope's default.`),
  ]);
  const worst = runs.reduce(
    (sum, [{ limits, standsFor = 0 }]) =>
      sum + (1 + standsFor) * Math.min(wallSeconds(limits), limits.time / GRADESCOPE.cpus),
    0,
  );
  if (worst > GRADESCOPE.seconds) {
    remarks.push(
      warning(
        `On half a CPU, a program that never ends would take ${duration(worst)}, and leave items pending after Gradescope's default of 10 minutes. Lower "limits.time", or raise that time-out.`,
      ),
    );
  }
  const distinct = [...new Map(remarks.flatMap((remark) => (remark ? [[remark.text, remark] as const] : []))).values()];
  return distinct.length > 0 ? distinct : [ok('The limits are safe on half a CPU.')];
}
