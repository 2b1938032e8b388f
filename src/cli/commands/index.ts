import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { type CommonFlags, setUp, withRubric } from '../options.js';
import { textbookFor } from '../wiring.js';

export function addIndex(program: Command): void {
  withRubric(program.command('index'))
    .description("build the textbook's index")
    .action(async (flags: CommonFlags) => {
      const { passages, sources, embedded } = await (await openTextbook(flags)).index();
      console.log(
        `The index holds ${plural(passages, 'passage')} from ${plural(sources, 'file')}; ${embedded} had to be embedded.`,
      );
    });
}

export async function openTextbook(flags: CommonFlags) {
  const setup = await setUp(flags);
  if (!setup.assignment.textbook)
    throw new UsageError(`${flags.rubric} names no textbook. Add "textbook: { sources: [FOLDER] }".`);
  return { ...textbookFor(setup, new AbortController().signal), topK: setup.assignment.textbook.top_k };
}
