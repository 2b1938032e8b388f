import { dirname, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import * as z from 'zod';
import { readSettings } from '../../api/settings.js';
import { assignmentFrom } from '../../assignment/load.js';
import { parseYaml } from '../../assignment/rubric-file.js';
import { UsageError } from '../../core/errors.js';
import { remarksText, withTrialServices } from '../authoring.js';
import { type CommonFlags, withModel } from '../options.js';
import { TERMINAL } from '../progress.js';

interface Flags extends CommonFlags {
  from?: string;
  statement?: string;
  solution?: string;
  out?: string;
  sandbox: boolean;
}

const Head = z.looseObject({ statement: z.string().optional(), solution: z.string().optional() });

export function addDraft(program: Command): void {
  withModel(program.command('draft'))
    .description('print a proposed rubric, made from your own or from the statement and the solution')
    .option('--from <file>', 'your own rubric, as Markdown, docx, PDF or CSV')
    .option('--statement <file>', "default: the rubric's")
    .option('--solution <path>', "default: the rubric's")
    .option('--out <file>', 'write it to this new file, which belongs beside the rubric')
    .option('--no-sandbox', 'run the solution with all of your rights')
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  if (flags.out && fs.existsSync(flags.out)) throw new UsageError(`${flags.out} exists, and draft overwrites nothing.`);
  const folder = dirname(resolve(flags.rubric));
  const existing = fs.existsSync(flags.rubric) ? parseYaml(flags.rubric, await fs.readFile(flags.rubric)).data : {};
  const { criteria: _, ...rest } = Head.safeParse(existing).data ?? {};
  const fromRubric = (path?: string) => path && (relative(folder, path) || '.');
  const head = {
    version: 1,
    ...rest,
    statement: fromRubric(flags.statement) ?? rest.statement,
    solution: fromRubric(flags.solution) ?? rest.solution,
  };
  if (!flags.from && (!head.statement || !head.solution)) {
    throw new UsageError(
      'draft needs a statement and a solution. Name them in the rubric, or pass --statement and --solution. Or name a rubric of your own with --from.',
    );
  }

  const bare = { ...head, criteria: [{ name: 'Draft', points: 1, items: [{ id: '_draft', kind: 'compile' }] }] };
  const assignment = await assignmentFrom(flags.rubric, Buffer.from(stringify(bare)), { ignoreOverrides: true });
  const source = flags.from
    ? await (await import('../../authoring/own-rubric/source.js')).readOwnRubric(flags.from)
    : undefined;
  const setup = { assignment, settings: await readSettings(assignment, flags), progress: TERMINAL };
  const { draft } = await import('../../authoring/draft.js');
  const { draftFrom } = await import('../../authoring/own-rubric/draft-from.js');
  const { text, remarks } = await withTrialServices(setup, flags.sandbox, async (services) =>
    source
      ? draftFrom(assignment, source, head, services)
      : { text: await draft(assignment, head, services), remarks: [] },
  );
  if (flags.out) await fs.writeFile(flags.out, text, { flag: 'wx' });
  else process.stdout.write(text);
  if (remarks.length > 0) console.error(remarksText(remarks));
  if (remarks.some(({ level }) => level === 'fault')) process.exitCode = 1;
}
