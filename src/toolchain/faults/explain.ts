import { GraderFault } from '../../core/errors.js';
import { type Block, listing, prose } from '../../core/finding.js';
import { excerpt } from '../../core/text.js';
import type { Job, Run } from '../../sandbox/run.js';
import type { Case } from '../case.js';
import { quoteSource } from '../diagnostics.js';
import { describeEnding } from '../endings.js';
import type { Project } from '../project.js';
import { describeFault, type Fault } from './fault.js';
import { readSanitizerReport, withSanitizers } from './sanitizers.js';

/** Says why a run did not end by itself. A crash is run again, to find its line and the output that it lost. */
export async function explainEnding(project: Project, failed: Case, job: Job, run: Run): Promise<Block[]> {
  const { causes } = describeEnding(run.ending, job.limits);
  const usualCauses = causes ? [prose(causes)] : [];
  if (run.ending.kind !== 'signal') return [...usualCauses, ...printed('It printed', run.stdout)];

  const [fault, unbuffered] = await Promise.all([
    optional(locateCrash(project, failed)),
    optional(project.sandbox.run({ ...job, command: ['stdbuf', '-o0', ...job.command] })),
  ]);
  const stdout = unbuffered?.ending.kind === 'signal' ? unbuffered.stdout : run.stdout;
  return [
    ...(fault ? [prose(describeFault(fault)), ...quoteSource(fault.at, project.own)] : usualCauses),
    ...printed('Before the crash it printed', stdout),
    ...printed('On standard error', run.stderr),
  ];
}

export function printed(label: string, output: Buffer | string): Block[] {
  return output.length > 0 ? [listing(label, excerpt(output.toString()))] : [];
}

async function locateCrash(project: Project, failed: Case): Promise<Fault | undefined> {
  const job = await failed.job('sanitized');
  if (!job) return undefined;
  const run = await project.sandbox.run(withSanitizers(job, false));
  return readSanitizerReport(run.stderr.toString(), project.own);
}

/** The case has failed either way, so a missing tool costs the explanation and not the result. */
function optional<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error) => {
    if (error instanceof GraderFault) return undefined;
    throw error;
  });
}
