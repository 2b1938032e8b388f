import { isDeepStrictEqual } from 'node:util';
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { Reranker } from '../model/embed/reranker.js';
import type { Embedder } from '../model/embedder.js';
import { pinsOf, queriesOf, restatedOf } from './queries.js';
import type { IndexSummary } from './rebuild.js';
import { shareIndex } from './shared-index.js';
import { findSources, fingerprintsOf, type Sources } from './sources.js';
import { embedderOf, keyOf, type Manifest, readIndex, readManifest } from './store.js';

export interface Models {
  embedder: Embedder;
  /** Resolves to nothing where it is turned off, or cannot be had. */
  reranker(): Promise<Reranker | undefined>;
}

const unchanged = ({ passages, sources }: Manifest) => ({ passages, sources: sources.length, embedded: 0 });

/** Builds the index, or brings it up to date. One of an earlier version is built again from the sources. */
export async function ensureIndex(assignment: Assignment, models: Models, progress: Progress): Promise<IndexSummary> {
  if (assignment.packed) {
    const stored = await readManifest(assignment);
    // A zip has neither the sources nor the models to build one.
    if (stored) return unchanged(stored);
    throw new GraderFault(
      "The textbook's index in this zip is missing or damaged. Run `rubricate pack` and upload it again.",
    );
  }
  const sources = await findSources(assignment);
  const book = { embedder: embedderOf(assignment, models.embedder), sources: fingerprintsOf(sources.files) };
  await shareIndex(assignment, book);
  const summary = await bringUpToDate(assignment, sources, models, progress);
  await shareIndex(assignment, book);
  return summary;
}

async function bringUpToDate(assignment: Assignment, { files, skipped }: Sources, models: Models, progress: Progress) {
  const { embedder } = models;
  const stored = await readManifest(assignment);
  const manifest = stored?.embedder === embedderOf(assignment, embedder) ? stored : undefined;
  const isFresh =
    manifest &&
    isDeepStrictEqual(manifest.sources, fingerprintsOf(files)) &&
    isDeepStrictEqual(Object.keys(manifest.searches), queriesOf(assignment).map(keyOf)) &&
    isDeepStrictEqual(manifest.restated, [...restatedOf(assignment)]) &&
    isDeepStrictEqual(Object.keys(manifest.pinned), pinsOf(assignment).map(keyOf));
  if (isFresh && manifest.reranked === assignment.textbook?.rerank) return unchanged(manifest);
  const rerank = await models.reranker();
  if (isFresh && manifest.reranked === (rerank !== undefined)) return unchanged(manifest);
  if (skipped.length > 0) progress.note(`Not indexed, for their format: ${listOf(skipped)}.`);
  const { rebuild } = await import('./rebuild.js');
  return rebuild(assignment, files, manifest && (await readIndex(assignment)), { embedder, rerank, progress });
}
