/** What the commands for a whole class share. */
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { chatFor } from '../api/chat.js';
import { withServices } from '../api/services.js';
import type { Setup } from '../api/settings.js';
import { isJudged, itemsOf } from '../assignment/assignment.js';
import type { ClassServices } from '../class/regrade.js';
import type { Roster } from '../class/roster.js';
import { UsageError } from '../core/errors.js';
import { listOf } from '../core/text.js';
import { metered } from '../model/budget.js';
import { missingSetting } from '../model/open-chat.js';
import { interruption } from './exit.js';
import { type CommonFlags, withModel } from './options.js';

export interface ClassFlags extends CommonFlags {
  out: string;
  jobs?: number;
  sheet?: string;
  maxCost?: number;
  sandbox: boolean;
}

const DEFAULT_JOBS = 48;
const DEFAULT_CONCURRENCY = 192;
/** A submission also waits its turn for the CPUs and for the provider. */
const DEFAULT_DEADLINE = 3600;

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It takes a whole number, from 1.');
  return Number(text);
}

function dollars(text: string): number {
  if (!/^\$?\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('It takes an amount in dollars, such as 2.50.');
  return Number(text.replace('$', ''));
}

export function withClass(command: Command): Command {
  return withModel(command)
    .argument('<path>', "Gradescope's export, Canvas's or Moodle's download, or any folder of submissions")
    .option('--jobs <count>', `submissions at a time (default: ${DEFAULT_JOBS})`, wholeNumber)
    .option('--max-cost <dollars>', 'stop before spending more than this', dollars)
    .option('--no-sandbox', 'run student code with all of your rights');
}

export async function overClass<Result>(
  setup: Setup,
  path: string,
  flags: ClassFlags,
  work: (roster: Roster, services: ClassServices) => Promise<Result>,
): Promise<Result> {
  const { assignment, settings, progress } = setup;
  const { model } = assignment;
  if (flags.maxCost !== undefined && !model.price)
    throw new UsageError('--max-cost needs "model: { price: { input, output } }" in the rubric.');
  const missing = itemsOf(assignment).some(isJudged) && missingSetting(settings.model);
  if (missing) progress.note(`Judged items will be pending. ${missing}`);

  const roster = await (await import('../class/roster.js')).openRoster(path, flags.out, assignment);
  const { superseded, sorted } = roster;
  if (superseded.length > 0) progress.note(`Left out ${listOf(superseded)}: a later file has the same name.`);
  if (roster.runs.length > 0)
    progress.note(`Left out ${listOf(roster.runs)}: the grades of an earlier run are no submission.`);
  const secrets = [path, roster.folder, join(flags.out, 'grades.csv'), sorted ?? [], flags.sheet ?? []].flat();
  return withServices(
    setup,
    { secrets, sandbox: flags.sandbox, checkFirst: true, signal: interruption() },
    (services) => {
      const chat = metered(chatFor(setup, { concurrency: DEFAULT_CONCURRENCY, ...model }), model.price, flags.maxCost);
      // No more at a time than the model can get through in a few minutes.
      const bounds = [
        model.concurrency,
        settings.model.provider === 'local' ? 1 : undefined,
        model.rate?.requests,
        model.rate?.tokens && model.rate.tokens / 4000,
      ];
      const jobs = flags.jobs ?? Math.ceil(Math.min(DEFAULT_JOBS, ...bounds.flatMap((bound) => bound ?? [])));
      const deadlineSeconds = settings.statedDeadline ? settings.deadlineSeconds : DEFAULT_DEADLINE;
      return work(roster, { ...services, chat, jobs, deadlineSeconds, progress });
    },
  ).finally(roster.close);
}
