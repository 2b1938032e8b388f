/** Reads overrides.yaml, and adds to its end. Each decision is one line, so that two TAs' files merge in git. */
import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { OVERRIDES_FILE, type Override } from '../assignment/overrides.js';
import { appendToOverrides, bytesOfOverrides, changeOverrides, editOverrides } from '../assignment/overrides-file.js';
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
  private known?: { bytes: Buffer; overrides: Override[]; takesLines: boolean };
  private readonly path: string;

  constructor(private readonly assignment: Pick<Assignment, 'folder' | 'criteria'>) {
    this.path = join(assignment.folder, OVERRIDES_FILE);
  }

  /** The same array for as long as the file is the same. */
  read(): Override[] {
    const bytes = bytesOfOverrides(this.path);
    if (!this.known?.bytes.equals(bytes)) {
      const overrides = parseOverrides(this.path, bytes, this.assignment.criteria);
      this.known = { bytes, overrides, takesLines: isUtf8(bytes) && takesLines(decodeText(bytes)) };
    }
    return this.known.overrides;
  }

  /** Resolves to the whole log. If that is no longer `expected`, it adds nothing and resolves to nothing. */
  async add(decisions: readonly Override[], expected: readonly Override[]): Promise<Override[] | undefined> {
    const { known } = this;
    if (known?.overrides !== expected) return undefined;
    if (!known.takesLines) return void (await this.startAtMargin());
    const lines = decisions.map(lineOf).join('');
    const overrides = [...expected, ...parseOverrides(this.path, Buffer.from(lines), this.assignment.criteria)];
    const bytes = await appendToOverrides(this.path, known.bytes, lines);
    if (!bytes) return undefined;
    this.known = { ...known, bytes, overrides };
    this.allowMerging();
    return overrides;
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

  /** Without this, git refuses two additions at the same place. */
  private allowMerging(): void {
    const path = join(this.assignment.folder, '.gitattributes');
    const rules = fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '';
    if (!rules.includes(OVERRIDES_FILE)) fs.appendFileSync(path, `${/[^\n]$/.test(rules) ? '\n' : ''}${MERGE_RULE}\n`);
  }
}
