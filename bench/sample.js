// The sample with a long textbook, and without the search for a repair.
import { join } from 'node:path';
import fs from 'fs-extra';
import { countTokens } from 'gpt-tokenizer';
import { parse } from 'yaml';
import { slowEndpoint } from './endpoint.js';
import { buildImage } from './image.js';
import { race } from './measure.js';

const REPOSITORY = join(import.meta.dirname, '..');

export async function sampleImage(cwd, textbook) {
  const { repair: _, ...rubric } = parse(await fs.readFile(join(REPOSITORY, 'rubric.yaml'), 'utf8'));
  await fs.outputJson(join(cwd, 'rubric.yaml'), rubric);
  await fs.copy(join(REPOSITORY, 'assignment'), join(cwd, 'assignment'));
  await fs.copy(textbook, join(cwd, 'textbook/book.pdf'));
  const { env, prompts } = await slowEndpoint();
  return { ...(await buildImage(cwd, join(REPOSITORY, 'autograder/submission'), env)), prompts };
}

export async function raceSample({ runner, checkGraded, prompts }, rounds) {
  prompts.length = 0;
  const [time] = await race(rounds, { run_autograder: runner });
  await checkGraded();
  const calls = prompts.slice(0, prompts.length / (rounds + 1));
  console.error(`  ${calls.length} calls, ${calls.reduce((sum, prompt) => sum + countTokens(prompt), 0)} tokens in`);
  return time;
}

/** As in Gradescope's smallest container: one core, for half of the time. It takes root, to make a cgroup. */
export async function raceOnHalfACpu(image, rounds) {
  const [file, args, options] = image.runner;
  const isVersion2 = fs.existsSync('/sys/fs/cgroup/cgroup.controllers');
  const group = `/sys/fs/cgroup/${isVersion2 ? '' : 'cpu/'}rubricate-bench-${process.pid}`;
  await fs.mkdir(group);
  try {
    await fs.writeFile(join(group, isVersion2 ? 'cpu.max' : 'cpu.cfs_quota_us'), '50000');
    const script = 'echo $$ >"$0/cgroup.procs" && exec taskset --cpu-list 0 "$@"';
    return await raceSample({ ...image, runner: ['sh', ['-c', script, group, file, ...args], options] }, rounds);
  } finally {
    await fs.rmdir(group);
  }
}
