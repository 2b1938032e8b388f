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
  const { refuseForeignSheet, writeSheet } = await import('../../class/sheet.js');
  const { WHOLE, whileLocked } = await import('../../class/lock.js');
  const assignment = await assignmentForRun(await loadAssignment(flags.rubric), folder);
  await refuseForeignSheet(folder);
  await whileLocked(folder, WHOLE, async () => {
    const { changed, unsure } = await rescore(assignment, folder);
    const rows = await writeSheet(folder, assignment);
    printLines([
      `Rescored ${plural(rows.length, 'submission')}, and ${plural(changed, 'score')} changed.`,
      unsure > 0 &&
        `An older Rubricate wrote ${plural(unsure, 'record')}, and cannot tell which items have changed since. If you changed a test or a question, run regrade.`,
      ...(await runSummary(assignment, folder, rows)),
    ]);
  });
}
