import type { Command } from 'commander';
import { chatFor } from '../../api/chat.js';
import type { Setup } from '../../api/settings.js';
import { textbookFor } from '../../api/textbook.js';
import { deadlineIn } from '../../core/deadline.js';
import { UsageError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { missingSetting } from '../../model/open-chat.js';
import { printable } from '../../report/render.js';
import { citationOf, quoted } from '../../textbook/passage.js';
import { itemQueriesOf, queryOf, restatedOf } from '../../textbook/queries.js';
import { wholeNumber } from '../class.js';
import { type CommonFlags, setUp, withModel } from '../options.js';

interface Flags extends CommonFlags {
  json?: boolean;
  top?: number;
}

/** The search works without the model, so nobody should wait long for it. */
const RESTATING_SECONDS = 120;

export function addTextbook(program: Command): void {
  withModel(program.command('index')).description("build the textbook's index").action(buildIndex);
  withModel(program.command('search'))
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
  return { ...textbookFor(setup, new AbortController().signal), setup, topK: setup.assignment.textbook.top_k };
}

/** Resolves to how many were restated now. The small local model is not up to it. */
async function restateWithKey(setup: Setup, queries: readonly string[]): Promise<number> {
  const { assignment, settings, progress } = setup;
  if (assignment.packed || settings.model.provider === 'local' || missingSetting(settings.model)) return 0;
  const { restate } = await import('../../authoring/restate.js');
  const deadline = deadlineIn(settings.statedDeadline ? settings.deadlineSeconds : RESTATING_SECONDS);
  const services = { chat: chatFor(setup, assignment.model), deadline };
  const { count, failure } = await restate(assignment, queries, services).finally(deadline.release);
  if (failure) progress.note(`${failure} What it did not restate is searched for as it was written.`);
  return count;
}

async function buildIndex(flags: CommonFlags): Promise<void> {
  const { index, retriever, setup } = await openTextbook(flags);
  const restated = await restateWithKey(setup, itemQueriesOf(setup.assignment));
  if (restated > 0) console.log(`The model restated ${plural(restated, 'item')} in a textbook's terms.`);
  const { passages, sources, embedded } = await index();
  for (const warning of (await retriever()).warnings()) console.error(printable(`Warning: ${warning}`));
  console.log(
    `The index holds ${plural(passages, 'passage')} from ${plural(sources, 'file')}; ${embedded} had to be embedded.`,
  );
}

async function search(words: string[], flags: Flags): Promise<void> {
  const query = words.join(' ').trim();
  if (query === '') throw new UsageError('The query is empty.');
  const { retriever, setup, topK } = await openTextbook(flags);
  // Whoever asks for a lone name, such as `isalpha`, wants where it stands.
  if (/\s/.test(query)) await restateWithKey(setup, [queryOf(query)]);
  for (const restated of restatedOf(setup.assignment, [queryOf(query)]).values())
    console.error(printable(`Looking it up as “${restated}”`));
  const { search } = await retriever();
  const passages = await search(query, flags.top ?? topK);
  if (flags.json) return console.log(JSON.stringify(passages, null, 2));
  if (passages.length === 0) {
    const nearest = (await search(query, flags.top ?? topK, 'nearest')).map(citationOf);
    const hint = nearest.length > 0 ? ` Nearest to it: ${quoted(nearest)}.` : '';
    return console.log(printable(`The textbook seems to have nothing on that.${hint}`));
  }
  const described = passages.map(
    (passage) => `${citationOf(passage)} (${passage.source}, score ${passage.score.toFixed(3)})\n\n${passage.text}`,
  );
  console.log(printable(described.join('\n\n---\n\n')));
}
