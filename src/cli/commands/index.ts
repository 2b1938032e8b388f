import type { Command } from 'commander';
import { plural } from '../../core/text.js';
import { type CommonFlags, openTextbook, withRubric } from '../options.js';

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
