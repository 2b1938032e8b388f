import type { Command } from 'commander';
import { loadAssignment } from '../../assignment/load.js';
import { plural } from '../../core/text.js';
import { withRubric } from '../options.js';
import { printLines, runSummary } from '../run-summary.js';

export function addRescore(program: Command): void {
  withRubric(program.command('rescore'))
    .description("recompute a run's grades with today's points, policy and overrides; nothing is run or asked")
    .argument('<run>', 'the --out folder of a regrade')
    .action(run);
}

async function run(folder: string, flags: { rubric: string }): Promise<void> {
  const { assignmentForRun, rescore } = await import('../../class/rescore.js');
  const assignment = await assignmentForRun(await loadAssignment(flags.rubric), folder);
  const { rows, changed, unsure } = await rescore(assignment, folder);
  printLines([
    `Rescored ${plural(rows.length, 'submission')}, and ${plural(changed, 'score')} changed.`,
    unsure > 0 &&
      `An older Rubricate wrote ${plural(unsure, 'record')}, and cannot tell which items have changed since. If you changed a test or a question, run regrade.`,
    ...runSummary(assignment, folder, rows),
  ]);
}
