/** Decides which uploaded files are the ones that a program asks for. It never guesses between two. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { type Files, isCFile } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import { listOf } from '../core/text.js';
import { decodeText, withoutEditorMarks } from '../documents/decode.js';
import { type Upload, type UploadedFile, UploadRefused } from './upload.js';

export const SELECTION_LIMITS = { files: 500, megabytes: 20 };

export interface Selection {
  /** By the name that the build uses. C files are clean UTF-8, however they were saved. */
  files: Files<Buffer>;
  /** Which file was used, wherever that is not obvious. */
  notes: string[];
  /** What is missing or ambiguous, worded so that the student can mend it. */
  problems: string[];
  /** Some problem is a choice that we refused to make, and that staff might. */
  isAmbiguous: boolean;
}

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

const folded = (path: string) => tidyName(path).normalize().toLowerCase();
const depthOf = (path: string) => path.split('/').length;
const endsWithPath = (path: string, end: string) => path === end || path.endsWith(`/${end}`);
const isGlob = (pattern: string) => picomatch.scan(pattern).isGlob;

/** `overridden` are the names that the course provides, of which a student's copy is ignored. */
export async function selectFiles(
  upload: Upload,
  wanted: readonly string[],
  overridden: readonly string[],
): Promise<Selection> {
  const isOverridden = (path: string) => overridden.some((name) => endsWithPath(folded(path), folded(name)));
  const available = upload.files.filter((file) => !isOverridden(file.path));
  const names = wanted.filter((pattern) => !isGlob(pattern) && !isOverridden(pattern));
  const groups = new Map(names.map((name) => [name, candidatesForName(available, name)]));
  const claimed = new Set([...groups.values()].flat().map(({ file }) => file));
  const globs = wanted.filter(isGlob);
  const { root, matches } = matchGlobs(available, globs);
  for (const [name, candidates] of matches) {
    if (!candidates.some(({ file }) => claimed.has(file))) groups.set(name, candidates);
  }
  const candidateCount = [...groups.values()].flat().length;
  if (candidateCount > SELECTION_LIMITS.files) {
    throw new UploadRefused(
      `The upload has ${candidateCount} source files, more than the limit of ${SELECTION_LIMITS.files}.`,
    );
  }

  const files = new Map<string, Buffer>();
  const notes: string[] = [];
  const problems: string[] = [];
  const uploaded =
    upload.files.length > 0
      ? `The upload holds ${listOf(upload.files.map((file) => file.path))}.`
      : 'The upload is empty.';
  const read = meteredReader();
  let isAmbiguous = false;
  for (const [name, candidates] of groups) {
    const paths = candidates.map(({ file }) => file.path);
    const chosen = await choose(candidates, (file) => read(name, file));
    if (chosen) {
      files.set(name, await read(name, chosen));
      const others = paths.filter((path) => path !== chosen.path);
      if (others.length > 0) notes.push(`Used ${chosen.path}, and not ${listOf(others)}.`);
      else if (chosen.path !== name && !(matches.has(name) && chosen.path === root + name))
        notes.push(`Used ${chosen.path} as ${name}.`);
    } else if (paths.length > 0) {
      isAmbiguous = true;
      problems.push(
        `${listOf(paths)} differ, and each could be your ${name}, so none was used. Submit again with just one, named ${name}.`,
      );
    } else {
      problems.push(`${name} is missing. ${uploaded} Submit again with a file named ${name}.`);
    }
  }
  if (root && matches.size > 0) notes.push(`Used the files in ${root}.`);
  if (groups.size === 0)
    problems.push(
      `No file matches ${listOf(globs.map((glob) => glob.replace('**/', '')))}. ${uploaded} Submit your source files.`,
    );
  return { files, notes, problems, isAmbiguous };
}

function meteredReader(): (name: string, file: UploadedFile) => Promise<Buffer> {
  const sizes = new Map<UploadedFile, number>();
  return async (name, file) => {
    const bytes = await file.read();
    sizes.set(file, bytes.length);
    if ([...sizes.values()].reduce((sum, size) => sum + size) > SELECTION_LIMITS.megabytes * MEGABYTE) {
      throw new UploadRefused(`The source files are larger than the limit of ${SELECTION_LIMITS.megabytes} MB.`);
    }
    return isCFile(name) ? Buffer.from(decodeText(bytes)) : withoutEditorMarks(bytes);
  };
}

function candidatesForName(files: readonly UploadedFile[], name: string): Candidate[] {
  const matching = (end: string) =>
    files
      .filter((file) => endsWithPath(folded(file.path), folded(end)))
      .map((file) => ({ file, exact: endsWithPath(file.path, end) }));
  // Dragging files onto Gradescope drops their folders.
  const inPlace = matching(name);
  return inPlace.length > 0 ? inPlace : matching(posix.basename(name));
}

/** Globs apply from the deepest folder that holds all their matches, so that a wrapping folder changes nothing. */
function matchGlobs(files: readonly UploadedFile[], globs: readonly string[]) {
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
async function choose(candidates: readonly Candidate[], read: (file: UploadedFile) => Promise<Buffer>) {
  const top = Math.min(...candidates.map(({ file }) => depthOf(file.path)));
  const asked = candidates.filter(({ file, exact }) => exact && depthOf(file.path) === top);
  if (asked.length === 1) return asked[0]?.file;

  const [first, ...others] = candidates.map(({ file }) => file);
  if (!first) return undefined;
  const content = await read(first);
  for (const other of others) if (!content.equals(await read(other))) return undefined;
  return first;
}
