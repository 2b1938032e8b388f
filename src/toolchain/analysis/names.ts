/**
 * The library's names in C++ code. A template leaves no undefined symbol, and one that nothing uses leaves none at all,
 * so they are read from the syntax, after the preprocessor.
 */
import type { Node } from 'web-tree-sitter';
import type { Location } from '../diagnostics.js';
import { type Signature, signatureOf, VARIABLES } from './functions.js';
import { declaratorChain, nameParts, partsIn } from './syntax.js';

export interface Mention {
  name: string;
  at: Location;
  /** Written with std:: in front. */
  isStandard: boolean;
  /** Called on an object. */
  isMember: boolean;
  /** How many arguments it is called with, if it is called. */
  count?: number;
}

export interface Names {
  mentions: Mention[];
  functions: Signature[];
  /** Variables, types and namespaces of the student's. */
  others: string[];
}

const NAMES = ['identifier', 'type_identifier', 'field_identifier', 'namespace_identifier'];
const WRAPS_NAME = /^(qualified_identifier|template_(function|method|type)|field_expression)$/;
const NAMED = [
  'class_specifier',
  'struct_specifier',
  'enum_specifier',
  'enumerator',
  'alias_declaration',
  'namespace_definition',
];

export function namesIn(root: Node, placeOf: (node: Node) => Location, isWritten: (node: Node) => boolean): Names {
  const names: Names = { mentions: [], functions: [], others: [] };
  const declared = new Set<number>();
  for (const node of root.descendantsOfType([...VARIABLES, 'function_definition', 'type_definition'])) {
    for (const declarator of node.childrenForFieldName('declarator')) {
      const chain = declaratorChain(declarator);
      const name = chain.at(-1) as Node;
      declared.add(name.endIndex);
      const isLambda = declarator.childForFieldName('value')?.type === 'lambda_expression';
      if (isLambda) names.functions.push({ name: name.text, least: 0, most: Number.POSITIVE_INFINITY });
      else if (chain.some(({ type }) => type === 'function_declarator')) names.functions.push(signatureOf(node));
      else names.others.push(name.text);
    }
  }
  for (const node of root.descendantsOfType(NAMED)) {
    const name = node.childForFieldName('name')?.text;
    if (name) names.functions.push({ name, least: 0, most: Number.POSITIVE_INFINITY });
  }
  for (const node of root.descendantsOfType([...NAMES, 'new_expression', 'delete_expression']).filter(isWritten)) {
    if (node.type.endsWith('_expression')) {
      names.mentions.push({
        name: node.type.split('_')[0] ?? '',
        at: placeOf(node),
        isStandard: true,
        isMember: false,
      });
    } else if (!declared.has(node.endIndex)) names.mentions.push(mentionOf(node, placeOf(node)));
  }
  return names;
}

function mentionOf(node: Node, at: Location): Mention {
  let whole = node;
  const isReceiver = () => whole.parent?.childForFieldName('argument')?.equals(whole);
  while (whole.parent && WRAPS_NAME.test(whole.parent.type) && !isReceiver()) whole = whole.parent;
  const isCalled = whole.parent?.type === 'call_expression' && node.type !== 'namespace_identifier';
  const isInitialised = whole.parent?.type === 'field_initializer';
  const args = isCalled ? whole.parent?.childForFieldName('arguments') : undefined;
  return {
    name: node.text,
    at,
    isStandard: whole.type === 'qualified_identifier' && nameParts(whole.text).find(Boolean) === 'std',
    isMember: whole.type === 'field_expression' || isInitialised,
    count: args ? partsIn(args).length : undefined,
  };
}

/** `wanted` is such as sort, std::sort or push_back. A student's own thing of that name is not the library's. */
export function findLibraryName(all: readonly Names[], wanted: string): Mention | undefined {
  const name = wanted.split('::').at(-1);
  const functions = all.flatMap((names) => names.functions).filter((each) => each.name === name);
  const isVariable = all.some(({ others }) => others.some((other) => other === name));
  const isOwn = ({ count }: Mention) =>
    count === undefined
      ? functions.length > 0 || isVariable
      : functions.some(({ least, most }) => count >= least && count <= most);
  return all
    .flatMap(({ mentions }) => mentions)
    .find(
      (mention) =>
        mention.name === name && (mention.isStandard || (!isOwn(mention) && !(mention.isMember && wanted !== name))),
    );
}
