import type { Command } from 'commander';
import { textbookFor } from '../../api/textbook.js';
import { UsageError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { printable } from '../../report/render.js';
import { citationOf } from '../../textbook/passage.js';
import { wholeNumber } from '../class.js';
import { type CommonFlags, setUp, withRubric } from '../options.js';

interface Flags extends CommonFlags {
  json?: boolean;
  top?: number;
}

export function addTextbook(program: Command): void {
  withRubric(program.command('index')).description("build the textbook's index").action(buildIndex);
  withRubric(program.command('search'))
    .description('print the passages that a query retrieves')
    .argument('<query...>')
    .option('--top <count>', "how many (default: the rubric's top_k)", wholeNumber)
    .option('--json', 'print JSON')
    .action(search);
}

async function openTextbook(flags: CommonFlags) {
  const setup = await setUp(flags);
  if (!setup.assignment.textbook)
    throw new UsageError(`${flags.rubric} names no textbook. Add "textbook: { sources: [FOLDER] }".`);
  return { ...textbookFor(setup, new AbortController().signal), topK: setup.assignment.textbook.top_k };
}

async function buildIndex(flags: CommonFlags): Promise<void> {
  const { index, retriever } = await openTextbook(flags);
  const { passages, sources, embedded } = await index();
  for (const warning of (await retriever()).warnings()) console.error(printable(`Warning: ${warning}`));
  console.log(
    `The index holds ${plural(passages, 'passage')} from ${plural(sources, 'file')}; ${embedded} had to be embedded.`,
  );
}

async function search(words: string[], flags: Flags): Promise<void> {
  const query = words.join(' ').trim();
  if (query === '') throw new UsageError('The query is empty.');
  const { retriever, topK } = await openTextbook(flags);
  const passages = await (await retriever()).search(query, flags.top ?? topK);
  const described = passages.map(
    (passage) => `${citationOf(passage)} (${passage.source}, score ${passage.score.toFixed(3)})\n\n${passage.text}`,
  );
  const text = described.join('\n\n---\n\n') || 'The textbook seems to have nothing on that.';
  console.log(flags.json ? JSON.stringify(passages, null, 2) : printable(text));
}
