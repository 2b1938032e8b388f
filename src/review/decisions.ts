/** Reads overrides.yaml, and adds to its end. Each decision is one line, so that two TAs' files merge in git. */
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { OVERRIDES_FILE, type Override } from '../assignment/overrides.js';
import { changeOverrides, editOverrides } from '../assignment/overrides-file.js';
import { parseOverrides } from '../assignment/read-overrides.js';
import { UsageError } from '../core/errors.js';
import { decodeText } from '../documents/decode.js';

/** Lines can be added at the margin only to a list that starts there, and that no mark ends. */
function takesLines(text: string): boolean {
  const [first = '-'] = /^(?![ \t]*(?:#|$)|---[ \t]*(?:#|$)).+/m.exec(text) ?? [];
  return /^-(\s|$)/.test(first) && !text.includes('\n...');
}
const MERGE_RULE = `${OVERRIDES_FILE} merge=union`;

/** JSON is YAML too, but for a few characters that YAML takes for line ends or refuses. */
function lineOf(override: Override): string {
  const fields = Object.entries(override).flatMap(([key, value]) =>
    value === undefined || value === '' ? [] : `${key}: ${JSON.stringify(value)}`,
  );
  return `- { ${fields.join(', ')} }\n`.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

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

  /** Resolves to the whole log. It writes nothing, and resolves to nothing, unless the log is still `expected`. */
  async add(decisions: readonly Override[], expected: readonly Override[]): Promise<Override[] | undefined> {
    const lines = decisions.map(lineOf).join('');
    const added = parseOverrides(this.path, Buffer.from(lines), this.assignment.criteria);
    if (!takesLines(this.known?.text ?? '')) await this.startAtMargin();
    let written: typeof this.known;
    await changeOverrides(this.assignment.folder, (text) => {
      written = undefined;
      if (this.parse(text) !== expected) return undefined;
      written = {
        text: `${text}${/^$|\n/.test(text.slice(-1)) ? '' : '\n'}${lines}`,
        overrides: [...expected, ...added],
      };
      return written.text;
    });
    if (!written) return undefined;
    this.known = written;
    this.allowMerging();
    return written.overrides;
  }

  private async startAtMargin(): Promise<void> {
    await editOverrides(this.assignment, (entries, _, document) => {
      entries.flow = false;
      if (document.directives) document.directives.docEnd = false;
    });
    await changeOverrides(this.assignment.folder, (text) => {
      const list = text.replace(/^\[\]/m, '');
      if (takesLines(list)) return list;
      throw new UsageError(`Nothing was saved. Start each entry of ${this.path} at the margin, with "- ".`);
    });
  }

  private parse(text: string): Override[] {
    if (this.known?.text !== text)
      this.known = { text, overrides: parseOverrides(this.path, Buffer.from(text), this.assignment.criteria) };
    return this.known.overrides;
  }

  /** Without this, git refuses two additions at the same place. */
  private allowMerging(): void {
    const path = join(this.assignment.folder, '.gitattributes');
    const rules = fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '';
    if (!rules.includes(OVERRIDES_FILE)) fs.appendFileSync(path, `${/[^\n]$/.test(rules) ? '\n' : ''}${MERGE_RULE}\n`);
  }
}
