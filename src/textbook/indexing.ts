import { isDeepStrictEqual } from 'node:util';
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { Embedder } from '../model/embedder.js';
import { queryTextsOf } from './queries.js';
import type { IndexSummary } from './rebuild.js';
import { findSources, fingerprintsOf } from './sources.js';
import { embedderOf, keyOf, type Manifest, readIndex, readManifest } from './store.js';

export { INDEX_FOLDER } from './store.js';

const unchanged = ({ passages, sources }: Manifest) => ({ passages, sources: sources.length, embedded: 0 });

/** Builds the index, or brings it up to date. */
export async function ensureIndex(
  assignment: Assignment,
  embedder: Embedder,
  progress: Progress,
): Promise<IndexSummary> {
  const stored = await readManifest(assignment);
  const manifest = stored?.embedder === embedderOf(assignment, embedder) ? stored : undefined;
  if (assignment.packed) {
    if (manifest) return unchanged(manifest);
    const problem = stored ? `was made with ${stored.embedder}, not ${embedder.id}` : 'is missing or damaged';
    throw new GraderFault(`The textbook's index in this zip ${problem}. Run \`rubricate pack\` and upload it again.`);
  }

  const { files, skipped } = await findSources(assignment);
  const isFresh =
    manifest &&
    isDeepStrictEqual(manifest.sources, fingerprintsOf(files)) &&
    isDeepStrictEqual(Object.keys(manifest.queries), queryTextsOf(assignment).map(keyOf));
  if (isFresh) return unchanged(manifest);
  if (skipped.length > 0) progress.note(`Not indexed, for their format: ${listOf(skipped)}.`);
  const { rebuild } = await import('./rebuild.js');
  return rebuild(assignment, files, await readIndex(assignment, embedder), embedder, progress);
}
