/** The shape of a student's code. */
import type { Node } from 'web-tree-sitter';
import type { Construct } from '../../assignment/assignment.js';
import type { Location } from '../diagnostics.js';
import { callsIn, type Definition, recursive, signatureOf, variableTypes } from './functions.js';
import { type Names, namesIn } from './names.js';
import { declaratorChain, LOOPS, parse } from './syntax.js';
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
  /** Of each C++ file. */
  names: Names[];
}

const NESTING = [...LOOPS, 'if_statement', 'switch_statement'];

export async function readStructure(translations: readonly Translation[]): Promise<Structure> {
  const constructs: Structure['constructs'] = [];
  const definitions: (Definition & { shape: FunctionShape })[] = [];
  const names: Names[] = [];
  for (const unit of translations) {
    const tree = await parse(unit.language, unit.lines.map(({ text }) => text).join('\n'));
    const placeOf = (node: Node) => unit.lines[node.startPosition.row]?.at ?? { file: '', line: 0 };
    const isWritten = (node: Node) => !unit.lines[node.startPosition.row]?.borrowed;
    const written = (within: Node, types: string[]) =>
      within.descendantsOfType(types).filter((node) => isWritten(node) && !runsOnce(node));
    const types = variableTypes(tree.rootNode);
    if (unit.language.hasOverloads) names.push(namesIn(tree.rootNode, placeOf, isWritten));

    for (const node of written(tree.rootNode, ['goto_statement']))
      constructs.push({ construct: 'goto', at: placeOf(node) });
    for (const node of written(tree.rootNode, LOOPS)) constructs.push({ construct: 'loops', at: placeOf(node) });
    for (const node of tree.rootNode.namedChildren.flatMap(globalVariables)) {
      constructs.push({ construct: 'globals', name: node.text, at: placeOf(node) });
    }
    for (const node of tree.rootNode.descendantsOfType('function_definition')) {
      const rows = unit.lines.slice(node.startPosition.row, node.endPosition.row + 1);
      const deepest = deepestOf(written(node, NESTING));
      const signature = signatureOf(node);
      const shape = {
        name: [signature.owner ?? [], signature.name].flat().join('::'),
        at: placeOf(node),
        lines: new Set(rows.map(({ at }) => `${at.file}:${at.line}`)).size,
        nesting: deepest.depth,
        deepestAt: placeOf(deepest.node ?? node),
      };
      const calls = callsIn(node, signature.owner, types);
      definitions.push({
        ...signature,
        unit,
        shape,
        calls,
        place: `${shape.at.file}:${shape.at.line}:${node.startPosition.column}`,
      });
    }
    tree.delete();
  }
  for (const { shape } of recursive(definitions))
    constructs.push({ construct: 'recursion', name: shape.name, at: shape.at });
  return { functions: definitions.map(({ shape }) => shape), constructs, names };
}

/** `do { ... } while (0)` is how a macro makes one statement. */
function runsOnce(node: Node): boolean {
  return node.type === 'do_statement' && /^\(\s*0\s*\)$/.test(node.childForFieldName('condition')?.text ?? '');
}

/** The names that a top-level declaration gives to variables that can change. */
function globalVariables(declaration: Node): Node[] {
  if (/^(namespace_definition|linkage_specification|declaration_list)$/.test(declaration.type))
    return declaration.namedChildren.flatMap(globalVariables);
  if (declaration.type !== 'declaration') return [];
  const has = (node: Node, keyword: string) => node.namedChildren.some((child) => child.text === keyword);
  return declaration.childrenForFieldName('declarator').flatMap((declarator) => {
    if (has(declaration, 'extern') && declarator.type !== 'init_declarator') return [];
    const chain = declaratorChain(declarator);
    // The declarator nearest the name says what the name is; an array is as constant as its elements.
    const nearest = chain.findLast((node) => /^(function|pointer)_declarator$/.test(node.type));
    if (nearest?.type === 'function_declarator' || has(nearest ?? declaration, 'const')) return [];
    // The definition of a class's static member is no global.
    if (has(declaration, 'constexpr') || chain.at(-1)?.type === 'qualified_identifier') return [];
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
