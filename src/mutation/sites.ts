/** The places in a source where a choice between mutants can be made while the program runs. None holds another. */
import type { Node } from 'web-tree-sitter';
import { conditionOf, field, partsIn } from '../toolchain/analysis/syntax.js';
import type { Edit } from './edit.js';
import type { Outline } from './outline.js';

export interface Site {
  file: string;
  start: number;
  end: number;
  /** An `effect` is an expression whose value is not used. A statement of no length is a gap between two. */
  kind: 'statement' | 'condition' | 'value' | 'effect';
}

const SIMPLE = ['expression_statement', 'return_statement', 'break_statement', 'continue_statement'];

/** Where a statement could be added to a block. */
function gapsIn(block: Node): number[] {
  if (block.parent?.type === 'switch_statement') return [];
  const statements = partsIn(block).filter(({ type }) => !type.startsWith('preproc'));
  return [block.startIndex + 1, ...statements.map(({ endIndex }) => endIndex)];
}

export function sitesOf({ file, root, variables }: Outline): Site[] {
  const sites: Site[] = [];
  function add(node: Node | undefined, kind: Site['kind']): void {
    if (node && !node.hasError && node.type !== 'declaration' && !/^\s*#/m.test(node.text))
      sites.push({ file, start: node.startIndex, end: node.endIndex, kind });
  }
  for (const definition of root.descendantsOfType('function_definition')) {
    const body = field(definition, 'body');
    if (!body || /\bconst(expr|eval)\b/.test(definition.text)) continue;
    for (const node of body.descendantsOfType(SIMPLE)) add(node, 'statement');
    for (const node of body.descendantsOfType(['if_statement', 'while_statement', 'do_statement', 'for_statement'])) {
      add(conditionOf(node), 'condition');
      for (const part of ['initializer', 'update']) add(field(node, part), 'effect');
    }
    for (const start of body.descendantsOfType('compound_statement').flatMap(gapsIn))
      sites.push({ file, start, end: start, kind: 'statement' });
  }
  for (const { type, shape, declaration, declarator, scope } of variables) {
    const value = field(declarator, 'value');
    const isAtRunTime = /_statement$/.test(scope.type) && !/\b(static|const|constexpr)\b/.test(declaration.text);
    if (isAtRunTime && type !== 'other' && shape !== 'array' && !value?.type.endsWith('_list')) add(value, 'value');
  }
  // Drops the sites inside another, as in a lambda or a nested function.
  let reached = -1;
  return sites
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

/** Whether the edit lies within the site. An insertion counts only in a gap, and not at the edge of a statement. */
export function holds(site: Site, { file, start, end }: Edit): boolean {
  return site.start <= start && end <= site.end && file === site.file && (start < end || site.start === site.end);
}
