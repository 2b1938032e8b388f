/** Finds the uploaded files that a name or a glob could mean. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { exportedFunctions } from '../core/c-text.js';
import { isCSource } from '../core/files.js';
import type { UploadedFile } from './upload.js';

interface Candidate {
  file: UploadedFile;
  /** It has the wanted name to the letter. */
  exact: boolean;
}

const EXTENSION = '(?:[ch](?:pp|xx)?|cc|hh)';
const COPY_MARK = /( ?\(\d+\)| - Copy| copy(?: \d+)?)(?=(\.\w+)?$)/i;
/** macOS numbers copies from 2. The number may also be the student's own, as in `part 2.c`. */
const NUMBER = / (?!1\b)\d+(?=(\.\w+)?$)/;

/** `main (1).c`, `main - Copy.c`, `main copy 2.c`, `main.c.txt` and `main.C` all mean `main.c`. */
function tidyName(path: string): string {
  let name = path
    .replace(new RegExp(`(\\.${EXTENSION})(?:\\.txt|\\1)$`, 'i'), '$1')
    .replace(new RegExp(`\\.${EXTENSION}$`, 'i'), (extension) => extension.toLowerCase());
  while (COPY_MARK.test(name)) name = name.replace(COPY_MARK, '');
  return name;
}

const folded = (path: string) => tidyName(path).normalize().toLowerCase();

/** Whether an uploaded file, in whichever folder, could be the one of this name. */
export function couldBe(path: string, name: string): boolean {
  return [folded(path), folded(path).replace(NUMBER, '')].some((each) => endsWithPath(each, folded(name)));
}

const depthOf = (path: string) => path.split('/').length;
export const endsWithPath = (path: string, end: string) => path === end || path.endsWith(`/${end}`);
export const isGlob = (pattern: string) => picomatch.scan(pattern).isGlob;
/** In whichever folder. */
export const matchesGlob = (path: string, glob: string) => picomatch.isMatch(path, `**/${glob}`, { nocase: true });

export function candidatesForName(files: readonly UploadedFile[], name: string): Candidate[] {
  const matching = (end: string) =>
    files.filter((file) => couldBe(file.path, end)).map((file) => ({ file, exact: endsWithPath(file.path, end) }));
  // Dragging files onto Gradescope drops their folders.
  const inPlace = matching(name);
  return inPlace.length > 0 ? inPlace : matching(posix.basename(name));
}

/**
 * Globs apply from the deepest folder that holds all their matches, so that a wrapping folder changes nothing.
 * `isWrapper` can keep a folder.
 */
export function matchGlobs(
  files: readonly UploadedFile[],
  globs: readonly string[],
  isWrapper: (folder: string) => boolean = () => true,
) {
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
    isWrapper(steps[dropped] ?? '') &&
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

/** Counts `main 2.c` as a copy of `main.c` where both define the same thing, and as a file of its own where not. */
export async function mergeNumberedCopies(
  matches: Map<string, Candidate[]>,
  read: (file: UploadedFile) => Promise<Buffer>,
): Promise<void> {
  const firstOfStem = new Map([...matches.keys()].map((name) => [folded(name), name]));
  for (const [name, candidates] of matches) {
    const plain = name.replace(NUMBER, '');
    const original = firstOfStem.get(folded(plain));
    const originals = matches.get(original ?? '');
    if (plain === name || !candidates[0]) continue;
    const copies = candidates.map(({ file }) => ({ file, exact: false }));
    if (!originals?.[0]) {
      // A source is compiled under any name. A header or a Makefile is looked for by its plain one.
      if (isCSource(name) || firstOfStem.has(folded(name.replace(NUMBER, ' 1')))) continue;
      matches.set(plain, copies);
      firstOfStem.set(folded(plain), plain);
    } else {
      const [mine, theirs] = [await read(candidates[0].file), await read(originals[0].file)].map((content) =>
        exportedFunctions(String(content)),
      );
      const isSeparate = mine?.length && theirs?.length && !mine.some((each) => theirs.includes(each));
      if (isSeparate) continue;
      originals.push(...copies);
    }
    matches.delete(name);
  }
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
