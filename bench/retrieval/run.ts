/** How often the right section is among the first three passages. See docs/textbook.md. */
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { parse, stringify } from 'yaml';
import { loadAssignment } from '../../src/assignment/load.js';
import { SILENT } from '../../src/core/progress.js';
import { openEmbedder } from '../../src/model/embedder.js';
import { ensureIndex } from '../../src/textbook/indexing.js';
import type { Passage } from '../../src/textbook/passage.js';
import { subjectOf } from '../../src/textbook/queries.js';
import { openRanker } from '../../src/textbook/ranking.js';
import { openRetriever } from '../../src/textbook/retriever.js';
import { type Index, readIndex } from '../../src/textbook/store.js';
import { BOOKS, type Question, readAnswerKey } from './answer-key.js';

const [pdfs, questionsFile = 'bench/retrieval/questions.yaml'] = process.argv.slice(2);
if (!pdfs) throw new Error('Usage: bench/run.sh bench/retrieval/run.ts FOLDER_OF_PDFS [QUESTIONS]');
const questions: Question[] = parse(await fs.readFile(questionsFile, 'utf8'));
const key = await readAnswerKey(pdfs);
const embedder = openEmbedder({
  provider: 'local',
  modelsFolder: join(homedir(), '.cache/rubricate/models'),
  hubUrl: 'https://huggingface.co',
  signal: new AbortController().signal,
  progress: SILENT,
});

// Each question is also a rubric item, asked beside a statement and a program that have nothing to do with it.
const folder = await fs.mkdtemp(join(tmpdir(), 'retrieval-'));
const items = questions.map(({ ask }, at) => ({ id: `q${at}`, kind: 'judge', ask }));
const rubric = {
  version: 1,
  statement: resolve('bench/retrieval/statement.md'),
  textbook: { sources: BOOKS.map((book) => resolve(pdfs, `${book}.pdf`)) },
  criteria: [{ name: 'Questions', points: 1, items }],
};
await fs.writeFile(join(folder, 'rubric.yaml'), stringify(rubric));
const assignment = await loadAssignment(join(folder, 'rubric.yaml'));
const started = performance.now();
const { passages: count } = await ensureIndex(assignment, embedder, SILENT);
console.log(`${count} passages, indexed in ${((performance.now() - started) / 1000).toFixed(0)} s`);

const { vectors, passages } = (await readIndex(assignment, embedder)) as Index;
const retriever = await openRetriever(assignment, embedder);
const forItem = retriever.forSubmission(await fs.readFile('bench/retrieval/submission.c', 'utf8'));
function alone(denseShare: number) {
  const rank = openRanker(vectors, passages, denseShare);
  return async (ask: string) => {
    const words = subjectOf(ask);
    const [vector = []] = await embedder.embed([words]);
    return rank({ vector, words }, 3);
  };
}
const methods: Record<string, (ask: string, at: number) => Promise<Passage[]>> = {
  dense: alone(1),
  BM25: alone(0),
  fused: (ask) => retriever.search(ask, 3),
  'fused, as when grading': (_, at) => forItem(`q${at}`),
};

for (const [method, search] of Object.entries(methods)) {
  const missed: string[] = [];
  let cited = 0;
  for (const [at, question] of questions.entries()) {
    const found = await search(question.ask, at);
    if (found.some((passage) => key.cites(question, passage))) cited += 1;
    if (!found.some((passage) => key.holds(question, passage))) missed.push(question.ask);
  }
  const share = (hits: number) => `${hits}/${questions.length} (${((100 * hits) / questions.length).toFixed(0)}%)`;
  console.log(`${method}: holds ${share(questions.length - missed.length)}, cites ${share(cited)}`);
  if (method === 'fused') for (const ask of missed) console.log(`  missed: ${ask}`);
}
await fs.remove(folder);
