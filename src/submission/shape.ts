/** Finds the top of an upload that a Makefile builds. Below it, every file keeps its place. */
import { posix } from 'node:path';
import type { Files } from '../core/files.js';
import { isMakefile, makefileText, namesFolder } from '../core/makefile-text.js';
import { cleanSource } from '../documents/source.js';
import { endsWithPath } from './candidates.js';
import type { Upload } from './upload.js';

export interface Shape {
  /** Where the upload has a Makefile to tell it. It ends with a slash, or is empty. */
  root: string;
  /** Whether a folder that holds all the sources only wraps them. */
  isWrapper(folder: string): boolean;
  isInnerMakefile(path: string, provided: string): boolean;
  /** An empty file for each folder below `root` that would otherwise be lost, such as obj/. */
  placeholders(root: string, kept: readonly string[]): string[];
}

const MOST_FOLDERS = 100;

export async function findShape(upload: Upload, provided: Files<Buffer>): Promise<Shape> {
  const depthOf = (path: string) => path.split('/').length;
  const uploaded = upload.files
    .filter(({ path }) => isMakefile(path))
    .sort((a, b) => depthOf(a.path) - depthOf(b.path));
  const isProvided = [...provided.keys()].some((path) => isMakefile(path) && !path.includes('/'));
  const [top, second] = uploaded;
  const makefile = makefileText(isProvided || !top ? provided : new Map([['Makefile', cleanSource(await top.read())]]));
  const isNamed = (folder: string) => namesFolder(makefile, folder);

  const folder = posix.dirname(top?.path ?? '');
  const isInner = isProvided && isNamed(posix.basename(folder));
  const isAlone = top && (!second || depthOf(second.path) > depthOf(top.path));
  const root = isAlone && !isInner && folder !== '.' ? `${folder}/` : '';
  const hasTop = isAlone && !isInner;
  const wrappers = root.split('/');
  return {
    root,
    isWrapper: (name) => (hasTop ? wrappers.includes(name) : !isNamed(name)),
    isInnerMakefile: (path, name) =>
      !name.includes('/') && !endsWithPath(root + name, path) && isNamed(posix.basename(posix.dirname(path))),
    placeholders: (start, kept) =>
      upload.folders
        .flatMap((path) => (path.startsWith(start) ? `${path.slice(start.length)}/` : []))
        .filter((path) => makefile.includes(path.split('/')[0] ?? ''))
        .filter((path) => !kept.some((other) => `${other}/`.startsWith(path) || path.startsWith(`${other}/`)))
        .slice(0, MOST_FOLDERS)
        .map((path) => `${path}.gitkeep`),
  };
}
