import type { Suite } from '../../assignment/assignment.js';
import { isCFile } from '../../core/files.js';
import type { Limits } from '../../core/limits.js';
import { once, onceEach } from '../../core/once.js';
import { exitedWith, type Job, type Run } from '../../sandbox/run.js';
import type { Case } from '../case.js';
import type { Diagnostic } from '../diagnostics.js';
import type { FrameworkReport, Test } from '../frameworks/framework.js';
import { EXECUTABLE, type Project } from '../project.js';
import { reachesEnd } from '../run-case.js';
import type { Variant } from '../toolchain.js';
import { type SuiteBuild, SuiteBuilder } from './build.js';
import { filesForSuite, HARNESS, inUtf8, isMixedEncoding } from './harness.js';
import { type Plan, planFor } from './plan.js';
import { coursesFlags } from './test-objects.js';

export interface PreparedSuite {
  cases(limits: Limits): Case[];
  build(variant: Variant): Promise<SuiteBuild>;
  /** What the harness recorded. It has nothing to say about a test that crashed or was cut short. */
  readFailure(run: Run): Promise<TestFailure | undefined>;
}

export type TestFailure =
  | { kind: 'assertion'; place: string; condition: string }
  | ({ kind: 'framework' } & FrameworkReport)
  | { kind: 'unbuildable'; error: Diagnostic };

const prepared = onceEach((project: Project) => onceEach((suite: Suite) => prepare(...inOneEncoding(project, suite))));

/** Shared by the unit item and any memory item over it. Rejects with SuiteRefused. */
export const prepareSuite = (project: Project, suite: Suite): Promise<PreparedSuite> => prepared(project)(suite);

function inOneEncoding(project: Project, suite: Suite): [Project, Suite] {
  const own = [...project.own].flatMap(([path, content]) => (isCFile(path) ? content : []));
  if (!isMixedEncoding([...own, suite.source])) return [project, suite];
  const source = inUtf8(new Map([[suite.name, suite.source]])).get(suite.name) as Buffer;
  return [project.with(inUtf8(project.own)), { ...suite, source }];
}

async function prepare(project: Project, suite: Suite): Promise<PreparedSuite> {
  const plan = planFor(project.sandbox, project.program, suite);
  const tests = await plan.tests(await coursesFlags(project, suite.name));
  const files = await filesForSuite(project, plan, tests);
  const build = onceEach(async (variant: Variant): Promise<SuiteBuild> => {
    return tests.length > 0
      ? new SuiteBuilder(project, plan, files, variant).build()
      : { diagnostics: [], reasons: [] };
  });
  const data = [...project.provided, ...suite.support].filter(([path]) => !isCFile(path));

  function caseOf(test: Test, index: number, limits: Limits): Case {
    const namesakes = tests.slice(0, index).filter(({ name }) => name === test.name).length;
    const env = { ...suite.env, RUBRICATE_CASE: test.selector ?? test.name, RUBRICATE_NAMESAKES: String(namesakes) };
    const reachedEnd = (run: Run) => exitedWith(run, 0) && verdictOf(run) === `passed ${plan.nonce}\n`;
    async function job(variant: Variant, isInOrder: boolean): Promise<Job | undefined> {
      const { output } = await build(variant);
      if (!output) return undefined;
      return {
        command: [`./${EXECUTABLE}`],
        files: new Map([...data, [EXECUTABLE, output]]),
        env: isInOrder ? { ...env, RUBRICATE_IN_ORDER: '1' } : env,
        collect: [HARNESS.verdict],
        limits,
      };
    }
    const needsOrder = once(async () => {
      if (!plan.framework.runsInOrder || index === 0) return false;
      const passes = (isInOrder: boolean) =>
        reachesEnd(project.sandbox, { job: (variant) => job(variant, isInOrder), reachedEnd });
      return !(await passes(false)) && passes(true);
    });
    return {
      name: namesakes > 0 ? `${test.name} (${namesakes + 1})` : test.name,
      weight: 1,
      job: async (variant) => job(variant, await needsOrder()),
      reachedEnd,
    };
  }
  return {
    build,
    cases: (limits) => tests.map((test, index) => caseOf(test, index, limits)),
    readFailure: async (run) => readFailure(run, plan, await build('plain')),
  };
}

const verdictOf = (run: Run) => run.files.get(HARNESS.verdict)?.toString() ?? '';

function readFailure(run: Run, { framework }: Plan, build: SuiteBuild): TestFailure | undefined {
  const verdict = verdictOf(run);
  const [, place, condition] = /^assertion (.+?:\d+) (.*)/.exec(verdict) ?? [];
  if (place && condition) return { kind: 'assertion', place, condition };
  const error = build.reasons[Number(/^unbuildable (\d+)/m.exec(verdict)?.[1])];
  if (error) return { kind: 'unbuildable', error };
  const said = /^(.*?)(\nfailed|passed \w{24})\n/s.exec(verdict)?.[1];
  if (said === undefined) return undefined;
  return {
    kind: 'framework',
    ...(framework.readFailure?.(said, run) ?? { message: said, printed: String(run.stdout) }),
  };
}
