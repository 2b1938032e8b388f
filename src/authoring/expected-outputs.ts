/** Writes expected outputs from the solution. */
import { relative, resolve } from 'node:path';
import fs from 'fs-extra';
import { type Assignment, type IoCase, type Item, itemsOf } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import { excerpt } from '../core/text.js';
import { takeIn } from '../pipeline/intake.js';
import type { Sandbox } from '../sandbox/run.js';
import { programCase } from '../toolchain/case.js';
import { describeAll } from '../toolchain/diagnostics.js';
import { endingForStaff } from '../toolchain/endings.js';
import type { Project } from '../toolchain/project.js';
import { runCase } from '../toolchain/run-case.js';

export async function solutionOutput(
  project: Project,
  item: Pick<Item<'io'>, 'limits'>,
  ioCase: IoCase,
): Promise<Buffer> {
  const ran = await runCase(project.sandbox, programCase(project, ioCase, item.limits));
  if (!ran)
    throw new UsageError(
      `The solution does not compile:\n${describeAll((await project.executable('plain')).diagnostics)}`,
    );
  if (ran.reachedEnd()) return ran.run.stdout;
  const ending = ran.isStoppedBySanitizer
    ? `was stopped by the sanitizer:\n${excerpt(ran.errors.trim(), 6)}`
    : `${endingForStaff(ran.run, item.limits)}.`;
  throw new UsageError(`On "${ioCase.name}" the solution ${ending}`);
}

/** Resolves to the files that changed. It writes none unless every case has run to its proper end. */
export async function updateOutputs(assignment: Assignment, sandbox: Sandbox): Promise<string[]> {
  if (!assignment.solutionPath) throw new UsageError('--update needs a "solution" in the rubric.');
  const intake = await takeIn(assignment, assignment.solutionPath, sandbox);
  const outputs = new Map<string, Buffer>();
  for (const item of itemsOf(assignment).filter((each) => each.kind === 'io')) {
    for (const ioCase of item.cases) {
      // A pattern is not an output.
      if (!ioCase.stdoutFile || ioCase.comparison.mode === 'regex') continue;
      outputs.set(
        resolve(assignment.folder, ioCase.stdoutFile),
        await solutionOutput(intake.project(item.program), item, ioCase),
      );
    }
  }
  const changed = [...outputs].filter(
    ([path, output]) => !(fs.existsSync(path) && output.equals(fs.readFileSync(path))),
  );
  for (const [path, output] of changed) await fs.outputFile(path, output);
  return changed.map(([path]) => relative(assignment.folder, path));
}
