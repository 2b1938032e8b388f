import { blank, blankCommentsAndLiterals, type Declaration, topLevelDeclarations } from '../../core/c-text.js';
import { lineAt } from '../../core/text.js';
import type { Diagnostic } from '../diagnostics.js';

/**
 * A file of tests from which the parts that do not compile with a student's code are taken out, so that the rest runs.
 * A function keeps its name, with a body that reports why: only the tests that reach it fail.
 */
export class Quarantine {
  private readonly removed = new Map<Declaration, number | 'whole'>();
  private readonly declarations: (Declaration & { firstLine: number; lastLine: number })[];
  /** A character for each byte, so that any encoding survives. */
  private readonly original: string;

  constructor(
    readonly path: string,
    content: Buffer,
    /** By the number that a stub reports. */
    private readonly reasons: Diagnostic[],
  ) {
    this.original = content.toString('latin1');
    let [offset, line] = [0, 1];
    const lineOf = (next: number) => {
      line += lineAt(this.original.slice(offset, next), next - offset) - 1;
      offset = next;
      return line;
    };
    this.declarations = topLevelDeclarations(this.original).map((declaration) => ({
      ...declaration,
      firstLine: lineOf(declaration.start),
      lastLine: lineOf(declaration.end),
    }));
  }

  /** Returns whether that changed anything. */
  isolate(errors: readonly Diagnostic[]): boolean {
    let hasChanged = false;
    for (const declaration of this.declarations) {
      const error = errors.find((each) => this.isBehind(each, declaration));
      if (!error) continue;
      const canStub = declaration.bodyStart !== undefined && !this.removed.has(declaration);
      this.removed.set(declaration, canStub ? this.reasons.push(error) - 1 : 'whole');
      hasChanged = true;
    }
    return hasChanged;
  }

  /** Then the framework may not know of all its tests. */
  get hasDropped(): boolean {
    return [...this.removed.values()].includes('whole');
  }

  source(): Buffer {
    const source = this.declarations.reduceRight((text, declaration) => {
      const removal = this.removed.get(declaration);
      if (removal === undefined) return text;
      const from = removal === 'whole' ? declaration.start : (declaration.bodyStart ?? declaration.start);
      const stub = removal === 'whole' ? '' : `{ rubricate_unbuildable(${removal}); }`;
      return text.slice(0, from) + stub + blank(text.slice(from, declaration.end)) + text.slice(declaration.end);
    }, this.original);
    return Buffer.from(source, 'latin1');
  }

  private isBehind(
    { at, via = [], undefinedName }: Diagnostic,
    declaration: Quarantine['declarations'][number],
  ): boolean {
    const { bodyStart, end, firstLine, lastLine } = declaration;
    if (this.removed.get(declaration) === 'whole') return false;
    if (!undefinedName) {
      // An error inside a template is the fault of the outermost use.
      const line = [at, ...via].findLast((place) => place?.file === this.path)?.line ?? 0;
      return line >= firstLine && line <= lastLine;
    }
    if (bodyStart === undefined || this.removed.has(declaration)) return false;
    // Main must go on to run the tests, and the linker's stub stops it only if it gets that far.
    if (/\bmain\s*\(/.test(this.original.slice(declaration.start, bodyStart))) return false;
    return blankCommentsAndLiterals(this.original.slice(bodyStart, end)).split(/\W+/).includes(undefinedName);
  }
}
