/** Runs each script on the solution, to learn what a whole report holds and whether the script works at all. */
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import type { SolutionRun } from '../assignment/kinds/script.js';
import { failedCases } from '../core/measurement.js';
import type { Project } from '../toolchain/project.js';
import { scoresIn } from './driver-score.js';
import { lackingIn } from './lacking.js';
import { failsToCompile, gradeRun, runScript } from './script.js';
import type { Inquiry } from './witness.js';

export function scriptInquiries(assignment: Assignment): Inquiry<SolutionRun>[] {
  return itemsOf(assignment)
    .filter((item) => item.kind === 'script')
    .map((item) => ({
      name: `script ${item.id}`,
      items: [item.id],
      program: item.program,
      observe: (solution) => runOnSolution({ ...item, solutionRun: undefined }, solution),
      // The cause may be a package that is yet to be installed, which changes no key.
      mayChange: ({ fails }) => fails,
      apply(seen) {
        item.solutionRun = seen;
      },
    }));
}

async function runOnSolution(item: Item<'script'>, solution: Project): Promise<SolutionRun> {
  const ran = await runScript(item, solution);
  const { fraction, measured } = await gradeRun(item, solution, ran);
  const tests = ran.report?.tests.map(({ name, number, weight, isHidden, isSkipped }) => ({
    name,
    number,
    weight,
    isHidden,
    isSkipped,
  }));
  return {
    fails: fraction === 0 || (fraction < 1 && failedCases(measured).some(({ credit }) => credit === 0)),
    builds: !(await failsToCompile(solution)),
    lacks: lackingIn(ran.run, solution.own),
    tests: tests?.length ? tests : undefined,
    matches: scoresIn(item, ran.run).length || undefined,
  };
}
