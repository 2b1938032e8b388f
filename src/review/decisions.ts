/**
 * Adds decisions to overrides.yaml, and takes them back. Each is one line, in order of submission, so that two TAs'
 * files merge in git, and so that a decision need not parse and write the whole list again.
 */
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { bareName, OVERRIDES_FILE, type Override } from '../assignment/overrides.js';
import { changeOverrides, editOverrides } from '../assignment/overrides-file.js';
import { parseOverrides } from '../assignment/read-overrides.js';
import { UsageError } from '../core/errors.js';
import { onceEach } from '../core/once.js';
import { decodeText } from '../documents/decode.js';

/** An entry of the list, or else what stands between two. */
interface Part {
  text: string;
  override?: Override;
}

/** Its first line, and those that go on with it. Comments at the margin belong to it only where it goes on below them. */
const ENTRY = /(?<=^|\n)(-(?:[ \t][^\n]*)?\n(?:(?:(?:#[^\n]*)?\n)*[^-#\n][^\n]*\n)*)/;
/** Lines can be added at the margin only to a list that starts there, and that no mark ends. */
const takesLines = (text: string) => /^(\s*(#.*|---)?\n)*(- |\s*$)/.test(`${text}\n`) && !/^\.\.\./m.test(text);
const MERGE_RULE = `${OVERRIDES_FILE} merge=union`;

/** JSON is YAML too, but for a few characters that YAML takes for line ends or refuses. */
export const lineOf = onceEach((override: Override) => {
  const fields = Object.entries(override).flatMap(([key, value]) =>
    value === undefined || value === '' ? [] : `${key}: ${JSON.stringify(value)}`,
  );
  return `- { ${fields.join(', ')} }\n`.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
});

const isOwn = ({ text, override }: Part) => override !== undefined && text === lineOf(override);
const textOf = (parts: readonly Part[]) => parts.map(({ text }) => text).join('');

export class Decisions {
  private known?: { text: string; overrides: Override[] };
  private readonly path: string;

  constructor(private readonly assignment: Pick<Assignment, 'folder' | 'criteria'>) {
    this.path = join(assignment.folder, OVERRIDES_FILE);
  }

  /** The same array for as long as the file is the same. */
  read(): Override[] {
    return this.parse(fs.existsSync(this.path) ? decodeText(fs.readFileSync(this.path)) : '');
  }

  async add(decisions: readonly Override[]): Promise<void> {
    const added = parseOverrides(this.path, Buffer.from(decisions.map(lineOf).join('')), this.assignment.criteria);
    await this.edit((parts) => {
      for (const override of added) {
        const next = parts.findIndex((part) => isOwn(part) && (part.override?.submission ?? '') > override.submission);
        // A comment stays with the entry below it, unless it heads the file.
        const place = next < 0 ? parts.length : next > 1 && !parts[next - 1]?.override ? next - 1 : next;
        parts.splice(place, 0, { text: lineOf(override), override });
      }
      return parts;
    });
    await this.allowMerging();
  }

  async remove(names: readonly string[], at: string): Promise<void> {
    const wanted = new Set(names.map(bareName));
    const isWanted = ({ override }: Part) => override?.at === at && wanted.has(bareName(override.submission));
    await this.edit((parts) => {
      const left = parts.filter((part) => !isWanted(part));
      // Somebody has reworded one since, and other entries may refer to it.
      if (!parts.filter(isWanted).every(isOwn)) this.parse(textOf(left));
      return left;
    });
  }

  private async edit(change: (parts: Part[]) => Part[]): Promise<void> {
    this.read();
    if (!takesLines(this.known?.text ?? '')) {
      await editOverrides(this.assignment, (entries, _, document) => {
        entries.flow = false;
        if (document.directives) document.directives.docEnd = false;
      });
    }
    await changeOverrides(this.assignment.folder, (text) => {
      const overrides = this.parse(text);
      const texts = text
        .replace(/^\[\]$/m, '')
        .replace(/(?<=[^\n])$/, '\n')
        .split(ENTRY);
      if (texts.length !== 2 * overrides.length + 1)
        throw new UsageError(`Nothing was saved. Start each entry of ${this.path} at the margin, with "- ".`);
      const parts = change(texts.map((each, index) => ({ text: each, override: overrides[(index - 1) / 2] })));
      this.known = { text: textOf(parts), overrides: parts.flatMap(({ override }) => override ?? []) };
      return this.known.text;
    });
  }

  private parse(text: string): Override[] {
    if (this.known?.text !== text)
      this.known = { text, overrides: parseOverrides(this.path, Buffer.from(text), this.assignment.criteria) };
    return this.known.overrides;
  }

  /** Without this, git refuses two additions at the same place. */
  private async allowMerging(): Promise<void> {
    const path = join(this.assignment.folder, '.gitattributes');
    const rules = await fs.readFile(path, 'utf8').catch(() => '');
    if (!rules.includes(OVERRIDES_FILE))
      await fs.appendFile(path, `${/[^\n]$/.test(rules) ? '\n' : ''}${MERGE_RULE}\n`);
  }
}
