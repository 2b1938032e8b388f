import { type Command, Option } from 'commander';
import fs from 'fs-extra';
import type { Settings, Setup } from '../../api/settings.js';
import { needsTextbook, textbookFor } from '../../api/textbook.js';
import { isJudged, itemsOf } from '../../assignment/assignment.js';
import { messageOf, UsageError } from '../../core/errors.js';
import { MEGABYTE } from '../../core/limits.js';
import { refuseToOverwrite } from '../../core/own-files.js';
import { PROVIDERS } from '../../core/providers.js';
import { missingSetting } from '../../model/open-chat.js';
import { maximumOf } from '../../policy/score.js';
import { remarksText, withTrialServices } from '../authoring.js';
import { type CommonFlags, setUp, withModel } from '../options.js';

interface Flags extends CommonFlags {
  out?: string;
  practice?: boolean;
  withKey?: boolean;
  grades?: string;
  check: boolean;
  sandbox: boolean;
}

export function addPack(program: Command): void {
  withModel(program.command('pack'))
    .description('build the zip for Gradescope')
    .option('--out <file>', 'where to write it (default: autograder.zip, or practice.zip)')
    .addOption(
      new Option('--practice', 'write a zip for students, with only the visible checks').conflicts([
        'withKey',
        'grades',
      ]),
    )
    .option('--with-key', 'put the API key in the zip, where all course staff can read it')
    .option('--grades <run>', 'have "Regrade all" give the reviewed grades of this regrade')
    .option('--no-check', 'pack without first checking the tests against the solution')
    .option('--no-sandbox', 'run the solution with all of your rights')
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const { out = flags.practice ? 'practice.zip' : 'autograder.zip' } = flags;
  await refuseToOverwrite(out, 'zip');
  if (flags.practice) return (await import('./pack-practice.js')).packPractice(flags.rubric, out, flags.check);
  const setup = await setUp(flags);
  const { assignment, settings } = setup;
  const needsModel = itemsOf(assignment).some(isJudged);
  if (needsModel && settings.model.provider === 'local') {
    throw new UsageError(
      "The local model is a preview, and does not fit Gradescope's container. Choose a hosted provider with GRADER_PROVIDER.",
    );
  }
  const missing = needsModel && missingSetting({ ...settings.model, apiKey: 'not yet needed' });
  if (missing) throw new UsageError(missing);
  // Under the provider's own variable, so that the key cannot follow a change of provider.
  const keyVariable = PROVIDERS[settings.model.provider].keyVariable ?? 'GRADER_API_KEY';
  const { apiKey } = settings.model;
  if (flags.withKey && !apiKey) throw new UsageError(`--with-key needs a key. Set ${keyVariable}.`);
  const key = flags.withKey && apiKey ? { [keyVariable]: apiKey } : {};

  const grades = await reviewedIn(flags.grades, setup);
  if (assignment.textbook) await prepareTextbook(setup);
  if (flags.check && !(await passesCheck(setup, flags))) {
    console.log('Nothing was packed. Fix the faults, or pass --no-check.');
    process.exitCode = 1;
    return;
  }
  const { witnessFile } = await import('../../authoring/witness-file.js');
  const witness = await withTrialServices(setup, flags.sandbox, ({ sandbox }) => witnessFile(assignment, sandbox));
  const prepared = new Map([...(grades ?? []), witness]);
  const { writeZip } = await import('../../authoring/zip.js');
  const variables = variablesOf(settings);
  await writeZip(assignment, { settings: { ...variables, ...key }, holdsKey: Boolean(flags.withKey), prepared }, out);

  const keyless = needsModel
    ? 'No key is inside. Unless the endpoint needs none, judged items will be pending: pack again with --with-key.'
    : 'No key is inside, and none is needed.';
  console.log(
    [
      `Wrote ${out} (${((await fs.stat(out)).size / MEGABYTE).toFixed(1)} MB), with these settings:`,
      ...Object.entries(variables).map(([name, value]) => `  ${name}=${value}`),
      flags.withKey
        ? `The key is inside (${keyVariable}). All course staff can download the zip and read it.`
        : keyless,
      '',
      `On Gradescope, make a programming assignment and set "Autograder Points" to ${maximumOf(assignment.criteria)}.`,
      'Then upload the zip under "Configure Autograder", and try it with "Test Autograder".',
    ].join('\n'),
  );
}

async function prepareTextbook(setup: Setup): Promise<void> {
  try {
    await textbookFor(setup, new AbortController().signal).index();
  } catch (error) {
    if (needsTextbook(setup.assignment)) throw error;
    setup.progress.note(`Warning: the textbook's index is not up to date. ${messageOf(error)}`);
  }
}

/** Either way, the overrides go into the zip with the work that they were made for, where that is known. */
async function reviewedIn(run: string | undefined, { assignment, progress }: Setup) {
  if (!run)
    return void (await (await import('../../assignment/overrides-file.js')).bindOverrides(assignment, async () => []));
  const { assignmentForRun } = await import('../../class/rescore.js');
  const { reviewedFiles } = await import('../../authoring/reviewed.js');
  return reviewedFiles(await assignmentForRun(assignment, run), run, progress);
}

async function passesCheck(setup: Setup, { sandbox }: Flags): Promise<boolean> {
  const { check } = await import('../../authoring/check.js');
  const remarks = await withTrialServices(setup, sandbox, (services) =>
    check(setup.assignment, services, '`rubricate check` tries it.'),
  );
  console.log(`${remarksText(remarks)}\n`);
  return remarks.every(({ level }) => level !== 'fault');
}

function variablesOf({ model, statedDeadline }: Settings): Record<string, string> {
  const variables = {
    GRADER_PROVIDER: model.provider,
    GRADER_MODEL: model.name,
    GRADER_BASE_URL: model.baseUrl,
    GRADER_DEADLINE: statedDeadline,
  };
  return Object.fromEntries(Object.entries(variables).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
