/** What can be told of a build from its files, without running it. */
import type { Files } from './files.js';

/** The files that one build tool reads. */
export interface BuildFiles {
  /** The file from which a folder's build starts. */
  isMain(path: string): boolean;
  /** That, and those that it may include. */
  isInput(path: string): boolean;
  /** The names to take from an upload. */
  globs: string;
  /** The name of a file that marks its folder as the output of a student's own build. */
  marksOutput?: string;
  /** Beside the course's own build file, a provided folder keeps its name even if that file does not name it. */
  keepsFolders?: boolean;
  namesFolder(text: string, folder: string): boolean;
}

/** The rubric's `make` or `cmake`, as plain data. */
export interface BuildTool {
  name: keyof typeof BUILD_FILES;
  target?: string;
  program: string;
  options: string[];
}

const MOST_READ = 500_000;
const MOST_VARIABLES = 50;

const escaped = (name: string) => name.replace(/[^\w]/g, '\\$&');

export const MAKEFILES: BuildFiles = {
  isMain: (path) => /(^|\/)(gnu)?makefile$/i.test(path),
  isInput: (path) => /\.mk$|(^|\/)(gnumakefile|makefile(\.\w+)?)$/i.test(path),
  globs: 'Makefile GNUmakefile *.mk Makefile.* *.h.in',
  /** As in `lib/util.c`, `-Ilib`, `make -C $(D)` and `SRC_DIR = lib`, and not as the name of a target or a program. */
  namesFolder(text, folder) {
    const lines = text.split('\n');
    const asValue = new RegExp(`(?:[\\s=]|[.)}]/)${escaped(folder)}/?(?!\\S)`);
    const variables = lines.flatMap((line) => (asValue.test(line) && /^(\w+)\s*[:+?]*=/.exec(line)?.[1]) || []);
    const uses = variables.slice(0, MOST_VARIABLES).map((variable) => `\\$[({]${variable}[)}]`);
    const name = `(?:${[escaped(folder), ...uses].join('|')})`;
    const asPath = new RegExp(`(?<![\\w.-])(?:-[IL])?${name}/|(?:-[ILC]|\\bcd|\\bfind)\\s*(?:\\./)?${name}(?![\\w.-])`);
    const listsFolders =
      /^(?:\w{0,40}(?:DIR|PATH|SRC|SOURCE|INC|FOLDER|MODULE)\w{0,40}|LIBS?|TESTS?)\s*[:+?]*=|^vpath\s/i;
    const asWord = new RegExp(`[\\s=:/]${escaped(folder)}(?![\\w.-])`);
    return asPath.test(text) || lines.some((line) => listsFolders.test(line) && asWord.test(line));
  },
};

export const CMAKE_LISTS: BuildFiles = {
  isMain: (path) => /(^|\/)cmakelists\.txt$/i.test(path),
  isInput: (path) => /\.cmake$|(^|\/)cmakelists\.txt$/i.test(path),
  globs: 'CMakeLists.txt *.cmake *.in',
  marksOutput: 'CMakeCache.txt',
  keepsFolders: true,
  /** As in `lib/util.c` and `add_subdirectory(lib)`, and not as the name of the project or a target. */
  namesFolder(text, folder) {
    const name = escaped(folder);
    const takesFolders = String.raw`(?:_subdirectory|_directories|_source_directory|\b(?:set|list|file|foreach))\s*\(`;
    const asArgument = `${takesFolders}(?:[^()]{0,1000}[\\s"])?${name}[\\s")]`;
    return new RegExp(`(?<![\\w.-])${name}/|/${name}(?![\\w.-])|${asArgument}`, 'i').test(text);
  },
};

/** By each key of the rubric's `build` that names a tool. */
export const BUILD_FILES = { make: MAKEFILES, cmake: CMAKE_LISTS };

export const filesOf = ({ name }: BuildTool): BuildFiles => BUILD_FILES[name];

/** Of whichever tool. */
export const isBuildInput = (path: string): boolean => Object.values(BUILD_FILES).some(({ isInput }) => isInput(path));

/** The tool's files among these as one text, without comments. */
export function buildText({ isInput }: Pick<BuildFiles, 'isInput'>, files: Files): string {
  const texts = [...files].flatMap(([path, content]) => (isInput(path) ? String(content) : []));
  return texts.join('\n').slice(0, MOST_READ).replaceAll('\\\n', ' ').replace(/#.*/g, '');
}

/** Where a file belongs: its path from the first folder that the build's text names, if it names any. */
export function placeByText(kind: BuildFiles, text: string, folders: readonly string[], inner: string): string {
  const first = folders.findIndex((folder) => !/^\.*$/.test(folder) && kind.namesFolder(text, folder));
  return first < 0 ? inner : [...folders.slice(first), inner].join('/');
}
