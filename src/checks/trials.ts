/** The cases of io and unit items, for code that tries many versions of a program and needs no feedback. */
import type { Checker, IoCase, Item } from '../assignment/assignment.js';
import { onceEach } from '../core/once.js';
import type { Tests, Trial } from '../mutation/trial.js';
import { type Case, programCase } from '../toolchain/case.js';
import { isError } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { testProgram } from '../toolchain/unit/program.js';
import { prepareSuite } from '../toolchain/unit/suite.js';
import { prepareChecker } from './checker.js';
import { compilerDiagnostics } from './compile.js';
import { checkOutputs, tryCase } from './io.js';

type IoCases = Pick<Item<'io'>, 'kind' | 'cases' | 'limits'>;
type TestItem = IoCases | Item<'unit'>;

async function* unitCases(item: Item<'unit'>, project: Project) {
  for (const suite of item.suites) yield* (await prepareSuite(project, suite)).quickCases();
}

/** `original` is the project that the versions derive from. */
export function testsIn(items: readonly TestItem[], original: Project): Tests {
  const checkerFor = onceEach((checker: Checker) => prepareChecker(original.sandbox, checker));

  async function ioTrial(item: IoCases, ioCase: IoCase, project: Project): Promise<Trial | undefined> {
    const runnable = programCase(project, ioCase, item.limits);
    const job = await runnable.job('plain');
    const checker = ioCase.checker && (await checkerFor(ioCase.checker));
    // A run of many mutants at once does not keep standard error, so only `arePassedBy` compares it.
    const checked = { ...ioCase, stderr: undefined };
    return (
      job && {
        job,
        expected: ioCase.comparison.mode === 'regex' ? undefined : ioCase.stdout?.toString('latin1'),
        isCostly: checker !== undefined,
        accepts: async (run) =>
          runnable.reachedEnd(run) && !(await checkOutputs(checked, run, original.files, checker)),
      }
    );
  }

  async function trialsOf(project: Project): Promise<Trial[] | undefined> {
    const trials: (Trial | undefined)[] = [];
    for (const item of items) {
      if (item.kind === 'io') {
        for (const ioCase of item.cases) if (!ioCase.steps) trials.push(await ioTrial(item, ioCase, project));
        continue;
      }
      for await (const test of unitCases(item, project)) {
        const job = await test.job('plain');
        trials.push(job && { job, accepts: async (run) => test.reachedEnd(run) });
      }
    }
    return trials.every((trial) => trial !== undefined) ? trials : undefined;
  }

  async function arePassedBy(project: Project): Promise<boolean> {
    if ((await compilerDiagnostics(project)).some(isError)) return false;
    for (const item of items) {
      if (item.kind === 'io') {
        for (const ioCase of item.cases) if (await tryCase(item, project, ioCase)) return false;
        continue;
      }
      for (const suite of item.suites) if (!(await (await prepareSuite(project, suite)).passes())) return false;
    }
    return true;
  }

  async function casesOf(project: Project): Promise<Case[]> {
    const cases: Case[] = [];
    for (const item of items) {
      if (item.kind === 'io') cases.push(...item.cases.map((ioCase) => programCase(project, ioCase, item.limits)));
      else for await (const test of unitCases(item, project)) cases.push(test);
    }
    return cases;
  }
  return { trialsOf, arePassedBy, casesOf };
}

/** The different things that the items expect: outputs, and the lines of unit tests that check something. */
export function answersIn(items: readonly TestItem[]): string[] {
  const answers = items.flatMap((item) => {
    if (item.kind === 'unit')
      return item.suites.flatMap(
        ({ source }) => source.toString('latin1').match(/^[^#\n]*(assert|expect|check|require)\w*\s*\(.*/gim) ?? [],
      );
    return item.cases.map(({ stdout, outputs, steps = [] }) => {
      const said = steps.flatMap((step) => (step.kind === 'expect' ? step.text : []));
      return Buffer.concat([...(stdout ? [stdout] : []), ...outputs.values(), ...said]).toString('latin1');
    });
  });
  return [...new Set(answers)];
}

/** The functions that unit tests call, and that the project does not define. */
export async function missingNames(items: readonly TestItem[], project: Project): Promise<string[]> {
  const suites = items.flatMap((item) => (item.kind === 'unit' ? item.suites : []));
  const builds = await Promise.all(suites.map(async (suite) => (await testProgram(project, suite)).build('plain')));
  return builds.flatMap(({ reasons }) => reasons.flatMap(({ undefinedName }) => undefinedName?.match(/^\w+/) ?? []));
}
