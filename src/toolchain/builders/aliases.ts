/** Second names for files that a build looks for in another spelling, or in another folder, than we laid them out in. */
import { posix } from 'node:path';
import { type Files, isCFile, isCSource, isFree, staysInside } from '../../core/files.js';
import { findIncluded } from '../includes.js';
import type { Project } from '../project.js';

/** By each second name, the file's own. */
export type Aliases = ReadonlyMap<string, string>;

/** As make, gcc and CMake say it. */
const MISSING =
  /No rule to make target '([^'\n]+)'|^(?:cc1\w*|g?cc|g\+\+): (?:fatal )?error: (\S+): No such file|Cannot find source file: (\S+)/gm;
/** What a build may say when a whole folder is not where it looks. */
const FOLDER_MISSING = /No rule to make|No such file|no input files|undefined reference|No SOURCES|not an existing dir/;
const MOST_MISSING = 100;

/** Those that are known, and those that the build's errors call for. */
export function aliasesFor(project: Project, errors: string, known: Aliases): Aliases {
  const missing = [...errors.matchAll(MISSING)].map(([, ...paths]) => posix.normalize(paths.join('')));
  const wanted = [
    ...(FOLDER_MISSING.test(errors) ? inOwnFolders(project) : []),
    ...[...new Set(missing)].slice(0, MOST_MISSING).flatMap((path) => respelled(project, path) ?? []),
  ];
  const aliases = new Map(known);
  for (const { alias, path } of wanted) {
    if (staysInside(alias) && isFree(alias, [...project.files.keys(), ...aliases.keys()])) aliases.set(alias, path);
  }
  return aliases;
}

/** The course's files, in the folders that the build file's text did not seem to name. */
function inOwnFolders({ program, provided }: Project) {
  return [...program.providedFrom].flatMap(([path, folders]) =>
    provided.has(path) ? folders.map((_, first) => ({ alias: [...folders.slice(first), path].join('/'), path })) : [],
  );
}

function respelled({ files, own }: Project, missing: string) {
  const paths = [...files.keys()];
  const { name, ext } = posix.parse(missing);
  // make names the object or the program, where it finds no source for a pattern rule.
  const isProduct = ext === '.o' || ext === '';
  const [path, other] = isProduct
    ? paths.filter((each) => isCSource(each) && posix.parse(each).name.toLowerCase() === name.toLowerCase())
    : paths.filter((each) => `/${each}`.toLowerCase().endsWith(`/${missing}`.toLowerCase()) && !each.endsWith(missing));
  if (path && !other) {
    const alias = isProduct
      ? posix.join(posix.dirname(path), name + posix.extname(path))
      : path.slice(0, -missing.length) + missing;
    return { alias, path };
  }
  // A file of the course's from another folder must not take the place of one that the student left out.
  const moved = !isProduct && findIncluded(missing, [...own.keys()]);
  return moved ? { alias: missing, path: moved } : undefined;
}

/** An alias includes its file, so that faults are reported under the name that the student was told. */
export function aliasFiles(files: Files<Buffer>, aliases: Aliases): Files<Buffer> {
  const contentOf = (alias: string, path: string) =>
    isCFile(path)
      ? Buffer.from(`#include "${posix.relative(`/${posix.dirname(alias)}`, `/${path}`)}"\n`)
      : (files.get(path) as Buffer);
  return new Map([...aliases].map(([alias, path]) => [alias, contentOf(alias, path)]));
}
