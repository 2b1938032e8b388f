/** Slips of beginners that are worth undoing, but that nobody would plant in a solution. */
import type { Node } from 'web-tree-sitter';
import { type Mutation, mutation } from '../../mutation/edit.js';
import { COMPARISONS, isArithmetic, isReal } from '../../mutation/operators.js';
import { type Outline, printerOf, variableFor, variablesAt } from '../../mutation/outline.js';
import {
  argumentsOf,
  calleeOf,
  conditionOf,
  enclosing,
  field,
  LOOPS,
  nameOf,
  operatorOf,
  partsIn,
} from '../../toolchain/analysis/syntax.js';

const MOST_NEIGHBOURS = 8;
const ENDS = ["'\\n'", "'\\0'", "' '", 'EOF'];
const isComparison = (node: Node | undefined) => COMPARISONS.includes(operatorOf(node));

/** Mistakes that the form of an expression gives away. */
export function* misreadings(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  for (const call of root.descendantsOfType('call_expression')) {
    const isReading = /scanf$/.test(calleeOf(call));
    if (!isReading && !/printf$/.test(calleeOf(call))) continue;
    const values = argumentsOf(call).filter(({ type }) => type !== 'string_literal');
    const changes = values.flatMap((value): [Node, string][] => {
      if (operatorOf(value) === '&') return isReading ? [] : [[value, value.text.slice(1)]];
      const isPlace = variableFor(outline, value)?.shape === 'scalar' || value.type === 'subscript_expression';
      return isReading && isPlace ? [[value, `&${value.text}`]] : [];
    });
    yield mutation(file, 'address', ...changes);
  }
  for (const node of root.descendantsOfType(['binary_expression', 'assignment_expression'])) {
    const [left, operator, right] = [field(node, 'left'), field(node, 'operator'), field(node, 'right')];
    if (!left || !operator || !right) continue;
    const isStatement = node.parent?.type === 'expression_statement';
    if (operator.text === '==' && isStatement) yield mutation(file, 'comparison', [operator, '=']);
    if (
      operator.text === '=' &&
      !isStatement &&
      /^(&&|\|\||[=!<>]=?)$/.test(operatorOf(right)) &&
      right.type === 'binary_expression'
    ) {
      let first = right;
      while (first.type === 'binary_expression') first = field(first, 'left') as Node;
      const assigned = { startIndex: left.startIndex, endIndex: first.endIndex };
      yield mutation(file, 'punctuation', [assigned, `(${left.text} = ${first.text})`]);
    }
    if (operator.text === '=' && node.parent?.type.match(/^(parenthesized_expression|condition_clause|for_statement)$/))
      for (const meant of ['==', '>=', '<=', '!=']) yield mutation(file, 'comparison', [operator, meant]);
    if (isComparison(node) && isComparison(left) && !left.text.includes('('))
      yield mutation(file, 'logic', [left, `${left.text} && ${field(left, 'right')?.text}`]);
    if (/^(&&|\|\|)$/.test(operator.text) && isComparison(left) && /_literal$/.test(right.type))
      yield mutation(file, 'logic', [right, `${field(left, 'left')?.text} ${operatorOf(left)} ${right.text}`]);
    if (/^[&|]$/.test(operator.text)) yield mutation(file, 'logic', [operator, operator.text.repeat(2)]);
    if (operator.text === '/' && !isReal(outline, node)) yield mutation(file, 'type', [left, `(double) ${left.text}`]);
    if (/^[-+]$/.test(operator.text) && /^[*/%]$/.test(operatorOf(right))) {
      const first = field(right, 'left') as Node;
      const sum = { startIndex: left.startIndex, endIndex: first.endIndex };
      yield mutation(file, 'punctuation', [sum, `(${left.text} ${operator.text} ${first.text})`]);
    }
    if (/^[=!]=$/.test(operator.text) && right.type === 'string_literal') {
      yield mutation(file, 'type', [right, right.text.replaceAll('"', "'")]);
      if (outline.text.includes('string.h'))
        yield mutation(file, 'comparison', [node, `strcmp(${left.text}, ${right.text}) ${operator.text} 0`]);
    }
  }
}

