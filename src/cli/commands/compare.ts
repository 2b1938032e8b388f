import { basename, join, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Run } from '../../analysis/runs.js';
import { writeAtomically } from '../../core/files.js';
import { refuseToOverwrite } from '../../core/own-files.js';
import { printable } from '../../report/render.js';
import { withRubric } from '../options.js';
import { TERMINAL } from '../progress.js';

interface Flags {
  human?: string;
  json?: boolean;
  out?: string;
}

export function addCompare(program: Command): void {
  withRubric(program.command('compare'))
    .description('compare runs with each other and with human grades; the rubric is not read')
    .argument('<run...>', 'the --out folders of regrades')
    .option('--human <csv>', 'Gradescope\'s "Download grades", or a sheet with the columns submission and score')
    .option('--out <file>', 'where to write the page with the plots (default: compare.html in the last run)')
    .option('--json', 'print JSON')
    .action(run);
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { compare } = await import('../../analysis/compare.js');
  const { readRun } = await import('../../analysis/runs.js');
  const { comparisonPage } = await import('../../analysis/compare-page.js');
  const { conclusionOf, notesOf, tablesOf, tableText } = await import('../../analysis/present.js');
  const humans = flags.human ? await (await import('../../analysis/human.js')).readHumanGrades(flags.human) : undefined;
  const namesClash = new Set(paths.map((path) => basename(resolve(path)))).size < paths.length;
  const runs = await Promise.all(paths.map((path) => readRun(path, namesClash ? path : undefined)));
  const comparison = compare(runs as [Run, ...Run[]], humans);

  const out = flags.out ?? join(paths.at(-1) ?? '', 'compare.html');
  await refuseToOverwrite(out, 'page');
  await writeAtomically(out, await comparisonPage(comparison));
  const text = [
    printable(conclusionOf(comparison)),
    ...tablesOf(comparison).map(tableText),
    printable(notesOf(comparison).join('\n')),
  ]
    .filter(Boolean)
    .join('\n\n');
  console.log(flags.json ? JSON.stringify(comparison, null, 2) : text);
  TERMINAL.note(`The plots are in ${out}.`);
}
