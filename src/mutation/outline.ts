/** A source as mutation sees it: its syntax tree and its variables. */
import type { Node, Tree } from 'web-tree-sitter';
import {
  calleeOf,
  declaratorChain,
  enclosing,
  field,
  nameOf,
  operatorOf,
  parse,
} from '../toolchain/analysis/syntax.js';
import { LANGUAGES, type Language, languageOf } from '../toolchain/languages/index.js';
import type { Project } from '../toolchain/project.js';
import type { Sources } from './edit.js';

export interface Variable {
  name: string;
  /** Of its elements, for an array or a pointer. */
  type: 'integer' | 'character' | 'real' | 'other';
  shape: 'scalar' | 'array' | 'pointer';
  declaration: Node;
  /** With its initial value, if it has one. */
  declarator: Node;
  scope: Node;
}

export interface Outline {
  file: string;
  text: string;
  root: Node;
  variables: Variable[];
}

const PRINTERS = /^(std::)?(f?printf|f?puts|f?putc|putchar)$/;
export const isPrinting = (node: Node | null | undefined): boolean =>
  node?.type === 'call_expression'
    ? PRINTERS.test(calleeOf(node))
    : operatorOf(node) === '<<' && /^(std::)?cout\b/.test(node?.text ?? '');

/** The call or the `<<` that prints this very value. */
export function printerOf({ parent }: Node): Node | undefined {
  if (parent?.type === 'conditional_expression' || parent?.type === 'parenthesized_expression')
    return printerOf(parent);
  const user = parent?.type === 'argument_list' ? parent.parent : parent;
  return user && isPrinting(user) ? user : undefined;
}

function typeOf(written: string): Variable['type'] {
  if (/\b(float|double)\b/.test(written)) return 'real';
  if (/\bchar\b/.test(written)) return 'character';
  return /\b(int|long|short|unsigned|size_t|bool|u?int\d+_t)\b/.test(written) ? 'integer' : 'other';
}

function variablesIn(root: Node): Variable[] {
  return root.descendantsOfType(['declaration', 'parameter_declaration']).flatMap((declaration) => {
    const isParameter = declaration.type === 'parameter_declaration';
    const scope = isParameter ? enclosing(declaration, 'function_definition') : declaration.parent;
    return declaration.childrenForFieldName('declarator').flatMap((declarator): Variable[] => {
      const chain = declaratorChain(declarator);
      const has = (type: string) => chain.some((node) => node.type === type);
      if (!scope || has('function_declarator')) return [];
      const shape = has('array_declarator') ? 'array' : has('pointer_declarator') ? 'pointer' : 'scalar';
      const type = typeOf(field(declaration, 'type')?.text ?? '');
      return [{ name: nameOf(declarator), type, shape, declaration, declarator, scope }];
    });
  });
}

export const variablesAt = ({ variables }: Outline, offset: number): Variable[] =>
  variables.filter(({ declarator, scope }) => declarator.endIndex <= offset && offset < scope.endIndex);

export const variableFor = (outline: Outline, node: Node | undefined): Variable | undefined =>
  node && variablesAt(outline, node.startIndex).findLast(({ name }) => name === node.text);

export const usesOf = ({ name, scope, declarator }: Variable): Node[] =>
  scope.descendantsOfType('identifier').filter((use) => use.startIndex >= declarator.endIndex && use.text === name);

/** A local of a plain type that starts with whatever its memory held. */
export function isUnset({ type, shape, declaration, declarator, scope }: Variable): boolean {
  const size = field(declarator, 'size')?.text ?? '';
  const isFixed = shape === 'scalar' || (/^[A-Z_\d\s+]{2,}$|^\d$/.test(size) && !/\].*\]/s.test(declarator.text));
  const isLocal = scope.type === 'compound_statement' && !/\b(static|extern)\b/.test(declaration.text);
  return type !== 'other' && isLocal && isFixed && declarator.type !== 'init_declarator';
}

/** The outlines are valid only until `work` ends. */
export async function withOutlines<Result>(
  { program }: Project,
  sources: Sources,
  work: (outlines: Outline[]) => Result | Promise<Result>,
): Promise<Result> {
  const languageFor = (file: string): Language =>
    file.endsWith('.h') ? LANGUAGES[program.language] : languageOf(file);
  const trees: Tree[] = [];
  try {
    const outlines: Outline[] = [];
    for (const [file, text] of sources) {
      const tree = await parse(languageFor(file), text);
      trees.push(tree);
      outlines.push({ file, text, root: tree.rootNode, variables: variablesIn(tree.rootNode) });
    }
    return await work(outlines);
  } finally {
    for (const tree of trees) tree.delete();
  }
}
