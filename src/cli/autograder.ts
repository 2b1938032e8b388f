/** What `run_autograder` and `setup.sh` run: `autograder.js ROOT [--packages | --self-test | --no-sandbox]`. */
import { join } from 'node:path';
import { Mutex } from 'async-mutex';
import fs from 'fs-extra';
import { gradeOne } from '../api/grade.js';
import type { Setup } from '../api/setup.js';
import { systemPackages } from '../authoring/packages.js';
import { messageOf } from '../core/errors.js';
import { writeJsonAtomically } from '../core/files.js';
import { INSTALLATION } from '../core/installation.js';
import { writeGradeFiles } from '../gradescope/grade-files.js';
import { NO_METADATA, readMetadata } from '../gradescope/metadata.js';
import { printAudit } from '../gradescope/printed-audit.js';
import { resultsOf } from '../gradescope/results.js';
import type { Grade } from '../policy/finalize.js';
import { auditOf } from '../report/audit.js';
import { interruption, runAndExit } from './exit.js';
import { setUp } from './options.js';

const [root = '/autograder', flag] = process.argv.slice(2);

await runAndExit(async () => {
  const setup = await setUp({ rubric: join(INSTALLATION, 'rubric.yaml') });
  if (flag === '--packages') return console.log(systemPackages(setup.assignment).join('\n'));
  if (flag === '--self-test') return (await import('./self-test.js')).selfTest(setup);
  return gradeSubmission(setup);
});

async function gradeSubmission(setup: Setup): Promise<void> {
  const { assignment } = setup;
  const [resultsFolder, metadataPath] = [join(root, 'results'), join(root, 'submission_metadata.json')];
  const metadata = await readMetadata(metadataPath).catch((error) => {
    setup.progress.note(`${messageOf(error)} Grading without it.`);
    return NO_METADATA;
  });
  await fs.ensureDir(join(root, 'submission'));

  // Should the process be killed, what it had found by then counts.
  let latest: Grade | undefined;
  const writing = new Mutex();
  const onProgress = (soFar: Grade) => {
    latest = soFar;
    const write = async () => {
      if (latest === soFar)
        await writeJsonAtomically(join(resultsFolder, 'results.json'), resultsOf(assignment, soFar, metadata.verdicts));
    };
    writing.runExclusive(write).catch(() => undefined);
  };
  const grade = await gradeOne(setup, {
    path: join(root, 'submission'),
    metadata,
    secrets: [resultsFolder, metadataPath],
    cache: true,
    sandbox: flag !== '--no-sandbox',
    isOnGradescope: true,
    signal: interruption(),
    onProgress,
  });
  await writing.runExclusive(() => writeGradeFiles(resultsFolder, assignment, grade, metadata.verdicts));
  console.log(printAudit(auditOf(assignment, grade)));
}
