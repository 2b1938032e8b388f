/** Finds the uploaded files that a name or a glob could mean. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { UploadedFile } from './upload.js';

interface Candidate {
  file: UploadedFile;
  /** It has the wanted name to the letter. */
  exact: boolean;
}

/** `main (1).c`, `main - Copy.c`, `main copy 2.c`, `main 2.c`, `main.c.txt` and `main.C` all mean `main.c`. */
function tidyName(path: string): string {
  return path
    .replace(/(\.[ch])\.(txt|c)$/i, (whole, extension: string) => (/\.h\.c$/i.test(whole) ? whole : extension))
    .replace(/( ?\(\d+\)| - Copy| copy| \d+)+(?=(\.\w+)?$)/i, '')
    .replace(/\.[CH]$/, (extension) => extension.toLowerCase());
}

export const folded = (path: string) => tidyName(path).normalize().toLowerCase();
const depthOf = (path: string) => path.split('/').length;
export const endsWithPath = (path: string, end: string) => path === end || path.endsWith(`/${end}`);
export const isGlob = (pattern: string) => picomatch.scan(pattern).isGlob;

export function candidatesForName(files: readonly UploadedFile[], name: string): Candidate[] {
  const matching = (end: string) =>
    files
      .filter((file) => endsWithPath(folded(file.path), folded(end)))
      .map((file) => ({ file, exact: endsWithPath(file.path, end) }));
  // Dragging files onto Gradescope drops their folders.
  const inPlace = matching(name);
  return inPlace.length > 0 ? inPlace : matching(posix.basename(name));
}

/** Globs apply from the deepest folder that holds all their matches, so that a wrapping folder changes nothing. */
export function matchGlobs(files: readonly UploadedFile[], globs: readonly string[]) {
  const isMatch = picomatch([...globs], { nocase: true });
  const placed = files.flatMap((file) => {
    const steps = tidyName(file.path).split('/');
    const skipped = steps.findIndex((_, count) => isMatch(steps.slice(count).join('/')));
    return skipped < 0 ? [] : [{ file, steps, skipped }];
  });
  const fewest = Math.min(...placed.map(({ skipped }) => skipped));
  const nearest = placed.filter(({ skipped }) => skipped === fewest);

  let dropped = fewest;
  const canDrop = ({ steps }: (typeof nearest)[number]) =>
    steps[dropped] === nearest[0]?.steps[dropped] &&
    dropped + 1 < steps.length &&
    isMatch(steps.slice(dropped + 1).join('/'));
  while (nearest.length > 0 && nearest.every(canDrop)) dropped += 1;

  const byFoldedName = new Map<string, { name: string; candidates: Candidate[] }>();
  for (const { file, steps } of nearest) {
    const name = steps.slice(dropped).join('/');
    const group = byFoldedName.get(folded(name)) ?? { name, candidates: [] };
    group.candidates.push({ file, exact: endsWithPath(file.path, name) });
    byFoldedName.set(folded(name), group);
  }
  return {
    root: (nearest[0]?.steps.slice(0, dropped) ?? []).map((step) => `${step}/`).join(''),
    matches: new Map([...byFoldedName.values()].map(({ name, candidates }) => [name, candidates])),
  };
}

/** The one with the exact name, if nothing lies nearer the top; else any, provided that they are all alike. */
export async function choose(candidates: readonly Candidate[], read: (file: UploadedFile) => Promise<Buffer>) {
  const top = Math.min(...candidates.map(({ file }) => depthOf(file.path)));
  const asked = candidates.filter(({ file, exact }) => exact && depthOf(file.path) === top);
  if (asked.length === 1) return asked[0]?.file;

  const [first, ...others] = candidates.map(({ file }) => file);
  if (!first) return undefined;
  const content = await read(first);
  for (const other of others) if (!content.equals(await read(other))) return undefined;
  return first;
}
