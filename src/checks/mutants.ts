/** Grades a student's tests by the faulty solutions that they catch. What those runs print is never shown. */
import { posix } from 'node:path';
import type { Item, Suite } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Files } from '../core/files.js';
import { type Graded, prose } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import { listOf, plural } from '../core/text.js';
import type { Sandbox } from '../sandbox/run.js';
import type { Case } from '../toolchain/case.js';
import { describeAll, explainDiagnostics, isError } from '../toolchain/diagnostics.js';
import { SuiteRefused } from '../toolchain/frameworks/framework.js';
import { Project } from '../toolchain/project.js';
import { planFor } from '../toolchain/unit/plan.js';
import { testedObjects } from '../toolchain/unit/student-objects.js';
import { prepareSuite } from '../toolchain/unit/suite.js';
import { checkMemory } from './memory.js';
import { verdict } from './tally.js';

const MOST_TESTS = 200;
const MOST_KILOBYTES = 200;

/** The solution and its mutants are compiled once for a whole class. */
const projects = new WeakMap<Sandbox, Map<Files<Buffer>, Project>>();

export async function checkMutants(item: Item<'mutants'>, project: Project): Promise<Graded> {
  const name = posix.basename(item.tests);
  const source = project.own.get(item.tests) ?? [...project.own].find(([path]) => posix.basename(path) === name)?.[1];
  if (!source) return verdict(false, `${item.tests} is missing. Hand in your tests in a file of that name.`);
  if (source.length > MOST_KILOBYTES * 1024)
    return verdict(false, `${name} is larger than the limit of ${MOST_KILOBYTES} KB.`);
  const suite = {
    name,
    source,
    support: item.support,
    siblings: new Map(),
    framework: item.framework,
    env: item.env,
    isStudents: true,
  };
  try {
    return await tryTests(item, suite, project.sandbox);
  } catch (error) {
    if (error instanceof SuiteRefused) return verdict(false, error.message);
    throw error;
  }
}

async function tryTests(item: Item<'mutants'>, suite: Suite, sandbox: Sandbox): Promise<Graded> {
  const solution = await courseProject(item, item.solution, 'The solution', suite, sandbox);
  const prepared = await prepareSuite(solution, suite);
  const { diagnostics, reasons } = await prepared.build('plain');
  const errors = [...diagnostics, ...reasons];
  if (errors.length > 0) {
    const shown = errors.filter(({ at }) => !at || at.file === suite.name).slice(0, 1);
    const headline = `${suite.name} does not compile with the course's solution. Use only what the assignment describes.`;
    return verdict(false, headline, explainDiagnostics(shown, new Map([[suite.name, suite.source]])));
  }
  const tests = prepared.cases(item.limits);
  if (tests.length > MOST_TESTS) return verdict(false, `${suite.name} has more than the limit of ${MOST_TESTS} tests.`);
  const passed = await Promise.all(tests.map((test) => passes(test, sandbox)));
  const wrong = tests.filter((_, index) => !passed[index]).map(({ name }) => name);
  if (wrong.length > 0) {
    return verdict(
      false,
      `Your tests must pass on correct code, and ${listOf(wrong)} did not. Check the expected values against the assignment.`,
    );
  }

  const cleanRuns = onceEach(async (project: Project) => {
    const workloads = [{ id: item.id, label: item.title, limits: item.limits, suites: [suite] }];
    return (await checkMemory({ ...item, kind: 'memory', tool: 'sanitizers', workloads }, project)).cases ?? [];
  });
  async function isCaught(mutant: Project): Promise<boolean> {
    for (const test of (await prepareSuite(mutant, suite)).cases(item.limits))
      if (!(await passes(test, sandbox))) return true;
    // A leak or an overflow counts too, in a test that has none with the solution.
    const [before, after] = [await cleanRuns(solution), await cleanRuns(mutant)];
    return before.some((credit, index) => credit === 1 && after[index] === 0);
  }
  const missed: string[] = [];
  const cases: number[] = [];
  for (const { name, files } of item.mutants) {
    const caught = await isCaught(await courseProject(item, files, `The faulty version "${name}"`, suite, sandbox));
    if (!caught) missed.push(name);
    cases.push(Number(caught));
  }
  const caught = cases.length - missed.length;
  const headline = `Your tests pass on correct code, and catch ${caught} of ${plural(cases.length, 'faulty version')}.`;
  const leaks = missed.length > 0 && (await cleanRuns(solution)).includes(0);
  const advice = [
    ...(missed.length > 0
      ? [`They miss ${listOf(missed, 20)}. Add tests for the cases that you have not tried yet.`]
      : []),
    ...(leaks
      ? ['Some of your tests leak or misuse memory even on correct code, so they cannot catch such a fault.']
      : []),
  ];
  return { ...verdict(true, headline, advice.map(prose)), fraction: caught / cases.length, cases };
}

async function passes(test: Case, sandbox: Sandbox): Promise<boolean> {
  const job = await test.job('plain');
  if (!job) throw new GraderFault('The tests compile with the solution, but not with a faulty version of it.');
  return test.reachedEnd(await sandbox.run(job));
}

async function courseProject(
  item: Item<'mutants'>,
  files: Files<Buffer>,
  label: string,
  suite: Suite,
  sandbox: Sandbox,
) {
  const known = projects.get(sandbox) ?? new Map<Files<Buffer>, Project>();
  const project = known.get(files) ?? new Project(sandbox, item.program, files);
  projects.set(sandbox, known.set(files, project));
  const objects = await testedObjects(project, planFor(sandbox, item.program, suite));
  const errors = objects.flatMap(({ diagnostics }) => diagnostics).filter(isError);
  if (errors.length > 0) throw new GraderFault(`${label} does not compile: ${describeAll(errors)}`);
  return project;
}
