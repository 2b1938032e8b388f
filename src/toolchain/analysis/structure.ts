/** The shape of a student's code. gcc has already judged its syntax; tree-sitter only finds the parts. */
import { createRequire } from 'node:module';
import type { Node } from 'web-tree-sitter';
import type { Construct } from '../../assignment/assignment.js';
import { once } from '../../core/once.js';
import type { Location } from '../diagnostics.js';
import type { Translation } from './translation.js';

export interface FunctionShape {
  name: string;
  at: Location;
  /** Lines that hold code, from the signature to the closing brace. */
  lines: number;
  nesting: number;
  deepestAt: Location;
}

export interface Structure {
  functions: FunctionShape[];
  constructs: { construct: Construct; name?: string; at: Location }[];
}

const LOOPS = ['for_statement', 'while_statement', 'do_statement'];
const NESTING = [...LOOPS, 'if_statement', 'switch_statement'];

const loadParser = once(async () => {
  const { Language, Parser } = await import('web-tree-sitter');
  const { resolve } = createRequire(import.meta.url);
  await Parser.init({ locateFile: () => resolve('web-tree-sitter/web-tree-sitter.wasm') });
  return new Parser().setLanguage(await Language.load(resolve('tree-sitter-c/tree-sitter-c.wasm')));
});

interface Definition {
  unit: Translation;
  shape: FunctionShape;
  calls: string[];
}

export async function readStructure(translations: readonly Translation[]): Promise<Structure> {
  const parser = await loadParser();
  const constructs: Structure['constructs'] = [];
  const definitions: Definition[] = [];
  for (const unit of translations) {
    const tree = parser.parse(unit.lines.map(({ text }) => text).join('\n'));
    if (!tree) throw new Error('tree-sitter gave no tree');
    const placeOf = (node: Node) => unit.lines[node.startPosition.row]?.at ?? { file: '', line: 0 };
    const written = (within: Node, types: string[]) =>
      within
        .descendantsOfType(types)
        .filter((node) => !unit.lines[node.startPosition.row]?.borrowed && !runsOnce(node));

    for (const node of written(tree.rootNode, ['goto_statement']))
      constructs.push({ construct: 'goto', at: placeOf(node) });
    for (const node of written(tree.rootNode, LOOPS)) constructs.push({ construct: 'loops', at: placeOf(node) });
    for (const node of tree.rootNode.namedChildren.flatMap(globalVariables)) {
      constructs.push({ construct: 'globals', name: node.text, at: placeOf(node) });
    }
    for (const node of tree.rootNode.descendantsOfType('function_definition')) {
      const rows = unit.lines.slice(node.startPosition.row, node.endPosition.row + 1);
      const deepest = deepestOf(written(node, NESTING));
      const shape = {
        name: declaratorChain(node).at(-1)?.text ?? '',
        at: placeOf(node),
        lines: new Set(rows.map(({ at }) => `${at.file}:${at.line}`)).size,
        nesting: deepest.depth,
        deepestAt: placeOf(deepest.node ?? node),
      };
      const callees = node.descendantsOfType('call_expression').map((call) => call.childForFieldName('function'));
      definitions.push({ unit, shape, calls: callees.map((callee) => callee?.text.replace(/[()*\s]/g, '') ?? '') });
    }
    tree.delete();
  }
  for (const { shape } of recursive(definitions))
    constructs.push({ construct: 'recursion', name: shape.name, at: shape.at });
  return { functions: definitions.map(({ shape }) => shape), constructs };
}

/** `do { ... } while (0)` is how a macro makes one statement. */
function runsOnce(node: Node): boolean {
  return node.type === 'do_statement' && /^\(\s*0\s*\)$/.test(node.childForFieldName('condition')?.text ?? '');
}

/** From the outermost declarator to the declared name. */
function declaratorChain(node: Node): Node[] {
  const inner =
    node.childForFieldName('declarator') ??
    (/^(parenthesized|attributed)_declarator$/.test(node.type) ? node.firstNamedChild : null);
  return inner ? [node, ...declaratorChain(inner)] : [node];
}

/** The names that a top-level declaration gives to variables that can change. */
function globalVariables(declaration: Node): Node[] {
  if (declaration.type !== 'declaration') return [];
  const has = (node: Node, keyword: string) => node.namedChildren.some((child) => child.text === keyword);
  return declaration.childrenForFieldName('declarator').flatMap((declarator) => {
    if (has(declaration, 'extern') && declarator.type !== 'init_declarator') return [];
    const chain = declaratorChain(declarator);
    // The declarator nearest the name says what the name is; an array is as constant as its elements.
    const nearest = chain.findLast((node) => /^(function|pointer)_declarator$/.test(node.type));
    if (nearest?.type === 'function_declarator' || has(nearest ?? declaration, 'const')) return [];
    return chain.slice(-1);
  });
}

/** `statements` come in the order of the source. An `else if` stays at the level of its `if`. */
function deepestOf(statements: readonly Node[]): { depth: number; node?: Node } {
  const open: { end: number; depth: number }[] = [];
  let deepest: { depth: number; node?: Node } = { depth: 0 };
  for (const node of statements) {
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const continuesChain = node.type === 'if_statement' && node.parent?.type === 'else_clause';
    const depth = (open.at(-1)?.depth ?? 0) + (continuesChain ? 0 : 1);
    open.push({ end: node.endIndex, depth });
    if (depth > deepest.depth) deepest = { depth, node };
  }
  return deepest;
}

/** The functions that can reach themselves, directly or through others. */
function recursive(definitions: readonly Definition[]): Definition[] {
  const byName = new Map<string, Definition[]>();
  for (const definition of definitions)
    byName.set(definition.shape.name, [...(byName.get(definition.shape.name) ?? []), definition]);
  // Two files may each have a static function of one name.
  const callees = ({ unit, calls }: Definition) =>
    calls.flatMap((name) => byName.get(name)?.find((other) => other.unit === unit) ?? byName.get(name) ?? []);
  return definitions.filter((start) => {
    const reached = new Set(callees(start));
    for (const each of reached) for (const next of callees(each)) reached.add(next);
    return reached.has(start);
  });
}
