import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { listOf, plural } from '../../core/text.js';
import { missingSetting } from '../../model/open-chat.js';
import { maximumOf } from '../../policy/score.js';
import { remarksText, withTrialServices } from '../authoring.js';
import { type CommonFlags, setUp, withModel } from '../options.js';

interface Flags extends CommonFlags {
  update?: boolean;
  mutants?: boolean;
  sandbox: boolean;
}

export function addCheck(program: Command): void {
  withModel(program.command('check'))
    .description('prove the assignment before students see it')
    .option('--update', 'first write the expected output files from the solution')
    .option('--mutants', 'also list the faulty solutions that the tests would miss')
    .option('--no-sandbox', 'run the solution with all of your rights')
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  if (flags.update) {
    const { updateOutputs } = await import('../../authoring/expected-outputs.js');
    const draft = await setUp(flags, { outputsMayBeMissing: true });
    const changed = await withTrialServices(draft, flags.sandbox, ({ sandbox }) =>
      updateOutputs(draft.assignment, sandbox),
    );
    console.log(changed.length > 0 ? `Wrote ${listOf(changed, 20)}.` : 'The expected outputs were up to date.');
  }
  const setup = await setUp(flags);
  const { solutionPath } = setup.assignment;
  if (flags.mutants && !solutionPath) throw new UsageError('--mutants needs the rubric to name a "solution".');
  const { check } = await import('../../authoring/check.js');
  const remarks = await withTrialServices(setup, flags.sandbox, async (services) => {
    const found = await check(setup.assignment, services, missingSetting(setup.settings.model));
    if (!flags.mutants || !solutionPath || found.some(({ level }) => level === 'fault')) return found;
    const { checkMutants } = await import('../../authoring/mutants.js');
    return [...found, ...(await checkMutants(setup.assignment, solutionPath, services.sandbox))];
  });
  const faults = remarks.filter(({ level }) => level === 'fault').length;
  const points = `On Gradescope, set "Autograder Points" to ${maximumOf(setup.assignment.criteria)}.`;
  console.log(
    `${remarksText(remarks)}\n\n${faults > 0 ? `Found ${plural(faults, 'fault')}.` : 'No fault was found.'} ${points}`,
  );
  if (faults > 0) process.exitCode = 1;
}
