/** Syntax trees, from tree-sitter. They serve to find a program's parts: only gcc decides whether it is valid. */
import { join } from 'node:path';
import type { Node, Tree } from 'web-tree-sitter';
import { INSTALLATION } from '../../core/installation.js';
import { once, onceEach } from '../../core/once.js';
import type { Language } from '../languages/index.js';

const wasmOf = (name: string) => join(INSTALLATION, `dist/wasm/${name}.wasm`);

const loadLibrary = once(async () => {
  const library = await import('web-tree-sitter');
  await library.Parser.init({ locateFile: () => wasmOf('web-tree-sitter') });
  return library;
});

export const parserFor = onceEach(async ({ grammar }: Language) => {
  const library = await loadLibrary();
  return new library.Parser().setLanguage(await library.Language.load(wasmOf(grammar)));
});

/** The caller deletes the tree. */
export async function parse(language: Language, source: string): Promise<Tree> {
  const tree = (await parserFor(language)).parse(source);
  if (!tree) throw new Error('tree-sitter gave no tree');
  return tree;
}

/** From the outermost declarator to the declared name. */
export function declaratorChain(node: Node): Node[] {
  const inner =
    node.childForFieldName('declarator') ??
    (/^(parenthesized|attributed|reference)_declarator$/.test(node.type) ? node.firstNamedChild : null);
  return inner ? [node, ...declaratorChain(inner)] : [node];
}

/** `Stack<T>::push` gives Stack and push. */
export function nameParts(name: string): string[] {
  let plain = name.replace(/\s+/g, '');
  for (let depth = 0; depth < 10 && !/\boperator/.test(plain); depth += 1) plain = plain.replace(/<[^<>]*>/g, '');
  return plain.split('::');
}

export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;

export const operatorOf = (node: Node | null | undefined): string => field(node, 'operator')?.text ?? '';
export const calleeOf = (call: Node | null | undefined): string => field(call, 'function')?.text ?? '';
export const partsIn = (node: Node | null | undefined): Node[] =>
  node?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
export const argumentsOf = (call: Node): Node[] => partsIn(field(call, 'arguments'));
export const nameOf = (definition: Node): string => declaratorChain(definition).at(-1)?.text ?? '';

export const LOOPS = ['for_statement', 'while_statement', 'do_statement', 'for_range_loop'];

export function enclosing(node: Node | null | undefined, ...types: string[]): Node | undefined {
  let outer = node?.parent;
  while (outer && !types.includes(outer.type)) outer = outer.parent;
  return outer ?? undefined;
}

/** Without the statement's own parentheses. */
export function conditionOf(statement: Node): Node | undefined {
  const condition = field(statement, 'condition');
  return statement.type === 'for_statement' ? condition : partsIn(condition)[0];
}
