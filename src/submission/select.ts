/** Decides which uploaded files are the ones that a program asks for. It never guesses between two. */

import { type Files, isCFile } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import { listOf } from '../core/text.js';
import { decodeText, withoutEditorMarks } from '../documents/decode.js';
import { candidatesForName, choose, endsWithPath, folded, isGlob, matchGlobs } from './candidates.js';
import { type Upload, type UploadedFile, UploadRefused } from './upload.js';

export const SELECTION_LIMITS = { files: 500, megabytes: 20 };

const ANSWER_FORMATS = ['txt', 'md', 'rmd', 'qmd', 'pdf', 'docx'];

export interface Selection {
  /** By the name that the build uses. C files are clean UTF-8, however they were saved. */
  files: Files<Buffer>;
  /** Which file was used, wherever that is not obvious. */
  notes: string[];
  /** What is missing or ambiguous, worded so that the student can fix it. */
  problems: string[];
  /** Some problem is a choice that we refused to make, and that staff might. */
  isAmbiguous: boolean;
}

/** `overridden` are the names that the course provides, of which a student's copy is ignored. */
export async function selectFiles(
  upload: Upload,
  wanted: readonly string[],
  overridden: readonly string[],
): Promise<Selection> {
  const isOverridden = (path: string) => overridden.some((name) => endsWithPath(folded(path), folded(name)));
  const available = upload.files.filter((file) => !isOverridden(file.path));
  const names = wanted.filter((pattern) => !isGlob(pattern) && !isOverridden(pattern));
  const standsFor = (name: string) =>
    names.length === 1 && upload.isLoneFile && isCFile(available[0]?.path ?? '') && isCFile(name);
  const groups = new Map(
    names.map((name) => [
      name,
      standsFor(name) ? available.map((file) => ({ file, exact: true })) : candidatesForName(available, name),
    ]),
  );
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
  const uploaded = contentsOf(upload);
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
      problems.push(ambiguity(paths, name));
    } else {
      problems.push(absence(upload, name));
    }
  }
  if (root && matches.size > 0) notes.push(`Used the files in ${root}.`);
  if (groups.size === 0)
    problems.push(
      `No file matches ${listOf(globs.map((glob) => glob.replace('**/', '')))}. ${uploaded} Submit your source files.`,
    );
  return { files, notes, problems, isAmbiguous };
}

/** The one file of written answers. `answers.pdf` will do where `answers.md` is asked for. */
export async function selectAnswerFile(upload: Upload, wanted: string): Promise<Selection> {
  const stem = wanted.replace(/\.\w+$/, '');
  const named = (name: string) =>
    isGlob(name)
      ? [...matchGlobs(upload.files, [name]).matches.values()].flat()
      : candidatesForName(upload.files, name);
  const isLoneAnswer =
    upload.isLoneFile && ANSWER_FORMATS.some((format) => upload.files[0]?.path.toLowerCase().endsWith(`.${format}`));
  const asAsked = isLoneAnswer ? upload.files.map((file) => ({ file })) : named(wanted);
  const inOtherFormats = () => [...ANSWER_FORMATS, 'md.txt'].flatMap((format) => named(`${stem}.${format}`));
  const candidates = asAsked.length > 0 ? asAsked : inOtherFormats();
  const paths = candidates.map(({ file }) => file.path);
  const chosen = await choose(
    candidates.map(({ file }) => ({ file, exact: endsWithPath(file.path, wanted) })),
    (file) => file.read(),
  );
  if (!chosen) {
    const problem = paths.length > 0 ? ambiguity(paths, wanted) : absence(upload, wanted);
    return { files: new Map(), notes: [], problems: [problem], isAmbiguous: paths.length > 0 };
  }
  const notes = chosen.path === wanted ? [] : [`Used ${chosen.path} as ${wanted}.`];
  return { files: new Map([[chosen.path, await chosen.read()]]), notes, problems: [], isAmbiguous: false };
}

const contentsOf = ({ files }: Upload) =>
  files.length > 0 ? `The upload holds ${listOf(files.map((file) => file.path))}.` : 'The upload is empty.';
const absence = (upload: Upload, name: string) =>
  `${name} is missing. ${contentsOf(upload)} Submit again with a file named ${name}.`;
const ambiguity = (paths: readonly string[], name: string) =>
  `${listOf(paths)} differ, and each could be your ${name}, so none was used. Submit again with just one, named ${name}.`;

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
