import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { type Graded, listing, prose } from '../core/finding.js';
import { excerpt } from '../core/text.js';
import { EXECUTABLE } from '../toolchain/case.js';
import { describeEnding } from '../toolchain/endings.js';
import { runAsBuilt } from '../toolchain/faults/course-sanitizers.js';
import type { Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { readReportedScore } from './reported-score.js';
import { verdict } from './tally.js';

/** What a shell answers when a command is not there, or cannot be executed. */
const NOT_STARTED = [126, 127];

export async function checkScript(item: Item<'script'>, project: Project): Promise<Graded> {
  const { output, diagnostics } = await project.executable('plain');
  const built = output ? [[project.program.make?.program ?? EXECUTABLE, output] as const] : [];
  const files = new Map([...project.files, ...built, ...item.support]);
  const { run } = await runAsBuilt(project.sandbox, { command: item.command, files, limits: item.limits, tool: true });
  const stderr = excerpt(run.stderr.toString(), 5);

  if (run.ending.kind !== 'exit') {
    const { what, causes } = describeEnding(run.ending, item.limits);
    const review = `The script ${what}. That earned 0, but may be the script's fault.`;
    return { ...verdict(false, `The check of your code ${what}.`, causes ? [prose(causes)] : []), review };
  }
  if (NOT_STARTED.includes(run.ending.status)) {
    if (!output && stderr.includes(project.program.make?.program ?? EXECUTABLE))
      return notBuilt(diagnostics, project, 'this check could not run');
    throw new GraderFault(`The script could not start a command. Check "support" and "packages". ${stderr}`);
  }
  const { score, message } = readReportedScore(run, 'The script');
  const headline = score === 1 ? 'Passed.' : score > 0 ? 'Partly passed.' : 'Not passed.';
  return {
    state: 'graded',
    fraction: score,
    feedback: [prose(headline), ...(message ? [listing('The check says', excerpt(message, 40, 400))] : [])],
    facts: headline,
    review:
      score < 1 && !message && stderr
        ? `The script failed without a message. Its standard error: ${stderr}`
        : undefined,
  };
}
