import type { Command } from 'commander';
import { plural } from '../../core/text.js';
import { printable } from '../../report/render.js';
import { type CommonFlags, openTextbook, withRubric } from '../options.js';

export function addIndex(program: Command): void {
  withRubric(program.command('index'))
    .description("build the textbook's index")
    .action(async (flags: CommonFlags) => {
      const { index, retriever } = await openTextbook(flags);
      const { passages, sources, embedded } = await index();
      for (const warning of (await retriever()).warnings()) console.error(printable(`Warning: ${warning}`));
      console.log(
        `The index holds ${plural(passages, 'passage')} from ${plural(sources, 'file')}; ${embedded} had to be embedded.`,
      );
    });
}
