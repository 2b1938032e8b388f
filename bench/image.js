import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { COMMAND } from './measure.js';

/**
 * Packs the assignment in `cwd`, and lays the zip and a submission out as Gradescope does, self-test included.
 * Resolves to the arguments of `measure` that grade it, and to a check of what that left.
 */
export async function buildImage(cwd, submission, env = {}) {
  const root = join(cwd, 'image');
  await execa(process.execPath, [COMMAND, 'pack', '--no-check'], { cwd, env });
  await fs.copy(submission, join(root, 'submission'));
  await execa('unzip', ['-q', 'autograder.zip', '-d', join(root, 'source')], { cwd });
  await fs.copy(
    join(import.meta.dirname, '../autograder/submission_metadata.json'),
    join(root, 'submission_metadata.json'),
  );
  await execa(process.execPath, [join(root, 'source/dist/autograder.js'), root, '--self-test']);
  return {
    runner: ['bash', [join(root, 'source/run_autograder')], { env: { AUTOGRADER_ROOT: root } }],
    /** A grader that gives up early would look fast. */
    async checkGraded(score) {
      const results = await fs.readJson(join(root, 'results/results.json'));
      const isComplete =
        results.tests.length > 0 && results.tests.every(({ extra_data }) => extra_data?.state !== 'pending');
      if (!isComplete || (score !== undefined && results.score !== score))
        throw new Error(`The grading went wrong: ${JSON.stringify(results)}`);
    },
  };
}
