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
import { decodeText } from '../documents/decode.js';

const OWN_LINE = /^- \{ submission: "(.*?)",/;
/** Lines can be added at the margin only to a list that starts there, and that no mark ends. */
const takesLines = (text: string) => /^(\s*(#.*|---)?\n)*(- |\s*$)/.test(`${text}\n`) && !/^\.\.\./m.test(text);
const MERGE_RULE = `${OVERRIDES_FILE} merge=union`;

/** JSON is YAML too, but for a few characters that YAML takes for line ends or refuses. */
const lineOf = (override: Override) => {
  const fields = Object.entries(override).flatMap(([key, value]) =>
    value === undefined || value === '' ? [] : `${key}: ${JSON.stringify(value)}`,
  );
  return `- { ${fields.join(', ')} }`.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
};

export class Decisions {
  private known?: { text: string; overrides: Override[] };
  private readonly path: string;

  constructor(private readonly assignment: Pick<Assignment, 'folder' | 'criteria'>) {
    this.path = join(assignment.folder, OVERRIDES_FILE);
  }

  /** The same array for as long as the file is the same. */
  async read(): Promise<Override[]> {
    return this.parse(fs.existsSync(this.path) ? decodeText(fs.readFileSync(this.path)) : '');
  }

  async add(decisions: readonly Override[]): Promise<void> {
    await this.read();
    if (!takesLines(this.known?.text ?? '')) {
      await editOverrides(this.assignment, (entries, _, document) => {
        entries.flow = false;
        if (document.directives) document.directives.docEnd = false;
      });
    }
    await this.allowMerging();
    await changeOverrides(this.assignment.folder, (text) => {
      const overrides = this.parse(text);
      const lines = text.replace(/^\[\]$/m, '').split('\n');
      if (lines.at(-1) === '') lines.pop();
      const added = decisions.map(lineOf);
      for (const [index, { submission }] of decisions.entries()) {
        const next = lines.findIndex((line) => (OWN_LINE.exec(line)?.[1] ?? '') > submission);
        let place = next < 0 ? lines.length : next;
        // A comment stays with the line below it.
        while (
          next >= 0 &&
          lines[place - 1]?.startsWith('#') &&
          lines.slice(0, place).some((line) => line.startsWith('- '))
        )
          place -= 1;
        lines.splice(place, 0, added[index] ?? '');
      }
      return this.remember(lines, [
        ...overrides,
        ...parseOverrides(this.path, Buffer.from(added.join('\n')), this.assignment.criteria),
      ]);
    });
  }

  async remove(names: readonly string[], at: string): Promise<void> {
    const wanted = new Set(names.map(bareName));
    const isWanted = (override: Override) => override.at === at && wanted.has(bareName(override.submission));
    await changeOverrides(this.assignment.folder, (text) => {
      const overrides = this.parse(text);
      const own = new Set(overrides.filter(isWanted).map(lineOf));
      const lines = text.replace(/\n$/, '').split('\n');
      const left = lines.filter((line) => !own.has(line));
      return lines.length - left.length === own.size
        ? this.remember(
            left,
            overrides.filter((each) => !isWanted(each)),
          )
        : text;
    });
    // Somebody has reworded or reformatted them since.
    if ((await this.read()).some(isWanted)) {
      await editOverrides(this.assignment, (entries, overrides) => {
        entries.items = entries.items.filter((_, index) => !isWanted(overrides[index] as Override));
      });
    }
  }

  private parse(text: string): Override[] {
    if (this.known?.text !== text)
      this.known = { text, overrides: parseOverrides(this.path, Buffer.from(text), this.assignment.criteria) };
    return this.known.overrides;
  }

  private remember(lines: readonly string[], overrides: Override[]): string {
    this.known = { text: lines.map((line) => `${line}\n`).join(''), overrides };
    return this.known.text;
  }

  /** Without this, git refuses two additions at the same place. */
  private async allowMerging(): Promise<void> {
    const path = join(this.assignment.folder, '.gitattributes');
    const rules = await fs.readFile(path, 'utf8').catch(() => '');
    if (!rules.includes(OVERRIDES_FILE))
      await fs.appendFile(path, `${/[^\n]$/.test(rules) ? '\n' : ''}${MERGE_RULE}\n`);
  }
}
