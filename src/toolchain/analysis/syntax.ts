/** gcc has already judged the syntax; tree-sitter only finds the parts. */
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
export function partsOf(name: string): string[] {
  let plain = name.replace(/\s+/g, '');
  for (let depth = 0; depth < 10 && !/\boperator/.test(plain); depth += 1) plain = plain.replace(/<[^<>]*>/g, '');
  return plain.split('::');
}

export const withoutComments = (nodes: readonly Node[]): Node[] => nodes.filter(({ type }) => type !== 'comment');
