import { join } from 'node:path';
import type { Command } from 'commander';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { rubricJsonSchema } from '../../assignment/json-schema.js';
import { UsageError } from '../../core/errors.js';
import { INSTALLATION } from '../../core/installation.js';
import { listOf } from '../../core/text.js';
import { withRubric } from '../options.js';

const TEMPLATE = join(INSTALLATION, 'templates/starter');
const schemaText = () => `${JSON.stringify(rubricJsonSchema(), null, 2)}\n`;

export function addInit(program: Command): void {
  withRubric(program.command('init'))
    .description('write a small working assignment')
    .argument('[folder]', 'where', '.')
    .action(run);
  withRubric(program.command('schema'))
    .description("print rubric.yaml's JSON Schema, for editors")
    .action(() => void process.stdout.write(schemaText()));
}

async function run(folder: string): Promise<void> {
  const names = globSync('**', { cwd: TEMPLATE }).sort();
  const taken = names.filter((name) => fs.existsSync(join(folder, name)));
  if (taken.length > 0)
    throw new UsageError(`init would overwrite ${listOf(taken)}, so it wrote nothing. Name a new folder.`);
  await fs.copy(TEMPLATE, folder);
  const extras = { 'rubric.schema.json': schemaText(), '.gitignore': '.env\n.rubricate/\n*.zip\n' };
  for (const [name, text] of Object.entries(extras))
    if (!fs.existsSync(join(folder, name))) await fs.writeFile(join(folder, name), text);
  console.log(
    `Wrote an assignment in ${folder}. There, edit rubric.yaml, statement.md, solution/ and cases/, and run: rubricate check`,
  );
}
