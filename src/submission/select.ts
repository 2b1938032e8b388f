/** Decides which uploaded files are the ones that a program asks for. It never guesses between two. */

import { posix } from 'node:path';
import { type BuildTool, filesOf, isBuildInput } from '../core/build-files.js';
import { includedNames } from '../core/c-text.js';
import { type Files, isCFile } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import type { UploadNotice } from '../core/notice.js';
import { withoutEditorMarks } from '../documents/decode.js';
import { cleanSource } from '../documents/source.js';
import {
  candidatesForName,
  choose,
  couldBe,
  endsWithPath,
  isGlob,
  matchGlobs,
  mergeNumberedCopies,
} from './candidates.js';
import { findShape, withoutOutput } from './shape.js';
import { type Upload, type UploadedFile, UploadRefused } from './upload.js';

export const SELECTION_LIMITS = { files: 500, megabytes: 20 };

export interface Selection {
  /** By the name that the build uses. Sources are UTF-8, or the single-byte encoding that they were saved in. */
  files: Files<Buffer>;
  /** Which file was used, wherever that is not obvious. */
  notices: UploadNotice[];
  /** What is missing or ambiguous. */
  problems: UploadNotice[];
}

/** What a program asks for. */
interface Wanted {
  files: readonly string[];
  /** A student's copy of one of these is ignored. */
  provided: Files<Buffer>;
  takesIncluded?: boolean;
  tool?: BuildTool;
}

/** Where a build tool builds the program, the upload keeps its shape. */
export async function selectProgram(whole: Upload, program: Wanted): Promise<Selection> {
  const { files: wanted, provided, takesIncluded, tool } = program;
  const kind = tool && filesOf(tool);
  const upload = kind ? withoutOutput(kind, whole) : whole;
  const overridden = [...provided.keys()];
  const shape = kind && (await findShape(kind, upload, provided));
  // A subfolder's build file is no copy of the course's.
  const isCopy = (path: string, name: string) =>
    couldBe(path, name) && !(kind?.isMain(name) && shape?.isInnerBuildFile(path, name));
  const isOverridden = (path: string) => overridden.some((name) => isCopy(path, name));
  const available = upload.files.filter((file) => !isOverridden(file.path));
  const names = wanted.filter((pattern) => !isGlob(pattern) && !overridden.some((name) => endsWithPath(pattern, name)));
  const isAnother = (name: string, { path }: UploadedFile) =>
    !endsWithPath(path, name) &&
    names.some((other) => posix.basename(other) !== posix.basename(name) && endsWithPath(path, other));
  const standsFor = (name: string) =>
    names.length === 1 && upload.isLoneFile && isCFile(available[0]?.path ?? '') && isCFile(name);
  const groups = new Map(
    names.map((name) => [
      name,
      standsFor(name)
        ? available.map((file) => ({ file, exact: true }))
        : candidatesForName(
            available.filter((file) => !isAnother(name, file)),
            name,
          ),
    ]),
  );
  const claimed = new Set([...groups.values()].flat().map(({ file }) => file));
  const globs = wanted.filter(isGlob);
  // Only the code says where the project starts. A script beside its folder does not.
  const code = available.filter(({ path }) => isCFile(path) || kind?.isMain(path));
  const top = shape ? shape.root || matchGlobs(code, globs, shape.isWrapper).root : '';
  const { root, matches } = matchGlobs(
    available.filter(({ path }) => path.startsWith(top)),
    globs,
    shape?.isWrapper,
  );
  const read = meteredReader();
  if (matches.size <= SELECTION_LIMITS.files) await mergeNumberedCopies(matches, (file) => read(file.path, file));
  for (const [name, candidates] of matches) {
    if (!candidates.some(({ file }) => claimed.has(file))) groups.set(name, candidates);
  }
  const candidateCount = [...groups.values()].flat().length;
  if (candidateCount > SELECTION_LIMITS.files)
    throw new UploadRefused({ kind: 'too-many-sources', count: candidateCount, most: SELECTION_LIMITS.files });

  const files = new Map<string, Buffer>();
  const notices: UploadNotice[] = [];
  const problems: UploadNotice[] = [];
  for (const [name, candidates] of groups) {
    const paths = candidates.map(({ file }) => file.path);
    const chosen = await choose(candidates, (file) => read(name, file));
    if (chosen) {
      files.set(name, await read(name, chosen));
      const others = paths.filter((path) => path !== chosen.path);
      if (others.length > 0) notices.push({ kind: 'preferred', path: chosen.path, others });
      else if (chosen.path !== name && !(matches.has(name) && chosen.path === root + name))
        notices.push({ kind: 'used-as', path: chosen.path, name });
    } else problems.push(notChosen(upload, name, paths));
  }
  if (takesIncluded) {
    const others = available.filter((file) => !isCFile(file.path) || /\.inl$/.test(file.path));
    await addIncluded(
      files,
      provided,
      others.filter(({ path }) => path.startsWith(root)),
      root,
      read,
    );
  }
  if (shape && files.size > 0) {
    for (const path of shape.placeholders(matches.size > 0 ? root : shape.root, [...files.keys(), ...overridden]))
      files.set(path, Buffer.alloc(0));
  }
  if (root && matches.size > 0) notices.push({ kind: 'used-folder', path: root });
  if (groups.size === 0) problems.push({ kind: 'no-match', globs, uploaded: listed(upload) });
  return { files, notices, problems };
}

/** Templates and tables are included from files with all sorts of endings. */
async function addIncluded(
  files: Map<string, Buffer>,
  provided: Files<Buffer>,
  others: readonly UploadedFile[],
  root: string,
  read: ReturnType<typeof meteredReader>,
): Promise<void> {
  if (others.length === 0) return;
  const includers = [...files, ...provided].flatMap(([path, content]) => (isCFile(path) ? [content] : []));
  // An array's iterator also visits what is added on the way.
  for (const content of includers) {
    const included = includedNames(content);
    for (const file of others.filter(({ path }) => included.includes(posix.basename(path).toLowerCase()))) {
      const name = file.path.slice(root.length);
      if (files.has(name) || files.size >= SELECTION_LIMITS.files) continue;
      files.set(name, await read(name, file));
      includers.push(files.get(name) as Buffer);
    }
  }
}

const listed = ({ files }: Upload) => ({ first: files.slice(0, 8).map(({ path }) => path), count: files.length });

/** `paths` are those that could have been the file of that name. */
export const notChosen = (upload: Upload, name: string, paths: string[]): UploadNotice =>
  paths.length > 0 ? { kind: 'ambiguous-file', name, paths } : { kind: 'missing-file', name, uploaded: listed(upload) };

function meteredReader(): (name: string, file: UploadedFile) => Promise<Buffer> {
  const sizes = new Map<UploadedFile, number>();
  return async (name, file) => {
    const bytes = await file.read();
    sizes.set(file, bytes.length);
    if ([...sizes.values()].reduce((sum, size) => sum + size) > SELECTION_LIMITS.megabytes * MEGABYTE) {
      throw new UploadRefused({ kind: 'sources-too-large', most: SELECTION_LIMITS.megabytes });
    }
    return isCFile(name) || isBuildInput(name) ? cleanSource(bytes) : withoutEditorMarks(bytes);
  };
}
