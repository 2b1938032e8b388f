import { Semaphore } from 'async-mutex';
import fs from 'fs-extra';
import { GraderFault, UsageError } from '../core/errors.js';
import { wallSeconds } from '../core/limits.js';
import { once } from '../core/once.js';
import { makeScratch, type Scratch } from '../core/scratch.js';
import { collectFiles, inFreshBox, PASSAGE_MODE } from './box.js';
import { concurrentRuns } from './capacity.js';
import { launch, prepareLauncher } from './launcher.js';
import { closeToOthers, reachableTemporaryFolder, sharedFolders } from './permissions.js';
import type { Job, Run, Sandbox } from './run.js';

export interface SandboxOptions {
  /** Where the compiled launcher is kept. */
  cache: string;
  /** Files and folders that no run may read. */
  secrets: readonly string[];
  /** Keep the limits, but give runs all that the grader's user has. */
  unconfined: boolean;
  signal: AbortSignal;
}

export interface OpenSandbox extends Sandbox {
  /** Rejects with a UsageError on a machine that cannot contain a run. */
  ready(): Promise<void>;
  close(): Promise<void>;
}

const CANNOT_CONTAIN =
  'This machine cannot contain student code: that takes Linux, with either root or Landlock (kernel 5.13 or later). ' +
  'Grade in the Docker image (see docs/gradescope.md), or pass --no-sandbox to run the code with all of your rights.';

const PATIENCE_WHEN_STARVED = 5;

export function openSandbox(options: SandboxOptions): OpenSandbox {
  const capacity = concurrentRuns();
  const slots = new Semaphore(capacity);
  let runsFolder: Scratch | undefined;

  const prepare = once(async () => {
    if (process.platform !== 'linux' && !options.unconfined) throw new UsageError(CANNOT_CONTAIN);
    const launcher = await prepareLauncher(options.cache);
    runsFolder = await makeScratch(await reachableTemporaryFolder());
    const folder = runsFolder.path;
    await fs.chmod(folder, PASSAGE_MODE);
    if (options.unconfined) return { folder, command: [launcher.path, '-u'] };
    if (launcher.hasLandlock) return { folder, command: [launcher.path] };
    if (process.getuid?.() !== 0) throw new UsageError(CANNOT_CONTAIN);
    await closeToOthers(options.secrets, folder);
    return { folder, command: [launcher.path, ...(await sharedFolders()).flatMap((shared) => ['-s', shared])] };
  });

  /** Resolves to nothing where the host gave the job too little CPU to judge it. */
  async function attempt(job: Job): Promise<Run | undefined> {
    const { folder, command } = await prepare();
    const runInBox = () => {
      options.signal.throwIfAborted();
      return inFreshBox(folder, job, async (box) => {
        const { ending, ...rest } = await launch(command, job, box, options.signal);
        return ending.kind === 'starved' ? undefined : { ending, ...rest, files: await collectFiles(box, job) };
      });
    };
    return slots.runExclusive(runInBox, job.alone ? capacity : 1);
  }

  return {
    cache: options.cache,
    async ready() {
      await prepare();
    },
    async run(job) {
      const limits = { ...job.limits, wall: wallSeconds(job.limits) * PATIENCE_WHEN_STARVED };
      const run = (await attempt(job)) ?? (await attempt({ ...job, limits, alone: true }));
      if (!run) throw new GraderFault('The machine was too busy to run the program. Run the autograder again.');
      return run;
    },
    async close() {
      // Waits behind every run that is still ending.
      await slots.runExclusive(async () => runsFolder?.remove(), capacity, -1);
    },
  };
}
