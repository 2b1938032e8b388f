/** Finds the top of an upload that a build tool builds. Below it, every file keeps its place. */
import { posix } from 'node:path';
import { type BuildFiles, buildText } from '../core/build-files.js';
import { type Files, isFree } from '../core/files.js';
import { cleanSource } from '../documents/source.js';
import { endsWithPath } from './candidates.js';
import type { Upload } from './upload.js';

export interface Shape {
  /** Where the upload has a build file to tell it. It ends with a slash, or is empty. */
  root: string;
  /** Whether a folder that holds all the sources only wraps them. */
  isWrapper(folder: string): boolean;
  isInnerBuildFile(path: string, provided: string): boolean;
  /** An empty file for each folder below `root` that would otherwise be lost, such as obj/. */
  placeholders(root: string, kept: readonly string[]): string[];
}

const MOST_FOLDERS = 100;

/** Without the folders in which the student built, unless that was among the sources. */
export function withoutOutput({ marksOutput, isMain }: BuildFiles, upload: Upload): Upload {
  const foldersOf = (isWanted: (path: string) => boolean) =>
    upload.files.flatMap(({ path }) => (isWanted(path) ? `${posix.dirname(path)}/` : []));
  const [marked, sources] = [foldersOf((path) => posix.basename(path) === marksOutput), foldersOf(isMain)];
  const outputs = marked.filter((folder) => folder !== './' && !sources.includes(folder));
  const isKept = (path: string) => !outputs.some((folder) => `${path}/`.startsWith(folder));
  return { ...upload, files: upload.files.filter(({ path }) => isKept(path)), folders: upload.folders.filter(isKept) };
}

export async function findShape(kind: BuildFiles, upload: Upload, provided: Files<Buffer>): Promise<Shape> {
  const depthOf = (path: string) => path.split('/').length;
  const uploaded = upload.files
    .filter(({ path }) => kind.isMain(path))
    .sort((a, b) => depthOf(a.path) - depthOf(b.path));
  const isProvided = [...provided.keys()].some((path) => kind.isMain(path) && !path.includes('/'));
  const [top, second] = uploaded;
  const text = buildText(kind, isProvided || !top ? provided : new Map([[top.path, cleanSource(await top.read())]]));
  const isNamed = (folder: string) => kind.namesFolder(text, folder);

  const folder = posix.dirname(top?.path ?? '');
  const isInner = isProvided && isNamed(posix.basename(folder));
  const isAlone = top && (!second || depthOf(second.path) > depthOf(top.path));
  const root = isAlone && !isInner && folder !== '.' ? `${folder}/` : '';
  const hasTop = isAlone && !isInner;
  const wrappers = root.split('/');
  return {
    root,
    isWrapper: (name) => (hasTop ? wrappers.includes(name) : !isNamed(name)),
    isInnerBuildFile: (path, name) =>
      !name.includes('/') && !endsWithPath(root + name, path) && isNamed(posix.basename(posix.dirname(path))),
    placeholders: (start, kept) =>
      upload.folders
        .flatMap((path) => (path.startsWith(start) ? `${path.slice(start.length)}/` : []))
        .filter((path) => text.includes(path.split('/')[0] ?? ''))
        .filter((path) => isFree(path.slice(0, -1), kept))
        .slice(0, MOST_FOLDERS)
        .map((path) => `${path}.gitkeep`),
  };
}
