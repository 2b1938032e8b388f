/** The usual slips within an expression. Each mutation both makes a slip in right code and undoes one in wrong code. */
import type { Node } from 'web-tree-sitter';
import { conditionOf, enclosing, field, operatorOf, partsIn } from '../toolchain/analysis/syntax.js';
import { type Mutation, mutation } from './edit.js';
import { type Outline, variableFor } from './outline.js';
import type { Slip } from './slips.js';

export const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];
const FAMILIES: [Slip, string[]][] = [
  ['comparison', COMPARISONS],
  ['logic', ['&&', '||']],
  ['arithmetic', ['+', '-', '*', '/', '%']],
  ['arithmetic', ['=', '+=', '-=', '*=', '/=', '%=']],
  ['arithmetic', ['++', '--']],
];
const FOR_ANY_TYPE = [...COMPARISONS, '&&', '||', '++', '--'];

/** The types of the variables in an expression, which tell what mutants of it could not compile. */
function typesIn(outline: Outline, node: Node): string[] {
  return node.descendantsOfType('identifier').map((name) => {
    const variable = variableFor(outline, name);
    const isElement = name.parent?.type === 'subscript_expression' || operatorOf(name.parent) === '*';
    return variable && variable.shape !== 'scalar' && !isElement ? 'other' : (variable?.type ?? 'integer');
  });
}

export function isArithmetic(outline: Outline, node: Node): boolean {
  const isCall = node.type === 'call_expression';
  return isCall || !(typesIn(outline, node).includes('other') || /"|->|\bNULL\b/.test(node.text));
}

export const isReal = (outline: Outline, node: Node): boolean =>
  typesIn(outline, node).includes('real') || /\b(float|double)\b|\d\./.test(node.text);

export function* operatorMutations(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  for (const node of root.descendantsOfType(['binary_expression', 'assignment_expression', 'update_expression'])) {
    const operator = field(node, 'operator');
    const [slip, family] = FAMILIES.find(([, all]) => all.includes(operatorOf(node))) ?? [];
    if (!operator || !slip || !family) continue;
    if (!FOR_ANY_TYPE.includes(operator.text) && !partsIn(node).every((part) => isArithmetic(outline, part))) continue;
    const others = isReal(outline, node) ? family.filter((other) => !other.startsWith('%')) : family;
    for (const other of others) yield mutation(file, slip, [operator, other]);
  }
}

export function* constantMutations({ file, root }: Outline): Generator<Mutation> {
  for (const node of root.descendantsOfType('number_literal')) {
    if (!/^-?(0|[1-9]\d{0,8})$/.test(node.text)) continue;
    const value = Number(node.text);
    const isInitial = node.parent?.type === 'init_declarator' || operatorOf(node.parent) === '=';
    const slip = isInitial ? 'initial' : node.parent?.type === 'return_statement' ? 'result' : 'bound';
    const spelt = (other: number) => (other < 0 && !isInitial ? `(${other})` : `${other}`);
    for (const other of [value + 1, value - 1]) yield mutation(file, slip, [node, spelt(other)]);
    for (const other of [0, 1]) yield mutation(file, slip === 'bound' ? 'constant' : slip, [node, `${other}`]);
  }
  for (const node of root.descendantsOfType(['true', 'false']))
    if (/^[a-z]/.test(node.text)) yield mutation(file, 'constant', [node, `${node.type === 'false'}`]);
}

export function* conditionMutations({ file, root }: Outline): Generator<Mutation> {
  for (const node of root.descendantsOfType(['binary_expression', 'unary_expression'])) {
    if (['&&', '||', '!'].includes(operatorOf(node)))
      for (const part of partsIn(node)) yield mutation(file, 'logic', [node, part.text]);
  }
  for (const statement of root.descendantsOfType(['if_statement', 'while_statement'])) {
    const condition = conditionOf(statement);
    if (condition && ['identifier', 'call_expression'].includes(condition.type))
      yield mutation(file, 'logic', [condition, `!${condition.text}`]);
  }
}

export function* deletions({ file, root }: Outline): Generator<Mutation> {
  for (const node of root.descendantsOfType(['expression_statement', 'break_statement', 'continue_statement'])) {
    const isAlone = !['compound_statement', 'case_statement'].includes(node.parent?.type ?? '');
    if (enclosing(node, 'function_definition')) yield mutation(file, 'extraStatement', [node, isAlone ? ';' : '']);
  }
}
