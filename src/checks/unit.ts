import type { Item, Suite } from '../assignment/assignment.js';
import type { Graded } from '../core/finding.js';
import { shorten } from '../core/text.js';
import { diagnoseEnding, printed } from '../faults/explain.js';
import type { Case } from '../toolchain/case.js';
import { type Diagnostic, explainDiagnostics, isError } from '../toolchain/diagnostics.js';
import { describeEnding } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { planFor } from '../toolchain/unit/plan.js';
import { testedObjects } from '../toolchain/unit/student-objects.js';
import { type PreparedSuite, prepareSuite } from '../toolchain/unit/suite.js';
import { notBuilt } from './compile.js';
import { type CaseResult, type Failure, tally } from './tally.js';

export async function checkUnit(item: Item<'unit'>, project: Project): Promise<Graded> {
  async function runSuite(suite: Suite): Promise<CaseResult[]> {
    const prepared = await prepareSuite(project, suite);
    const results = prepared.cases(item.limits).map(async (test) => ({
      name: test.name,
      weight: test.weight,
      failure: await findFailure(project, test, prepared),
    }));
    return Promise.all(results);
  }

  const results = (await Promise.all(item.suites.map(runSuite))).flat();
  const compiled = await testedObjects(project, planFor(project.sandbox, project.program, item.suites[0] as Suite));
  const ownErrors = project.inOwnTerms(compiled.flatMap((file) => file.diagnostics)).filter(isError);
  if (ownErrors.length === 0) return tally(results, 'test');
  if (results.every(({ failure }) => failure)) return notBuilt(ownErrors, project, 'these tests could not run');
  const partial = await tally(results, 'test');
  const { feedback = [] } = notBuilt(ownErrors, project, 'the functions in that file are missing');
  return partial.fraction === 1 ? partial : { ...partial, feedback: [...(partial.feedback ?? []), ...feedback] };
}

async function findFailure(project: Project, test: Case, suite: PreparedSuite): Promise<Failure | undefined> {
  const job = await test.job('plain');
  if (!job) return cannotBuild((await suite.build('plain')).diagnostics[0], project);
  const run = await project.sandbox.run(job);
  if (test.reachedEnd(run)) return undefined;

  const recorded = await suite.readFailure(run);
  switch (recorded?.kind) {
    case 'assertion':
      return {
        summary: `This check was false: ${shorten(recorded.condition, 300)} (${recorded.place}).`,
        details: () => printed('Your code printed', run.stdout),
      };
    case 'framework': {
      const message = recorded.message.trim();
      const [first = '', ...rest] = message.split('\n');
      return {
        summary: shorten(first, 300) || 'A check failed.',
        fact: shorten(rest.join(' '), 300),
        details: () => [
          ...printed('The test says', rest.length > 0 ? message : ''),
          ...printed('Your code printed', recorded.printed),
        ],
      };
    }
    case 'unbuildable':
      return cannotBuild(recorded.error, project);
  }
  if (run.ending.kind === 'exit') {
    return {
      summary: `The test never reached its end: your code ended the whole program, with exit status ${run.ending.status}. A function should return to its caller.`,
      details: () => [
        ...printed('Your code printed', run.stdout),
        ...printed('Its error messages (stderr)', run.stderr),
      ],
    };
  }
  return {
    summary: `The test ${describeEnding(run.ending, job.limits).what}.`,
    explain: () => diagnoseEnding(project, test, job, run),
  };
}

function cannotBuild(found: Diagnostic | undefined, project: Project): Failure {
  const [placed] = project.inOwnTerms(found ? [found] : []);
  const error = placed?.at && project.own.has(placed.at.file) ? placed : found;
  if (error?.undefinedName) {
    return {
      summary: `It needs ${error.undefinedName}, which your code does not define. ${error.undefinedName.includes('(') ? 'Check the spelling, the parameters, and the class or namespace.' : 'Check the spelling, and that it is not static.'}`,
    };
  }
  if (error?.at && project.own.has(error.at.file)) {
    return {
      summary: `It does not compile with your ${error.at.file}.`,
      details: () => explainDiagnostics([error], project.own),
    };
  }
  return {
    summary: `It does not compile with your code (${shorten(error?.message ?? '', 300)}). Compare your file names and declarations with those in the assignment.`,
  };
}
