import type { Item, Suite } from '../assignment/assignment.js';
import { shorten } from '../core/text.js';
import type { Case } from '../toolchain/case.js';
import { type Diagnostic, isError } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { runCase } from '../toolchain/run-case.js';
import { planFor } from '../toolchain/unit/plan.js';
import { testedObjects } from '../toolchain/unit/student-objects.js';
import { type PreparedSuite, prepareSuite } from '../toolchain/unit/suite.js';
import { compilerFault, notBuilt } from './compile.js';
import { type CaseResult, type FailedCase, type Measured, tally } from './measured.js';
import { excerptIfAny } from './shown.js';
import { stoppedCase } from './stopped.js';

export type TestFault =
  /** `place` is in the course's tests. */
  | { kind: 'assertion-false'; condition: string; place: string }
  | { kind: 'check-failed'; message: string; detail: string }
  | { kind: 'exited-during-test'; status: number }
  | { kind: 'not-defined'; name: string }
  | { kind: 'file-does-not-compile'; file: string }
  | ({ kind: 'test-does-not-compile' } & Pick<Diagnostic, 'message' | 'cause'>);

export async function checkUnit(item: Item<'unit'>, project: Project): Promise<Measured> {
  async function runSuite(suite: Suite): Promise<CaseResult[]> {
    const prepared = await prepareSuite(project, suite);
    const results = prepared.cases(item.limits).map(async (test) => ({
      name: test.name,
      weight: test.weight,
      failed: await tryTest(project, test, prepared),
    }));
    return Promise.all(results);
  }

  const results = (await Promise.all(item.suites.map(runSuite))).flat();
  const compiled = await testedObjects(project, planFor(project.sandbox, project.program, item.suites[0] as Suite));
  const ownErrors = project.inOwnTerms(compiled.flatMap((file) => file.diagnostics)).filter(isError);
  if (ownErrors.length > 0 && results.every(({ failed }) => failed)) return notBuilt(ownErrors, project, 'tests');
  // A file that does not compile matters only where a test has failed.
  const faults = results.some(({ failed }) => failed) ? ownErrors.slice(0, 1).map(compilerFault) : [];
  return tally(results, { kind: 'cases-run', of: 'tests' }, { faults, own: project.own });
}

async function tryTest(project: Project, test: Case, suite: PreparedSuite): Promise<FailedCase | undefined> {
  const ran = await runCase(project.sandbox, test);
  if (!ran) return cannotBuild((await suite.build('plain')).diagnostics[0], project);
  if (ran.reachedEnd()) return undefined;

  const { run, isStoppedBySanitizer } = ran;
  // A leak is found only after the test has passed. A check that failed before then comes first.
  const hadPassed = isStoppedBySanitizer && test.reachedEnd({ ...run, ending: { kind: 'exit', status: 0 } });
  const recorded = hadPassed ? undefined : await suite.readFailure(run);
  switch (recorded?.kind) {
    case 'assertion':
      return {
        fault: { kind: 'assertion-false', condition: shorten(recorded.condition, 300), place: recorded.place },
        examine: () => ({ stdout: excerptIfAny(run.stdout) }),
      };
    case 'framework': {
      const message = recorded.message.trim();
      const [first = '', ...rest] = message.split('\n');
      return {
        fault: { kind: 'check-failed', message: shorten(first, 300), detail: shorten(rest.join(' '), 300) },
        examine: () => ({
          message: excerptIfAny(rest.length > 0 ? message : ''),
          stdout: excerptIfAny(recorded.printed),
        }),
      };
    }
    case 'unbuildable':
      return cannotBuild(recorded.error, project);
  }
  if (run.ending.kind !== 'exit' || isStoppedBySanitizer) return stoppedCase('test-stopped', project, test, ran);
  return {
    fault: { kind: 'exited-during-test', status: run.ending.status },
    examine: () => ({ stdout: excerptIfAny(run.stdout), stderr: excerptIfAny(run.stderr) }),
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
