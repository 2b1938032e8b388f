/** Plants one slip at a time in the solution, and reports those that would cost a student nothing. */

import { type Assignment, hasCases, type Item, isMeasured, itemsOf, programsOf } from '../assignment/assignment.js';
import { measure } from '../checks/measure.js';
import { findCounterexample } from '../checks/probe.js';
import { inputsFor } from '../checks/probe-inputs.js';
import { testsIn } from '../checks/trials.js';
import { GraderFault } from '../core/errors.js';
import type { LineEdit } from '../core/repair.js';
import { plural, shorten } from '../core/text.js';
import { applied, distinctMutations, type Mutation, sourcesOf, withSources } from '../mutation/edit.js';
import { lineEdits, readable } from '../mutation/line-edits.js';
import { conditionMutations, constantMutations, deletions, operatorMutations } from '../mutation/operators.js';
import { withOutlines } from '../mutation/outline.js';
import { boundsAfter, runMutants, runOriginal } from '../mutation/run-mutants.js';
import { buildSchemata, type Mutant, mutantsAmong, type Schemata } from '../mutation/schemata.js';
import type { Tests } from '../mutation/trial.js';
import { takeIn } from '../pipeline/intake.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Project } from '../toolchain/project.js';
import { ok, type Remark, warning } from './trial.js';

const MOST_MUTANTS = 2000;
/** Confirming a survivor takes the course's own builds. */
const MOST_CONFIRMED = 80;
const KINDS = [operatorMutations, constantMutations, conditionMutations, deletions];

const spread = <Entry>(all: readonly Entry[], most: number) =>
  all.filter((_, index) => index % Math.ceil(all.length / most) === 0);

async function passingMutants(schemata: Schemata): Promise<Mutant[]> {
  let alive = schemata.mutants;
  for (const { job, accepts } of schemata.trials) {
    const own = await runOriginal(schemata, job);
    if (!own || !(await accepts(own.run))) continue;
    const bytes = Math.max(...[own.run.stdout, ...own.run.files.values()].map(({ length }) => length));
    const ids = alive.map(({ id }) => id);
    const results = await runMutants(schemata, job, ids, boundsAfter(own.steps, bytes));
    const passed = await Promise.all(ids.map((id) => results.get(id)).map((each) => !each || accepts(each.run)));
    alive = alive.filter((_, index) => passed[index]);
  }
  return alive;
}

/** The mutations that no case catches, in the order of the source. One build serves them all. */
function survivorsOf(solution: Project, tests: Tests): Promise<{ tried: number; survivors: Mutation[] }> {
  const sources = sourcesOf(solution);
  return withOutlines(solution, sources, async (outlines) => {
    const mutations = distinctMutations(
      sources,
      outlines.flatMap((outline) => KINDS.flatMap((kind) => [...kind(outline)])),
    );
    const wanted = spread(mutantsAmong(outlines, mutations), MOST_MUTANTS);
    const schemata = await buildSchemata(solution, tests, outlines, wanted);
    const tried = (schemata?.mutants ?? wanted).length;
    const alive = schemata ? await passingMutants(schemata) : wanted;
    const survivors = alive.map(({ mutation }) => mutation);
    const place = ({ edits: [edit] }: Mutation) =>
      [...sources.keys()].indexOf(edit?.file ?? '') * 2 ** 32 + (edit?.start ?? 0);
    return { tried, survivors: survivors.sort((a, b) => place(a) - place(b)) };
  });
}

async function earnsAll(items: readonly Item[], project: Project): Promise<boolean> {
  for (const item of items.filter(isMeasured)) {
    // An item that is left pending earns nothing yet.
    const found = await measure(item, project).catch((error) => {
      if (!(error instanceof GraderFault)) throw error;
    });
    if (found?.state !== 'graded' || found.fraction !== 1) return false;
  }
  return true;
}

async function catchingInput(probes: readonly Item<'probe'>[], project: Project): Promise<string | undefined> {
  for (const probe of probes) {
    const found = await findCounterexample(probe, project, await inputsFor(probe, project.sandbox).generated());
    if (found) return found.input;
  }
  return undefined;
}

function describe({ file, line, before, after }: LineEdit, input?: string): string {
  const change = /^[\s;]*$/.test(after) ? `without ${before.trim()}` : `${after.trim()}   (was: ${before.trim()})`;
  return `${file}:${line}: ${change}${input === undefined ? '' : `\n    Caught by the input ${JSON.stringify(shorten(readable(input), 200))}`}`;
}

async function checkProgram(items: readonly Item[], solution: Project): Promise<Remark[]> {
  const counted = items.filter(({ weight, inherits }) => weight > 0 && !inherits.includes('solution'));
  const probes = items.filter((item) => item.kind === 'probe');
  const otherChecks = counted.filter((item) => !hasCases(item));
  const tests = testsIn(counted.filter(hasCases), solution);
  const { tried, survivors } = await survivorsOf(solution, tests);
  const sources = sourcesOf(solution);
  const examined = spread(survivors, MOST_CONFIRMED);
  const [faulty, doubtful]: [string[], string[]] = [[], []];
  const reported = new Set<string>();
  for (const { edits } of examined) {
    const changed = applied(sources, edits);
    const mutant = withSources(solution, changed);
    const [edit] = lineEdits(sources, changed);
    if (!edit || !(await tests.arePassedBy(mutant))) continue;
    if (!(await earnsAll(otherChecks, mutant))) continue;
    const input = await catchingInput(probes, mutant);
    // Changes of one line that the same input catches are reported once.
    const key = JSON.stringify([edit.file, edit.line, input ?? edit.after]);
    if (!reported.has(key)) (input === undefined ? doubtful : faulty).push(describe(edit, input));
    reported.add(key);
  }

  const among = plural(tried, 'changed solution');
  const doubt =
    probes.length > 0
      ? 'No generated input tells them from the solution, so they may well be right'
      : 'Some may be right, and the others call for a case. With a probe item, its generator finds such cases';
  const remarks = [
    faulty.length > 0 &&
      warning(
        `Among ${among}, these are faulty, and only a probe catches them. Add their inputs as cases:\n${faulty.join('\n')}`,
      ),
    doubtful.length > 0 && warning(`Among ${among}, these pass every test. ${doubt}:\n${doubtful.join('\n')}`),
    examined.length < survivors.length &&
      warning(
        `Of the ${survivors.length} that no case caught, only ${examined.length} were examined. Add cases, and check again.`,
      ),
  ].filter((remark) => remark !== false);
  return remarks.length > 0 ? remarks : [ok(`The tests catch all ${among}.`)];
}

export async function checkMutants(assignment: Assignment, solutionPath: string, sandbox: Sandbox): Promise<Remark[]> {
  const intake = await takeIn(assignment, solutionPath, sandbox);
  const remarks: Remark[] = [];
  for (const program of programsOf(assignment)) {
    const items = itemsOf(assignment).filter((item) => isMeasured(item) && item.program === program);
    if (items.length > 0) remarks.push(...(await checkProgram(items, intake.project(program))));
  }
  return remarks;
}
