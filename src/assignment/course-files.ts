import { join, posix, resolve } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { type BuildFiles, buildText, filesOf, isBuildInput, placeByText } from '../core/build-files.js';
import { holdsMain, includedNames } from '../core/c-text.js';
import { type Files, isCFile, isCSource, isDocument, naturalOrder } from '../core/files.js';
import { decodeText, withoutEditorMarks } from '../documents/decode.js';
import { UnreadableDocument } from '../documents/document.js';
import { cleanSource } from '../documents/source.js';
import type { Program, Source } from './assignment.js';
import { type Place, RubricProblem } from './problems.js';

interface Entry {
  place: Place;
  /** The folders that the rubric wrote, and the file's path from there. */
  folders: string[];
  inner: string;
  content: Buffer;
}

function laidOut(entries: readonly Entry[], nameOf: (entry: Entry) => string): Files<Buffer> {
  const laid = new Map<string, Buffer>();
  for (const entry of entries) {
    const name = nameOf(entry);
    if (laid.has(name)) throw new RubricProblem(entry.place, `two of these files are named "${name}".`);
    laid.set(name, entry.content);
  }
  return laid;
}

/** Reads the files that a rubric names, and remembers them, so that `pack` takes exactly those. */
export class CourseFiles {
  readonly sources = new Map<string, Source>();
  private readonly documents = new Map<string, string>();

  constructor(
    private readonly folder: string,
    /** Where `pack` put the paths that could not keep their place in the zip. */
    private readonly moved: Readonly<Record<string, string>>,
    readonly outputsMayBeMissing = false,
  ) {}

  locate(written: string, place: Place): string {
    const path = resolve(this.folder, Object.hasOwn(this.moved, written) ? `${this.moved[written]}` : written);
    if (fs.existsSync(path)) return path;
    throw new RubricProblem(place, `there is no file or folder "${written}" (paths start from this file's folder).`);
  }

  bytes(written: string, place: Place): Buffer {
    const content = this.read(written, place).get('');
    if (!content) throw new RubricProblem(place, `"${written}" is a folder, and a file is needed here.`);
    return content;
  }

  text(written: string, place: Place): string {
    return decodeText(this.bytes(written, place));
  }

  /** Lets `prose` give the text of a PDF or a Word file. */
  async openDocument(written: string | undefined, place: Place): Promise<void> {
    if (!written || !isDocument(written) || this.documents.has(written)) return;
    const { readWholeDocument } = await import('../documents/read.js');
    const parts = await readWholeDocument(written, this.bytes(written, place)).catch((error) => {
      throw error instanceof UnreadableDocument ? new RubricProblem(place, error.message) : error;
    });
    this.documents.set(written, parts.map(({ text }) => text).join('\n\n'));
  }

  /** Text that a model will read. */
  prose(written: string, place: Place): string {
    const text = this.documents.get(written) ?? this.text(written, place);
    if (!text.includes('\0') && !text.startsWith('%PDF')) return text;
    throw new RubricProblem(place, `"${written}" is not a text file. Save it as Markdown or plain text.`);
  }

  folderContents(written: string, place: Place): Files<Buffer> {
    const contents = this.read(written, place);
    if (contents.has('')) throw new RubricProblem(place, `"${written}" is a file, and a folder is needed here.`);
    return contents;
  }

  /** Files to lay beside a student's: a file under its own name, a folder's contents under theirs. */
  sideBySide(paths: readonly string[], place: Place): Files<Buffer> {
    return laidOut(this.entries(paths, place), ({ inner }) => inner);
  }

  /** Each file under every end of the path that the rubric wrote: tests/data/n.txt, data/n.txt and n.txt. */
  underEveryPath(paths: readonly string[], place: Place): Files<Buffer> {
    const entries = this.entries(paths, place);
    const longer = entries.flatMap(({ folders, inner, content }) =>
      folders.map((_, index) => [[...folders.slice(index), inner].join('/'), content] as const),
    );
    const short = laidOut(entries, ({ inner }) => inner);
    const isBlocked = (path: string) => short.has(path.split('/')[0] as string);
    return new Map([...longer.filter(([path]) => !isBlocked(path)), ...short]);
  }

  /** As `sideBySide`, but a folder that the build file names keeps its name. `from` has the folders of those that lost it. */
  aroundBuildFile(kind: BuildFiles, paths: readonly string[], place: Place) {
    const entries = this.entries(paths, place);
    const pathOf = ({ folders, inner }: Entry) => [...folders, inner].join('/');
    const depthOf = (entry: Entry) => pathOf(entry).split('/').length;
    const [top] = entries.filter(({ inner }) => kind.isMain(inner)).sort((a, b) => depthOf(a) - depthOf(b));
    const text = top ? buildText(kind, new Map(entries.map((entry) => [pathOf(entry), entry.content]))) : '';
    const below = entries.map((entry) =>
      top?.folders.every((folder, index) => entry.folders[index] === folder)
        ? { ...entry, folders: entry.folders.slice(top.folders.length) }
        : entry,
    );
    const byText = (entry: Entry) => {
      const placed = placeByText(kind, text, entry.folders, entry.inner);
      return top && kind.keepsFolders && placed === entry.inner ? pathOf(entry) : placed;
    };
    const placeOf = new Set(below.map(byText)).size < below.length ? pathOf : byText;
    const from = new Map(below.flatMap((each) => (placeOf(each) === each.inner ? [[each.inner, each.folders]] : [])));
    return { laid: laidOut(below, placeOf), from };
  }

  /** The part of the solution that a student would hand in. */
  solutionOf({ solution, tool, provided, files }: Program, kind: string, place: Place): Files<Buffer> {
    if (!solution) throw new RubricProblem(place, `a ${kind} item needs the rubric to name a "solution".`);
    const all = [...this.sideBySide([solution], ['solution'])];
    const included = [...all, ...provided].flatMap(([name, content]) => (isCFile(name) ? includedNames(content) : []));
    const isUsed = (name: string) =>
      isCFile(name) || (tool && filesOf(tool).isInput(name)) || included.includes(posix.basename(name).toLowerCase());
    const mains = tool ? [] : all.flatMap(([name, content]) => (isCSource(name) && holdsMain(content) ? [name] : []));
    const own = mains.filter((name) => files.some((wanted) => posix.basename(wanted) === posix.basename(name)));
    const isAnotherProgram = (name: string) => own.length > 0 && mains.includes(name) && !own.includes(name);
    return new Map(all.filter(([name]) => !provided.has(name) && isUsed(name) && !isAnotherProgram(name)));
  }

  private entries(paths: readonly string[], place: Place): Entry[] {
    return paths.flatMap((written, index) =>
      [...this.read(written, [...place, index])].map(([inner, content]) => ({
        place: [...place, index],
        folders: posix
          .normalize(inner ? written : posix.dirname(written))
          .split('/')
          .filter((step) => /[^.]/.test(step)),
        inner: inner || posix.basename(written),
        content:
          isCFile(inner || written) || isBuildInput(inner || written)
            ? cleanSource(content)
            : withoutEditorMarks(content),
      })),
    );
  }

  private read(written: string, place: Place): Files<Buffer> {
    const known = this.sources.get(written);
    if (known) return known.contents;
    const path = this.locate(written, place);
    const names = fs.statSync(path).isDirectory() ? globSync('**', { cwd: path }).sort(naturalOrder) : [''];
    if (names.length === 0) throw new RubricProblem(place, `the folder "${written}" is empty.`);
    const contents = new Map(names.map((name) => [name, fs.readFileSync(join(path, name))]));
    this.sources.set(written, { path, contents });
    return contents;
  }
}
