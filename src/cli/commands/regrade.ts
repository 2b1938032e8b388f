import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import fs from 'fs-extra';
import { isSameSubmission } from '../../assignment/overrides.js';
import type { Estimate } from '../../class/estimate.js';
import { UsageError } from '../../core/errors.js';
import { duration, listOf, plural } from '../../core/text.js';
import { printable } from '../../report/render.js';
import { type ClassFlags, overClass, withClass } from '../class.js';
import { setUp } from '../options.js';

interface Flags extends ClassFlags {
  shard: { index: number; count: number };
  dryRun?: boolean;
  cache: boolean;
}

export function addRegrade(program: Command): void {
  withClass(program.command('regrade'))
    .description('grade a whole class; run it again to resume')
    .option('--out <folder>', 'where to write the run', '')
    .option('--shard <I/N>', 'grade every Nth submission; I counts from 0 or from 1', parseShard)
    .option('--dry-run', 'estimate the time and the cost, and ask no model')
    .option('--no-cache', 'do everything again, whatever was found before')
    .action(run);
}

function parseShard(text: string): Flags['shard'] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (count < 1 || index > count) throw new InvalidArgumentError('It takes a form such as 2/8.');
  // Kubernetes counts from 0 and people from 1. Either way, N shards cover the class.
  return { index: index % count, count };
}

async function run(path: string, flags: Flags): Promise<void> {
  const { shard = { index: 0, count: 1 }, out } = flags;
  if (!out && !flags.dryRun) throw new UsageError('regrade needs --out FOLDER.');
  const setup = await setUp(flags);
  const { assignment } = setup;
  const share = (limit?: number) => limit && limit / shard.count;
  // The shards use one account.
  assignment.model.rate &&= {
    requests: share(assignment.model.rate.requests),
    tokens: share(assignment.model.rate.tokens),
  };
  const plan = { assignment, out: out || 'run', reuse: flags.cache ? ('all' as const) : ('none' as const) };
  if (!flags.dryRun) await fs.ensureDir(out);

  await overClass(setup, path, { ...flags, out: plan.out }, async (all, services) => {
    const entries = all.filter((_, index) => index % shard.count === shard.index);
    if (flags.dryRun)
      return console.log(
        describe(entries.length, await (await import('../../class/estimate.js')).estimate(plan, entries, services)),
      );
    const started = performance.now();
    const done = await (await import('../../class/regrade.js')).regrade(plan, entries, services);
    const rows = await (await import('../../class/outputs.js')).writeOutputs(
      out,
      all.map(({ name }) => name),
      assignment.title ?? 'Regrade',
    );
    const strays = assignment.overrides
      .map(({ submission }) => submission)
      .filter((name) => !all.some((entry) => isSameSubmission(entry.name, name)));
    const count = (test: (row: (typeof rows)[number]) => unknown) => rows.filter(test).length;
    const lines = [
      `Graded ${done} of ${plural(entries.length, 'submission')} in ${duration((performance.now() - started) / 1000)}${assignment.model.price ? `, for $${services.chat.spent().toFixed(4)}` : ''}.`,
      services.chat.isExhausted() && 'It stopped at --max-cost. Run it again to go on.',
      services.signal.aborted && 'It was interrupted. Run it again to go on.',
      `The run holds ${rows.length} of ${all.length}: ${count((row) => row.change)} changed, ${count((row) => row.isPending)} provisional, ${count((row) => row.review.length)} to review.`,
      strays.length > 0 &&
        `The overrides for ${listOf([...new Set(strays)], 50)} have lapsed: the class has no such submission.`,
      rows.some(({ model }) => model.includes('preview')) && 'These grades are a preview, from a small local model.',
      `See ${join(out, 'report.html')} and ${join(out, 'grades.csv')}.`,
    ];
    console.log(printable(lines.filter(Boolean).join('\n')));
  });
}

function describe(submissions: number, { requests, tokens, cost, seconds }: Estimate): string {
  const price =
    cost === undefined
      ? 'Set "model: { price }" in the rubric to see the cost.'
      : `Cost: about $${cost.toFixed(cost < 1 ? 4 : 2)}.`;
  return `${plural(submissions, 'submission')} would take about ${plural(requests, 'request')}, with ${tokens.input} tokens in and ${tokens.output} out.\nTime: about ${duration(seconds)}. ${price}`;
}
