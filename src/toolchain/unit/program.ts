/** A suite, linked with one project's code, and the runs that can be asked of it. */
import type { Suite } from '../../assignment/assignment.js';
import { isCFile } from '../../core/files.js';
import { onceEach } from '../../core/once.js';
import { exitedWith, type Job, type Run } from '../../sandbox/run.js';
import type { TestFunction } from '../frameworks/framework.js';
import { EXECUTABLE, type Project } from '../project.js';
import { type CaseRun, runCase } from '../run-case.js';
import type { Variant } from '../toolchain.js';
import { type SuiteBuild, SuiteBuilder } from './build.js';
import { filesForSuite, inUtf8, isMixedEncoding } from './harness.js';
import { type Plan, planFor } from './plan.js';
import { coursesFlags } from './test-objects.js';
import { CHOSEN_FILE, chosenFile, readVerdict, type Selection, VERDICT_FILE, type Verdict } from './verdict.js';

export interface Attempt {
  selection: Selection;
  ran: CaseRun;
  verdict: Verdict;
}

export interface TestProgram {
  plan: Plan;
  functions: readonly TestFunction[];
  build(variant: Variant): Promise<SuiteBuild>;
  job(selection: Selection, variant: Variant, limits?: Suite['limits']): Promise<Job | undefined>;
  passes(selection: Selection, run: Run): boolean;
  /** Nothing, where the program does not build. */
  attempt(selection: Selection): Promise<Attempt | undefined>;
}

function inOneEncoding(project: Project, suite: Suite): [Project, Suite] {
  const own = [...project.own].flatMap(([path, content]) => (isCFile(path) ? content : []));
  if (!isMixedEncoding([...own, suite.source])) return [project, suite];
  const source = inUtf8(new Map([[suite.name, suite.source]])).get(suite.name) as Buffer;
  return [project.with(inUtf8(project.own)), { ...suite, source }];
}

const builds = onceEach((project: Project) =>
  onceEach(async (plan: Plan) => {
    const functions = await plan.functions(await coursesFlags(project, plan.suite.name));
    const files = await filesForSuite(project, plan, functions);
    const build = onceEach(async (variant: Variant): Promise<SuiteBuild> => {
      if (plan.paths.length === 0) return { diagnostics: [], reasons: [] };
      return new SuiteBuilder(project, plan, files, functions, variant).build();
    });
    return { functions, build };
  }),
);

export const dataFor = (project: Project, suite: Suite): [string, Buffer][] => [
  ...[...project.provided].filter(([path]) => !isCFile(path)),
  ...suite.data,
];

/** Rejects with SuiteRefused. */
export async function testProgram(given: Project, written: Suite): Promise<TestProgram> {
  const [project, suite] = inOneEncoding(given, written);
  const plan = planFor(project.sandbox, project.program, suite);
  const { functions, build } = await builds(project)(plan);
  const data = dataFor(project, suite);
  const verdictOf = (selection: Selection, run: Run) =>
    readVerdict(
      run,
      selection,
      plan.nonce,
      (file) => project.own.has(file.replace(/^\.\//, '')) && file !== suite.name,
    );
  const passes = (selection: Selection, run: Run) => exitedWith(run, 0) && verdictOf(selection, run).hasPassed;

  async function job(selection: Selection, variant: Variant, limits = suite.limits): Promise<Job | undefined> {
    const { output } = await build(variant);
    return (
      output && {
        command: [`./${EXECUTABLE}`],
        files: new Map([...data, [CHOSEN_FILE, Buffer.from(chosenFile(selection))], [EXECUTABLE, output]]),
        env: suite.env,
        collect: [VERDICT_FILE],
        limits,
        standsFor: selection.runsToEnd === undefined ? 0 : selection.tests?.length,
      }
    );
  }
  async function attempt(selection: Selection): Promise<Attempt | undefined> {
    const ran = await runCase(project.sandbox, {
      job: (variant) => job(selection, variant),
      reachedEnd: (run) => passes(selection, run),
    });
    return ran && { selection, ran, verdict: verdictOf(selection, ran.run) };
  }
  return { plan, functions, build, job, passes, attempt };
}
