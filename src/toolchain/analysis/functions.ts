/** Who calls whom. In C a name picks the function. In C++ the class and the number of arguments count too. */
import type { Node } from 'web-tree-sitter';
import { argumentsOf, declaratorChain, enclosing, field, nameOf, nameParts, operatorOf, partsIn } from './syntax.js';
import type { Translation } from './translation.js';

export interface Signature {
  name: string;
  /** The class or namespace that it belongs to. */
  owner?: string;
  least: number;
  most: number;
}

export interface Call {
  name: string;
  count: number;
  /** The callee belongs to one of these classes or namespaces. Where this is missing, it may belong to any. */
  owners?: string[];
}

export interface Definition extends Signature {
  unit: Translation;
  /** Where it is, which is the same in each unit that includes it. */
  place: string;
  calls: Call[];
}

const OWNERS = ['class_specifier', 'struct_specifier', 'namespace_definition'];
export const VARIABLES = [
  'declaration',
  'field_declaration',
  'parameter_declaration',
  'optional_parameter_declaration',
  'for_range_loop',
];

/** Of a function's definition or declaration. */
export function signatureOf(node: Node): Signature {
  const chain = declaratorChain(node);
  const [name = '', qualifier] = nameParts(chain.at(-1)?.text ?? '').reverse();
  const list = chain.findLast(({ type }) => type === 'function_declarator')?.childForFieldName('parameters');
  const parameters = partsIn(list).filter(({ text }) => text !== 'void');
  const fixed = parameters.filter(({ type }) => type === 'parameter_declaration').length;
  const owner = qualifier ?? nameParts(field(enclosing(node, ...OWNERS), 'name')?.text ?? '').at(-1);
  return {
    name,
    owner: owner || undefined,
    least: fixed,
    most: list?.text.includes('...') ? Number.POSITIVE_INFINITY : parameters.length,
  };
}

/** The types that each variable's name is declared with. */
export function variableTypes(within: Node): Map<string, string[]> {
  const types = new Map<string, string[]>();
  for (const node of within.descendantsOfType(VARIABLES)) {
    for (const declarator of node.childrenForFieldName('declarator')) {
      const name = nameOf(declarator);
      types.set(name, [...(types.get(name) ?? []), node.childForFieldName('type')?.text ?? '']);
    }
  }
  return types;
}

export function callsIn(definition: Node, owner: string | undefined, everywhere: Map<string, string[]>): Call[] {
  const local = variableTypes(definition);
  const elements = new Set(definition.descendantsOfType('for_range_loop').map(nameOf));
  return definition.descendantsOfType('call_expression').map((call) => {
    const callee = call.childForFieldName('function');
    const count = argumentsOf(call).length;
    if (callee?.type !== 'field_expression') {
      const [name = '', qualifier] = nameParts(callee?.text.replace(/[()*]/g, '') ?? '').reverse();
      return { name, count, owners: qualifier === undefined ? undefined : [qualifier] };
    }
    const name = nameParts(callee.childForFieldName('field')?.text ?? '').at(-1) ?? '';
    const receiver = callee.childForFieldName('argument')?.text ?? '';
    const variable = /(\w+)(?:\[[^\]]*\]|\)*)$/.exec(receiver)?.[1] ?? '';
    const types = variable === 'this' ? [owner ?? ''] : (local.get(variable) ?? everywhere.get(variable) ?? []);
    // `items.size()` belongs to the container, and `items[0].size()` or `left->size()` to what it holds.
    const isIndirect = receiver.endsWith(']') || operatorOf(callee) === '->';
    const words = types.flatMap((type) => (isIndirect ? type.split(/\W+/) : nameParts(type).slice(-1)));
    const isUnknown = types.length === 0 || words.includes('auto');
    const isElement = elements.has(variable);
    return { name, count, owners: isUnknown && (isIndirect || isElement) ? [owner ?? ''] : words };
  });
}

/** The functions that can reach themselves, directly or through others. */
export function recursive<Some extends Definition>(definitions: readonly Some[]): Some[] {
  const byName = new Map<string, Some[]>();
  for (const definition of definitions)
    byName.set(definition.name, [...(byName.get(definition.name) ?? []), definition]);

  function targets(caller: Some, { name, count, owners }: Call): Some[] {
    const narrowed = (found: Some[], test: (each: Some) => boolean) => (found.some(test) ? found.filter(test) : found);
    let found = (byName.get(name) ?? []).filter(({ owner = '' }) => !owners || owners.includes(owner));
    if (caller.unit.language.hasOverloads) {
      // The default arguments of a function that is defined apart from its declaration are not in view.
      found = found.filter(({ most }) => count <= most);
      found = found.some(({ least }) => count >= least) ? found.filter(({ least }) => count >= least) : found;
      if (!owners) found = narrowed(found, ({ owner }) => owner === caller.owner);
      // Only the types could tell these overloads apart, and one usually passes the work to another.
      if (new Set(found.map(({ place }) => place)).size > 1) return [];
    }
    // Two files may each have a static function of one name.
    return narrowed(found, ({ unit }) => unit === caller.unit);
  }

  const callees = new Map(definitions.map((caller) => [caller, caller.calls.flatMap((call) => targets(caller, call))]));
  return definitions.filter((start) => {
    const reached = new Set(callees.get(start));
    for (const each of reached) for (const next of callees.get(each) ?? []) reached.add(next);
    return reached.has(start);
  });
}
