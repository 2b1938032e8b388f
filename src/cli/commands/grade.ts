import { join } from 'node:path';
import type { Command } from 'commander';
import fs from 'fs-extra';
import { NO_METADATA, readMetadata } from '../../gradescope/metadata.js';
import { previewPage } from '../../gradescope/preview.js';
import { writeReport } from '../../gradescope/report.js';
import { hiddenView, studentView } from '../../gradescope/student-view.js';
import { costLine, reviewList } from '../../report/staff.js';
import { interruption } from '../exit.js';
import { gradeOne } from '../grade-one.js';
import { type CommonFlags, setUp, withModel } from '../options.js';

interface Flags extends CommonFlags {
  out?: string;
  metadata?: string;
  html?: string | true;
  cache: boolean;
  sandbox: boolean;
}

export function addGrade(program: Command): void {
  withModel(program.command('grade'))
    .description('grade one submission')
    .argument('<path>', 'a folder, a zip or a file')
    .option('--out <folder>', 'where to write results.json and audit.json')
    .option('--metadata <file>', "Gradescope's submission_metadata.json")
    .option('--html [file]', "write a page that previews the student's view (default: preview.html, under --out)")
    .option('--no-cache', 'ask the model again, whatever it answered before')
    .option('--no-sandbox', 'run student code with all of your rights')
    .action(run);
}

async function run(path: string, flags: Flags): Promise<void> {
  const setup = await setUp(flags);
  const metadata = flags.metadata ? await readMetadata(flags.metadata) : NO_METADATA;
  if (flags.out) await fs.ensureDir(flags.out);
  const signal = interruption();
  const secrets = [flags.out ?? [], flags.metadata ?? []].flat();
  const report = await gradeOne(setup, {
    path,
    metadata,
    secrets,
    cache: flags.cache,
    sandbox: flags.sandbox,
    attended: true,
    signal,
  });
  if (signal.aborted) {
    process.exitCode = 130;
    return;
  }
  if (flags.out) await writeReport(report, flags.out);
  if (flags.html) {
    const page = flags.html === true ? join(flags.out ?? '.', 'preview.html') : flags.html;
    await fs.outputFile(page, previewPage(setup.assignment.title ?? 'Preview', report.results('html')));
    setup.progress.note(`The preview is in ${page}.`);
  }
  const [results, audit] = [report.results('text'), report.audit()];
  console.log(
    [reviewList(audit), studentView(results), hiddenView(results), costLine(audit)].filter(Boolean).join('\n\n'),
  );
}
