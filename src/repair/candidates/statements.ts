/** Slips in whole statements and declarations. */
import type { Node } from 'web-tree-sitter';
import { type Mutation, mutation, point } from '../../mutation/edit.js';
import { isPrinting, isUnset, type Outline, usesOf, variableFor, variablesAt } from '../../mutation/outline.js';
import type { Slip } from '../../mutation/slips.js';
import { enclosing, field, LOOPS, nameOf, operatorOf, partsIn } from '../../toolchain/analysis/syntax.js';

const MOST_NEIGHBOURS = 6;

/** On a line of its own, as the student would write it, so that the line shown is the place where it is missing. */
function inserted({ file, text }: Outline, slip: Slip, after: Node, statement: string): Mutation {
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', after.startIndex) + 1))?.[0] ?? '';
  return mutation(file, slip, [point(after.endIndex), `\n${indent}${statement}`]);
}

export function* missingLineBreaks(outline: Outline): Generator<Mutation> {
  const { root, text } = outline;
  const stream = /\b(std::)?cout\b/.exec(text)?.[0];
  const print = (space: string) => (stream ? `${stream} << "${space}";` : `printf("${space}");`);
  for (const block of root.descendantsOfType('compound_statement')) {
    for (const statement of partsIn(block)) {
      if (statement.type === 'return_statement' || !/print|put|cout/.test(statement.text)) continue;
      for (const space of ['\\n', ' ']) yield inserted(outline, 'spacing', statement, print(space));
    }
  }
}

export function* missingStatements(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  for (const block of root.descendantsOfType('compound_statement')) {
    const loop = enclosing(block, ...LOOPS);
    const last = partsIn(block).at(-1);
    if (!loop || !last) continue;
    const add = (text: string) => inserted(outline, 'missingStatement', last, text);
    if (!LOOPS.includes(block.parent?.type ?? '')) yield add('break;');
    const inScope = variablesAt(outline, block.startIndex).filter(({ name }) => loop.text.includes(name));
    for (const { name, shape, type } of inScope.slice(-MOST_NEIGHBOURS)) {
      if (shape !== 'scalar' || type === 'other') continue;
      for (const text of [`${name} = 0;`, `${name} = 1;`, `${name}++;`]) yield add(text);
    }
  }
  for (const node of root.descendantsOfType('case_statement')) {
    const last = partsIn(node).at(-1);
    if (last?.type === 'expression_statement') yield mutation(file, 'missingStatement', [last, `${last.text} break;`]);
  }
  for (const node of root.descendantsOfType('assignment_expression')) {
    const [array, index] = [field(field(node, 'left'), 'argument'), field(field(node, 'left'), 'index')];
    const loop = enclosing(node, ...LOOPS);
    const counter = variableFor(outline, index?.descendantsOfType('identifier')[0]);
    if (!loop || variableFor(outline, array)?.type !== 'character' || !counter || counter.scope.equals(loop)) continue;
    yield inserted(outline, 'missingStatement', loop, `${array?.text}[${counter.name}] = '\\0';`);
  }
}

/** An exit status that the cases do not expect. */
export function* wrongStatus(outline: Outline): Generator<Mutation> {
  const { file, root } = outline;
  const main = root.descendantsOfType('function_definition').find((each) => nameOf(each) === 'main');
  const last = partsIn(field(main, 'body')).at(-1);
  if (last && last.type !== 'return_statement') yield inserted(outline, 'result', last, 'return 0;');
  const [value] = last?.type === 'return_statement' ? partsIn(last) : [];
  if (last && value)
    yield mutation(file, 'result', [last, isPrinting(value) ? `${value.text}; return 0;` : 'return 0;']);
}

/** A starting value for each variable that may be read before it is set. */
export function* missingInitialValues({ file, variables }: Outline): Generator<Mutation> {
  for (const variable of variables.filter(isUnset)) {
    const [first] = usesOf(variable);
    const isSet = (use: Node) =>
      operatorOf(use.parent) === '&' ||
      (operatorOf(use.parent) === '=' &&
        use.parent?.text.split(new RegExp(`\\b${use.text}\\b`)).length === 2 &&
        use.startIndex === use.parent.startIndex);
    if (!first || (isSet(first) && !enclosing(first, 'if_statement'))) continue;
    const value = variable.shape === 'scalar' ? '0' : variable.type === 'character' ? '""' : '{0}';
    yield mutation(file, 'initial', [point(variable.declarator.endIndex), ` = ${value}`]);
  }
}

/** These change a program's shape, so each needs a build of its own. So they are offered only where the layout or the cases suggest them. */
export function* reshapings(outline: Outline, inputs: string, expected: string): Generator<Mutation> {
  const { file, root, variables } = outline;
  for (const node of root.descendantsOfType(['if_statement', 'else_clause', ...LOOPS])) {
    const body = field(node, 'consequence') ?? field(node, 'body') ?? partsIn(node)[0];
    const statement = node.type === 'else_clause' ? node.parent : node;
    const siblings = partsIn(statement?.parent).filter(({ startIndex }) => startIndex >= node.endIndex);
    if (!body || body.endIndex !== node.endIndex) continue;
    if (body.text === ';' && siblings.length > 0) yield mutation(file, 'semicolon', [body, '']);
    const isIndented = (each: Node) => each.startPosition.column === body.startPosition.column;
    const last = siblings.findLast((_, index) => siblings.slice(0, index + 1).every(isIndented));
    if (last && body.type !== 'compound_statement' && body.text !== ';')
      yield mutation(file, 'nesting', [point(body.startIndex), '{ '], [point(last.endIndex), ' }']);
  }
  for (const node of root.descendantsOfType('if_statement')) {
    const previous = node.previousNamedSibling;
    if (previous?.type === 'if_statement' && !field(previous, 'alternative') && field(node, 'alternative'))
      yield mutation(file, 'nesting', [point(node.startIndex), 'else ']);
  }
  const wanted = [/\d\.\d/.test(inputs + expected) ? ['float'] : [], /\d{10}/.test(inputs + expected) ? ['long'] : []];
  for (const { declaration } of variables) {
    const type = field(declaration, 'type');
    if (type?.text === 'int') for (const wider of wanted.flat()) yield mutation(file, 'type', [type, wider]);
    if (type?.text === 'float' && /\.\d{5}/.test(expected)) yield mutation(file, 'type', [type, 'double']);
  }
}