/** `malloc(count)`, where the block is for something larger than characters. */
export function* missingSizes(outline: Outline): Generator<Mutation> {
  for (const call of outline.root.descendantsOfType('call_expression')) {
    const size = argumentsOf(call).at(-1);
    if (!size || !/^(std::)?(m|re)alloc$/.test(calleeOf(call)) || size.text.includes('sizeof')) continue;
    const user = enclosing(call, 'init_declarator', 'assignment_expression');
    const pointer = user && (field(user, 'left')?.text ?? nameOf(user));
    const count = /^[-+]$/.test(operatorOf(size)) ? `(${size.text})` : size.text;
    if (pointer) yield mutation(outline.file, 'allocation', [size, `${count} * sizeof *${pointer}`]);
  }
}

export function* endsOfInput({ file, root, text }: Outline): Generator<Mutation> {
  const ends = ENDS.filter((end) => end !== 'EOF' || text.includes('stdio'));
  for (const node of root.descendantsOfType('binary_expression')) {
    const [left, right, operator] = [field(node, 'left'), field(node, 'right'), operatorOf(node)];
    if (!left || !right || !/^[=!]=$/.test(operator) || !ends.includes(right.text)) continue;
    const subject = field(partsIn(left)[0], 'left')?.text ?? left.text;
    for (const end of ends.filter((other) => other !== right.text)) {
      yield mutation(file, 'endOfInput', [right, end]);
      const joint = operator === '!=' ? '&&' : '||';
      if (!subject.includes('('))
        yield mutation(file, 'endOfInput', [right, `${right.text} ${joint} ${subject} ${operator} ${end}`]);
    }
  }
  for (const node of root.descendantsOfType('number_literal'))
    if (/^\d$/.test(node.text) && /^[=!]=$/.test(operatorOf(node.parent)) && text.includes('char'))
      yield mutation(file, 'type', [node, `'${node.text}'`]);
}

export function* offByOne(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  const all = (...types: string[]) => root.descendantsOfType(types);
  const values = [
    ...all(...LOOPS, 'if_statement').flatMap((statement) => {
      const comparisons = conditionOf(statement)?.descendantsOfType('binary_expression').filter(isComparison);
      return comparisons?.map((comparison) => field(comparison, 'right')) ?? [];
    }),
    ...all('subscript_expression').map((node) => field(node, 'index') ?? partsIn(field(node, 'indices'))[0]),
    ...all('init_declarator').map((node) => field(node, 'value')),
    ...all('assignment_expression').map((node) => field(node, 'right')),
    ...all('return_statement').map((node) => partsIn(node)[0]),
    ...all('argument_list').flatMap(partsIn),
  ];
  for (const value of values) {
    if (!value || /_literal$|_list$/.test(value.type) || /^(&|EOF|std)/.test(value.text)) continue;
    if (!isArithmetic(outline, value) || isReal(outline, value)) continue;
    for (const step of ['+ 1', '- 1']) yield mutation(file, 'bound', [value, `${value.text} ${step}`]);
    if (value.type === 'identifier' && outline.text.includes('getchar'))
      yield mutation(file, 'type', [value, `${value.text} - '0'`]);
  }
  for (const node of all('binary_expression')) {
    const [left, right] = partsIn(node);
    if (left && right && /^[-/%]$/.test(operatorOf(node)))
      yield mutation(file, 'variable', [left, right.text], [right, left.text]);
  }
}

export function* wrongVariables(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  for (const node of root.descendantsOfType(['identifier', 'number_literal'])) {
    const own = variableFor(outline, node);
    const isBound = isComparison(node.parent ?? undefined) || node.parent?.type === 'init_declarator';
    if (!own && !(node.type === 'number_literal' && (isBound || operatorOf(node.parent) === '='))) continue;
    const others = variablesAt(outline, node.startIndex).filter(({ shape, type }) =>
      own ? shape === own.shape && type === own.type && type !== 'other' : shape === 'scalar' && type !== 'other',
    );
    for (const { name } of others.slice(-MOST_NEIGHBOURS)) yield mutation(file, 'variable', [node, name]);
  }
  for (const list of root.descendantsOfType('argument_list')) {
    const values = partsIn(list).filter((value) => (printerOf(value) ? value.type !== 'string_literal' : true));
    for (const [index, second] of values.slice(1).entries()) {
      const first = values[index] as Node;
      if (first.type === second.type) yield mutation(file, 'variable', [first, second.text], [second, first.text]);
    }
  }
}
