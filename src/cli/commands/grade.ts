import { join } from 'node:path';
import type { Command } from 'commander';
import fs from 'fs-extra';
import { gradeOne } from '../../api/grade.js';
import { writeAtomically } from '../../core/files.js';
import { refuseToOverwrite } from '../../core/own-files.js';
import { refuseForeignGradeFiles, writeGradeFiles } from '../../gradescope/grade-files.js';
import { NO_METADATA, readMetadata } from '../../gradescope/metadata.js';
import { previewPage } from '../../gradescope/preview.js';
import { resultsOf } from '../../gradescope/results.js';
import { studentView } from '../../gradescope/student-view.js';
import { auditOf } from '../../report/audit.js';
import { costLine, reviewList } from '../../report/staff.js';
import { interruption } from '../exit.js';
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
  const { assignment } = setup;
  const page = flags.html === true ? join(flags.out ?? '.', 'preview.html') : flags.html;
  if (page) await refuseToOverwrite(page, 'page');
  if (flags.out) {
    await fs.ensureDir(flags.out);
    await refuseForeignGradeFiles(flags.out);
  }
  const secrets = [flags.out ?? [], flags.metadata ?? []].flat();
  const grade = await gradeOne(setup, { ...flags, path, metadata, secrets, signal: interruption() });
  if (flags.out) await writeGradeFiles(flags.out, assignment, grade, metadata.verdicts);
  const [results, audit] = [resultsOf(assignment, grade, [], 'text'), auditOf(assignment, grade)];
  if (page) {
    const inHtml = resultsOf(assignment, grade, [], 'html');
    await writeAtomically(page, previewPage(assignment.title ?? 'Preview', inHtml, audit));
    setup.progress.note(`The preview is in ${page}.`);
  }
  console.log([reviewList(audit), studentView(results, audit), costLine(audit)].filter(Boolean).join('\n\n'));
}
