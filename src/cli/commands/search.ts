import type { Command } from 'commander';
import { UsageError } from '../../core/errors.js';
import { printable } from '../../report/render.js';
import { citationOf } from '../../textbook/passage.js';
import { type CommonFlags, openTextbook, withRubric } from '../options.js';

interface Flags extends CommonFlags {
  json?: boolean;
  top?: string;
}

export function addSearch(program: Command): void {
  withRubric(program.command('search'))
    .description('print the passages that a query retrieves')
    .argument('<query...>')
    .option('--top <count>', "how many (default: the rubric's top_k)")
    .option('--json', 'print JSON')
    .action(run);
}

async function run(words: string[], flags: Flags): Promise<void> {
  const query = words.join(' ').trim();
  if (query === '') throw new UsageError('The query is empty.');
  if (flags.top !== undefined && !/^[1-9]\d*$/.test(flags.top))
    throw new UsageError(`--top takes a whole number, not "${flags.top}".`);
  const { retriever, topK } = await openTextbook(flags);
  const passages = await (await retriever()).search(query, Number(flags.top ?? topK));
  const described = passages.map(
    (passage) => `${citationOf(passage)} (${passage.source}, score ${passage.score.toFixed(3)})\n\n${passage.text}`,
  );
  const text = described.join('\n\n---\n\n') || 'The textbook seems to have nothing on that.';
  console.log(flags.json ? JSON.stringify(passages, null, 2) : printable(text));
}
