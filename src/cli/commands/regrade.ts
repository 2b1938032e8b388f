import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Estimate } from '../../class/estimate.js';
import type { Gradebook } from '../../class/lms/gradebook.js';
import { type Shard, WHOLE, whileLocked } from '../../class/lock.js';
import type { ClassServices, Plan } from '../../class/regrade.js';
import type { Entry, Roster } from '../../class/roster.js';
import { UsageError } from '../../core/errors.js';
import { duration, listOf, plural, shorten } from '../../core/text.js';
import { type ClassFlags, overClass, withClass } from '../class.js';
import { setUp } from '../options.js';
import { printLines, runSummary } from '../run-summary.js';

interface Flags extends ClassFlags {
  column?: string;
  shard?: Shard;
  dryRun?: boolean;
  cache: boolean;
}

const MOST_CAUSES = 3;

export function addRegrade(program: Command): void {
  withClass(program.command('regrade'))
    .description('grade a whole class; run it again to resume')
    .option('--out <folder>', 'where to write the run', '')
    .option('--sheet <file>', "Canvas's gradebook or Moodle's grading worksheet; a copy is filled in as upload.csv")
    .option('--column <name>', "the sheet's column for the grades (default: the one with the rubric's title)")
    .option('--shard <I/N>', 'grade every Nth submission; I counts from 0 or from 1', parseShard)
    .option('--dry-run', 'estimate the time and the cost, and ask no model')
    .option('--no-cache', 'do everything again, whatever was found before')
    .action(run);
}

function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (count < 1 || index > count) throw new InvalidArgumentError('It takes a form such as 2/8.');
  // Kubernetes counts from 0 and people from 1. Either way, N shards cover the class.
  return { index: index % count, count };
}

async function run(path: string, flags: Flags): Promise<void> {
  const { shard = WHOLE, out } = flags;
  if (!out && !flags.dryRun) throw new UsageError('regrade needs --out FOLDER.');
  if (flags.column && !flags.sheet) throw new UsageError('--column needs --sheet FILE.');
  const setup = await setUp(flags);
  const { assignment } = setup;
  const share = (limit?: number) => limit && limit / shard.count;
  // The shards use one account.
  assignment.model.rate &&= {
    requests: share(assignment.model.rate.requests),
    tokens: share(assignment.model.rate.tokens),
  };
  const plan = { assignment, out: out || 'run', reuse: flags.cache ? ('all' as const) : ('none' as const) };

  await overClass(setup, path, { ...flags, out: plan.out }, async (listed, services) => {
    const { roster, gradebook } = await withSheet(listed, plan, flags);
    const entries = roster.entries.filter((_, index) => index % shard.count === shard.index);
    if (!flags.dryRun)
      return whileLocked(out, shard, () => gradeClass({ ...plan, gradebook }, roster, entries, services));
    const { estimate } = await import('../../class/estimate.js');
    console.log(describe(entries.length, await estimate(plan, entries, services)));
  });
}

/** A run keeps the sheet that it was last given. */
async function withSheet(roster: Roster, { assignment, out }: Plan, { sheet: path, column }: Flags) {
  const { readGradebook } = await import('../../class/lms/gradebook.js');
  const { match } = await import('../../class/lms/match.js');
  const { storedGradebook } = await import('../../class/lms/upload.js');
  const sheet = path ? await readGradebook({ path, column, title: assignment.title }) : storedGradebook(out);
  if (!sheet) return { roster };
  const { gradebook, entries } = match(sheet, roster.entries);
  return { roster: { ...roster, entries }, gradebook };
}

async function gradeClass(
  plan: Plan & { gradebook?: Gradebook },
  roster: Roster,
  entries: Entry[],
  services: ClassServices,
): Promise<void> {
  const { startRun } = await import('../../class/start-run.js');
  const { regrade } = await import('../../class/regrade.js');
  const { writeSheet } = await import('../../class/sheet.js');
  const started = performance.now();
  const assignment = await startRun(plan.out, plan.assignment, roster, plan.gradebook);
  const { graded, unchanged, moved, failures } = await regrade({ ...plan, assignment }, entries, services);
  if (services.signal.aborted)
    return console.log(`Graded ${graded} of ${plural(entries.length, 'submission')}. Run it again to go on.`);

  const rows = await writeSheet(plan.out, assignment);
  const cost = assignment.model.price ? `, for $${services.chat.spent().toFixed(4)}` : '';
  const causes = [...failures].sort((a, b) => b[1] - a[1]).slice(0, MOST_CAUSES);
  const compilers = (some: readonly { compiler?: string }[]) =>
    listOf([...new Set(some.flatMap(({ compiler }) => compiler ?? []))]);
  const [there, here] = [compilers(entries), compilers(rows)];
  printLines([
    `Graded ${graded} of ${plural(entries.length, 'submission')} in ${duration((performance.now() - started) / 1000)}${cost}.`,
    ...causes.map(
      ([cause, count]) => `Items of ${plural(count, 'submission')} could not be graded: ${shorten(cause, 400)}`,
    ),
    unchanged.length > 0 && `So the earlier, complete grades of ${listOf(unchanged)} stay as they were.`,
    moved.length > 0 && `The same work now has another score than this run gave it before, for ${listOf(moved)}.`,
    services.chat.isExhausted() && 'It stopped at --max-cost. Run it again to go on.',
    there &&
      here &&
      there !== here &&
      `The tests ran with ${here} here, and with ${there} on Gradescope, so their results may differ.`,
    ...runSummary(assignment, plan.out, rows),
  ]);
  if (unchanged.length > 0 && !services.chat.isExhausted()) process.exitCode = 1;
  // A shard sees only a part of the class.
  if (entries.length === roster.entries.length) await offerCases({ ...plan, assignment }, entries, services);
}

async function offerCases({ assignment, out }: Plan, entries: Entry[], services: ClassServices): Promise<void> {
  const { suggestCases } = await import('../../class/suggested-cases.js');
  const suggestions = await suggestCases(assignment, out, entries, services);
  if (suggestions.length === 0) return;
  printLines([
    'A probe found these inputs, which would make good cases. They change no grade until you add them to the rubric.',
    ...suggestions.map(
      ({ path, catches, unnoticed }) =>
        `  ${join(out, path)} catches ${plural(catches.length, 'submission')}, and your tests miss ${unnoticed.length} of those.`,
    ),
  ]);
}

function describe(submissions: number, { requests, tokens, cost, seconds }: Estimate): string {
  const price =
    cost === undefined
      ? 'Set "model: { price }" in the rubric to see the cost.'
      : `Cost: about $${cost.toFixed(cost < 1 ? 4 : 2)}.`;
  return `${plural(submissions, 'submission')} would take about ${plural(requests, 'request')}, with ${tokens.input} tokens in and ${tokens.output} out.\nTime: about ${duration(seconds)}. ${price}`;
}
