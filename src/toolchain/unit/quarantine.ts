import { blank, blankCommentsAndLiterals, type Declaration, topLevelDeclarations } from '../../core/c-text.js';
import { lineAt } from '../../core/text.js';
import type { Diagnostic } from '../diagnostics.js';

/**
 * A file of tests from which the parts that do not compile with a student's code are taken out, so that the rest runs.
 * A function keeps its name, with a body that reports why: only the tests that reach it fail.
 */
export class Quarantine {
  /** By the number that a stub reports. */
  readonly reasons: Diagnostic[] = [];
  private readonly removed = new Map<Declaration, number | 'whole'>();
  private readonly declarations: Declaration[];

  constructor(
    private readonly name: string,
    private readonly original: string,
  ) {
    this.declarations = topLevelDeclarations(original);
  }

  /** Returns whether that changed anything. */
  isolate(errors: readonly Diagnostic[]): boolean {
    const culprits = new Map<Declaration, Diagnostic>();
    for (const error of errors) {
      for (const declaration of this.declarations) {
        if (!culprits.has(declaration) && this.isBehind(error, declaration)) culprits.set(declaration, error);
      }
    }
    for (const [declaration, error] of culprits) {
      const canStub = declaration.bodyStart !== undefined && !this.removed.has(declaration);
      this.removed.set(declaration, canStub ? this.reasonFor(error) : 'whole');
    }
    return culprits.size > 0;
  }

  reasonFor(error: Diagnostic): number {
    return this.reasons.push(error) - 1;
  }

  source(): string {
    return this.declarations.reduceRight((text, declaration) => {
      const removal = this.removed.get(declaration);
      if (removal === undefined) return text;
      const from = removal === 'whole' ? declaration.start : (declaration.bodyStart ?? declaration.start);
      const stub = removal === 'whole' ? '' : `{ rubricate_unbuildable(${removal}); }`;
      return text.slice(0, from) + stub + blank(text.slice(from, declaration.end)) + text.slice(declaration.end);
    }, this.original);
  }

  private isBehind({ at, undefinedName }: Diagnostic, declaration: Declaration): boolean {
    const { start, bodyStart, end } = declaration;
    if (this.removed.get(declaration) === 'whole') return false;
    if (!undefinedName)
      return at?.file === this.name && at.line >= lineAt(this.original, start) && at.line <= lineAt(this.original, end);
    if (bodyStart === undefined || this.removed.has(declaration)) return false;
    return blankCommentsAndLiterals(this.original.slice(bodyStart, end)).split(/\W+/).includes(undefinedName);
  }
}
