/** How often the right section is among the first three passages, and how often a stray question finds nothing. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { parse, stringify } from 'yaml';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { SILENT } from '../../src/core/progress.js';
import { makeScratch } from '../../src/core/scratch.js';
import { openReranker } from '../../src/model/embed/reranker.js';
import { openEmbedder } from '../../src/model/embedder.js';
import { ensureIndex } from '../../src/textbook/indexing.js';
import type { Passage } from '../../src/textbook/passage.js';
import { openRetriever } from '../../src/textbook/retriever.js';
import { readIndex } from '../../src/textbook/store.js';
import { BOOKS, type Question, rightSections } from './answer-key.js';

const [pdfs, questionsFile = 'bench/retrieval/questions.yaml', kept] = process.argv.slice(2);
if (!pdfs)
  throw new Error('Usage: bench/run.sh bench/retrieval/run.ts FOLDER_OF_PDFS [QUESTIONS [FOLDER_FOR_THE_INDEX]]');
const questions: Question[] = parse(await fs.readFile(questionsFile, 'utf8'));
const hub = {
  modelsFolder: join(homedir(), '.cache/rubricate/models'),
  hubUrl: 'https://huggingface.co',
  signal: new AbortController().signal,
  progress: { ...SILENT, note: console.error },
};
const embedder = openEmbedder({ provider: 'local', ...hub });
const scratch = await makeScratch();
const cpuSeconds = () => process.cpuUsage().user / 1e6;

/** Each question is also a rubric item. */
async function open(rerank: boolean) {
  const items = questions.map(({ ask }, at) => ({ id: `q${at}`, kind: 'judge', ask }));
  const textbook = { sources: BOOKS.map((book) => resolve(pdfs ?? '', `${book}.pdf`)), rerank };
  const path = join(kept ?? scratch.path, 'rubric.yaml');
  await fs.outputFile(path, stringify({ version: 1, textbook, criteria: [{ name: 'Questions', points: 1, items }] }));
  const assignment = await loadAssignment(path);
  const models = { embedder, reranker: rerank ? openReranker(hub) : async () => undefined };
  const started = cpuSeconds();
  const { passages, embedded } = await ensureIndex(assignment, models, SILENT);
  console.log(`\n${passages} sections, ${embedded} embedded, in ${(cpuSeconds() - started).toFixed(0)} s of CPU`);
  const sections = (await readIndex(assignment))?.sections ?? [];
  const keys = questions.map((question) => rightSections(question, sections));
  return { keys, items: itemsOf(assignment), retriever: await openRetriever(assignment, async () => models) };
}

function report(method: string, keys: Set<string>[], results: Passage[][]): void {
  const rows = keys.map((key, at) => ({ key, ask: questions[at]?.ask, found: results[at] ?? [] }));
  const covered = rows.filter(({ key }) => key.size > 0);
  const strays = rows.filter(({ key }) => key.size === 0);
  const missed = covered.filter(({ key, found }) => !found.some(({ id }) => key.has(id)));
  const answered = strays.filter(({ found }) => found.length > 0);
  const shown = rows.flatMap(({ key, found }) => found.map(({ id }) => key.has(id)));
  console.log(
    `${method}: right section for ${covered.length - missed.length} of ${covered.length}; ` +
      `nothing for ${strays.length - answered.length} of ${strays.length}; ` +
      `${shown.filter(Boolean).length} of ${shown.length} passages are right`,
  );
  for (const { ask, found } of [...missed, ...answered]) console.log(`  ${ask} -> ${found[0]?.heading ?? 'nothing'}`);
}

for (const rerank of [false, true]) {
  const { keys, items, retriever } = await open(rerank);
  const searched: Passage[][] = [];
  for (const { ask } of questions) searched.push(await retriever.search(ask, 3));
  report(`search, rerank: ${rerank}`, keys, searched);
  report(`grading, rerank: ${rerank}`, keys, await Promise.all(items.map(retriever.forItem)));
  const nearest: Passage[][] = [];
  for (const { ask } of questions) nearest.push(await retriever.search(ask, 3, 'nearest'));
  report(`nearest, rerank: ${rerank}`, keys, nearest);
}
await scratch.remove();
