import type { Command } from 'commander';
import fs from 'fs-extra';
import { UsageError } from '../../core/errors.js';
import { decodeText } from '../../documents/decode.js';
import { parseAudit } from '../../gradescope/printed-audit.js';
import { explainAudit } from '../../report/staff.js';
import { withRubric } from '../options.js';

export function addExplain(program: Command): void {
  withRubric(program.command('explain'))
    .description('show why a grade is what it is; the rubric is not read')
    .argument('<audit>', "audit.json, or a file with the autograder's output copied from Gradescope")
    .argument('[item]', "an item's id or number, to see its prompt and replies too")
    .action(async (path: string, item: string | undefined) => {
      const bytes = await fs.readFile(path).catch(() => {
        throw new UsageError(`Cannot read the audit record ${path}.`);
      });
      console.log(explainAudit(parseAudit(decodeText(bytes), path), item));
    });
}
