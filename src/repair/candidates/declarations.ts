/** Cures for diagnostics about what is declared, and where. */
import type { Node } from 'web-tree-sitter';
import { type Mutation, mutation, point, type Span } from '../../mutation/edit.js';
import { type Outline, usesOf } from '../../mutation/outline.js';
import { enclosing, field, nameOf, partsIn } from '../../toolchain/analysis/syntax.js';

type Change = [Span, string];

const bodyAround = (node: Node) => field(enclosing(node, 'function_definition'), 'body');

/** Joins a declaration of the same type at the top of the block, where there is one, since that takes fewer tokens. */
function declare(block: Node, type: string, names: readonly string[]): Change {
  const statements = partsIn(block);
  const leading = statements.filter((_, n) => statements.slice(0, n + 1).every((s) => s.type === 'declaration'));
  const alike = leading.find((each) => each.text.startsWith(`${type} `));
  return alike
    ? [point(alike.endIndex - 1), `, ${names.join(', ')}`]
    : [point(block.startIndex + 1), ` ${type} ${names.join(', ')};`];
}

/** Declares all of a function's loop counters at its top in one edit, since several loops may share a name. */
export function* hoistCounters({ file, variables }: Outline, node: Node): Generator<Mutation> {
  const body = bodyAround(node);
  const counters = variables.filter(
    ({ scope }) => scope.type === 'for_statement' && body?.equals(bodyAround(scope) ?? scope),
  );
  const types = counters.flatMap(({ declaration }) => field(declaration, 'type') ?? []);
  if (!body || types.length === 0) return;
  const isDeclared = (name: string) => variables.some((other) => other.name === name && other.scope.equals(body));
  const additions = [...new Set(types.map(({ text }) => text))].flatMap((type) => {
    const names = counters.filter((_, index) => types[index]?.text === type).map(({ name }) => name);
    const missing = [...new Set(names)].filter((name) => !isDeclared(name));
    return missing.length > 0 ? [declare(body, type, missing)] : [];
  });
  const removals = new Map(
    types.map(({ startIndex, endIndex }) => [startIndex, { startIndex, endIndex: endIndex + 1 }]),
  );
  yield mutation(file, 'dialect', ...additions, ...[...removals.values()].map((span): Change => [span, '']));
}

/** In C90 a declaration must open a block. */
export function* openBlock({ file }: Outline, node: Node): Generator<Mutation> {
  const declaration = enclosing(node, 'declaration');
  const last = partsIn(declaration?.parent).at(-1);
  if (declaration && last)
    yield mutation(file, 'dialect', [point(declaration.startIndex), '{ '], [point(last.endIndex), ' }']);
}

export function* fixArraySize({ file, variables }: Outline, node: Node, name: string): Generator<Mutation> {
  const array = variables.find((each) => each.name === name && each.declaration.endIndex > node.startIndex);
  const sizes = array?.declarator.descendantsOfType('array_declarator').flatMap((each) => field(each, 'size') ?? []);
  const size = sizes?.length === 1 ? '1000' : '100';
  yield mutation(file, 'dialect', ...(sizes ?? []).map((each): Change => [each, size]));
}

export function* dropUnused({ file, variables }: Outline, node: Node): Generator<Mutation> {
  const variable = variables.find(({ declarator }) => declarator.endIndex > node.startIndex);
  if (!variable) return;
  const { name, declaration, declarator, scope } = variable;
  const [previous, next] = [declarator.previousSibling, declarator.nextSibling];
  if (declaration.type === 'declaration' && usesOf(variable).length === 0) {
    const [first, last] = previous?.text === ',' ? [previous, declarator] : [declarator, next?.nextSibling];
    const withComma = {
      startIndex: first.startIndex,
      endIndex: last === declarator ? last.endIndex : (last?.startIndex ?? 0),
    };
    yield mutation(file, 'unused', [previous?.text === ',' || next?.text === ',' ? withComma : declaration, '']);
  }
  const statement = partsIn(field(scope, 'body') ?? scope).find(
    ({ type, startIndex }) => type !== 'declaration' && startIndex > declaration.startIndex,
  );
  if (statement) yield mutation(file, 'unused', [point(statement.startIndex), `(void) ${name}; `]);
}

export function* declareVariable({ file, text }: Outline, node: Node): Generator<Mutation> {
  const body = bodyAround(node);
  const types = ['int', 'float', 'double'].filter((type) => text.includes(type));
  for (const type of body ? types : []) yield mutation(file, 'declaration', declare(body as Node, type, [node.text]));
}

export function* declareFunction({ file, root, text }: Outline, node: Node): Generator<Mutation> {
  const definition = root.descendantsOfType('function_definition').find((each) => nameOf(each) === node.text);
  const caller = enclosing(node, 'function_definition');
  if (!definition || !caller) return;
  const head = text.slice(definition.startIndex, field(definition, 'body')?.startIndex).trim();
  yield mutation(file, 'declaration', [point(caller.startIndex), `${head};\n`]);
}

export function* initialise({ file, variables }: Outline, node: Node, name: string): Generator<Mutation> {
  const variable = variables.findLast((each) => each.name === name && each.declarator.startIndex <= node.startIndex);
  const value = variable?.shape === 'array' ? '{0}' : '0';
  if (variable) yield mutation(file, 'initial', [point(variable.declarator.endIndex), ` = ${value}`]);
}

export function* fixReturn({ file }: Outline, node: Node): Generator<Mutation> {
  const definition = enclosing(node, 'function_definition');
  const [type, last] = [field(definition, 'type'), partsIn(field(definition, 'body')).at(-1)];
  const statement = enclosing(node, 'return_statement');
  if (statement) yield mutation(file, 'result', [statement, statement.namedChildCount > 0 ? 'return;' : 'return 0;']);
  else if (last && type?.text !== 'void') yield mutation(file, 'result', [point(last.endIndex), ' return 0;']);
  if (type) yield mutation(file, 'result', [type, type.text === 'void' ? 'int' : 'void']);
}
