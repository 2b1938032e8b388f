import { basename, join, resolve } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { type Files, naturalOrder } from '../core/files.js';
import { decodeText, withoutEditorMarks } from '../documents/decode.js';
import type { Source } from './assignment.js';
import { type Place, RubricProblem } from './problems.js';

/** Reads the files that a rubric names, and remembers them, so that `pack` takes exactly those. */
export class CourseFiles {
  readonly sources = new Map<string, Source>();

  constructor(
    private readonly folder: string,
    /** Where `pack` put the paths that could not keep their place in the zip. */
    private readonly moved: Readonly<Record<string, string>>,
    readonly outputsMayBeMissing = false,
  ) {}

  locate(written: string, place: Place): string {
    const path = resolve(this.folder, Object.hasOwn(this.moved, written) ? `${this.moved[written]}` : written);
    if (fs.existsSync(path)) return path;
    throw new RubricProblem(place, `there is no file or folder "${written}" (paths start from the rubric's folder).`);
  }

  bytes(written: string, place: Place): Buffer {
    const content = this.read(written, place).get('');
    if (!content) throw new RubricProblem(place, `"${written}" is a folder, and a file is needed here.`);
    return content;
  }

  text(written: string, place: Place): string {
    return decodeText(this.bytes(written, place));
  }

  /** Text that a model will read. */
  prose(written: string, place: Place): string {
    const text = this.text(written, place);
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
    const laid = new Map<string, Buffer>();
    paths.forEach((written, index) => {
      for (const [inner, content] of this.read(written, [...place, index])) {
        const name = inner || basename(written);
        if (laid.has(name)) throw new RubricProblem([...place, index], `two of these files are named "${name}".`);
        laid.set(name, /\.[ch]$/.test(name) ? Buffer.from(decodeText(content)) : withoutEditorMarks(content));
      }
    });
    return laid;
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
