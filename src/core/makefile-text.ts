/** What can be told from a Makefile without running it. */
import type { Files } from './files.js';

export const isMakefile = (path: string): boolean => /(^|\/)(gnu)?makefile$/i.test(path);
export const isMakeInput = (path: string): boolean => isMakefile(path) || /\.mk$|(^|\/)makefile\.\w+$/i.test(path);

const MOST_READ = 500_000;

/** The Makefiles among these files as one text, without comments. */
export function makefileText(files: Files): string {
  const texts = [...files].flatMap(([path, content]) => (isMakeInput(path) ? String(content) : []));
  return texts.join('\n').slice(0, MOST_READ).replaceAll('\\\n', ' ').replace(/#.*/g, '');
}

const escaped = (name: string) => name.replace(/[^\w]/g, '\\$&');

/** As in `lib/util.c`, `-Ilib`, `make -C lib` and `SRC_DIR = lib`, and not as the name of a target or a program. */
export function namesFolder(makefile: string, folder: string): boolean {
  const name = escaped(folder);
  const listsFolders =
    /^(?:\w{0,40}(?:DIR|PATH|SRC|SOURCE|INC|FOLDER|MODULE)\w{0,40}|LIBS?|TESTS?)\s*[:+?]*=|^vpath\s/i;
  const asPath = new RegExp(`(?<![\\w.-])(?:-[IL])?${name}/|(?:-[ILC]|\\bcd|\\bfind)\\s*(?:\\./)?${name}(?![\\w.-])`);
  const asWord = new RegExp(`[\\s=:/]${name}(?![\\w.-])`);
  return asPath.test(makefile) || makefile.split('\n').some((line) => listsFolders.test(line) && asWord.test(line));
}

/** Where a file belongs: its path from the first folder that the Makefile names, if it names any. */
export function placeByMakefile(makefile: string, folders: readonly string[], inner: string): string {
  const first = folders.findIndex((folder) => !/^\.*$/.test(folder) && namesFolder(makefile, folder));
  return first < 0 ? inner : [...folders.slice(first), inner].join('/');
}
