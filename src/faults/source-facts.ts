/** What gdb cannot know of the student's code: where statements and loops begin and end, and which values they use. */
import type { Node } from 'web-tree-sitter';
import { isCFile } from '../core/files.js';
import { onceEach } from '../core/once.js';
import { decodeText } from '../documents/decode.js';
import {
  calleeOf,
  declaratorChain,
  enclosing,
  field,
  LOOPS,
  nameOf,
  operatorOf,
  parse,
  partsIn,
} from '../toolchain/analysis/syntax.js';
import { LANGUAGES, languageOf } from '../toolchain/languages/index.js';
import type { Project } from '../toolchain/project.js';

/** A variable and the steps that lead from it, as in `p->items[i]`. Reading one changes nothing. */
interface Path {
  text: string;
  root: string;
  steps: [kind: 'index' | 'field' | 'target', text: string][];
}

/** A `base` only leads to another path. A function may set what is `passed`, and `++` has `stepped` in mid-expression. */
type Role = 'read' | 'written' | 'base' | 'passed' | 'stepped';

interface Stretch {
  first: number;
  last: number;
  uses: (Path & { role: Role })[];
}

/** Of one file. native/gdb reads it. */
export interface SourceFacts {
  /** Where each body opens. */
  functions: number[];
  /** With each part of the head of a loop, an `if` or a `switch`. What is `moving` changes part of the way through. */
  statements: (Stretch & { moving: string[] })[];
  /** Those loops and branches whole, outermost first, with what their conditions use. */
  guards: (Stretch & { isLoop: boolean })[];
  /** Variables that are declared without a value. */
  bare: [line: number, name: string][];
  /** Variables that hold what getchar or its like returned, each with the lines of its function. */
  characters: { name: string; first: number; last: number }[];
  returns: number[];
  /** Lines that end the program. */
  ends: number[];
}

const SIMPLE = ['expression_statement', 'declaration', 'return_statement', 'throw_statement', 'field_initializer'];
const GUARDS = [...LOOPS, 'if_statement', 'switch_statement'];
const HEAD = ['initializer', 'condition', 'update', 'right'];
const OPAQUE =
  /^(sizeof_expression|lambda_expression|qualified_identifier|type_descriptor|\w+_specifier|template_\w+)$/;
const EFFECTS = ['call_expression', 'update_expression', 'assignment_expression', 'string_literal'];
const READS_CHARACTER = /^(std::)?(getchar|f?getc|cin\.get)\s*\(\s*\w*\s*\)$/;
const LONGEST_PATH = 60;
const LARGEST_FILE = 300_000;
const MOST_USES = 24;
/** Deeper than any expression that a person writes. */
const DEEPEST = 100;

const lineOf = (node: Node) => node.startPosition.row + 1;
const standsAlone = ({ parent }: Node) =>
  /^(expression_statement|for_statement|comma_expression)$/.test(parent?.type ?? '');

function pathOf(node: Node | undefined): Path | undefined {
  if (!node || node.endIndex - node.startIndex > LONGEST_PATH) return undefined;
  const text = node.text.replace(/\s+/g, ' ');
  if (node.type === 'identifier' || node.type === 'this') return { text, root: text, steps: [] };
  if (node.type === 'parenthesized_expression') return pathOf(partsIn(node)[0]);
  const step = stepOf(node);
  const base = step && pathOf(field(node, 'argument'));
  return base && { text, root: base.root, steps: [...base.steps, step] };
}

const indexOf = (node: Node) => field(node, 'index') ?? partsIn(field(node, 'indices'))[0];

function stepOf(node: Node): Path['steps'][number] | undefined {
  if (node.type === 'field_expression') return ['field', field(node, 'field')?.text ?? ''];
  if (node.type === 'pointer_expression') return operatorOf(node) === '*' ? ['target', ''] : undefined;
  const index = node.type === 'subscript_expression' ? indexOf(node) : undefined;
  return index && index.descendantsOfType(EFFECTS).length === 0 ? ['index', index.text] : undefined;
}

/** The parts of a node that hold values, each with what the node does to it. */
function partsOf(node: Node, role: Role, isCpp: boolean): [Node | undefined, Role][] {
  const [left, right, argument] = ['left', 'right', 'argument'].map((name) => field(node, name));
  switch (node.type) {
    case 'subscript_expression':
      return [
        [argument, 'base'],
        [indexOf(node), 'read'],
      ];
    case 'field_expression':
      return [[argument, 'base']];
    case 'pointer_expression':
      return [[argument, operatorOf(node) === '&' ? 'written' : 'base']];
    case 'parenthesized_expression':
      return [[partsIn(node)[0], role]];
    case 'assignment_expression':
      return [
        [left, operatorOf(node) === '=' ? 'written' : 'read'],
        [right, 'read'],
      ];
    case 'update_expression':
      return [[argument, standsAlone(node) ? 'read' : 'stepped']];
    case 'binary_expression':
      return [
        [left, 'read'],
        [right, isCpp && operatorOf(node) === '>>' ? 'written' : 'read'],
      ];
    case 'call_expression': {
      const given = isCpp && !/printf$/.test(calleeOf(node)) ? 'passed' : 'read';
      return [
        [field(field(node, 'function'), 'argument'), 'passed'],
        ...partsIn(field(node, 'arguments')).map((each): [Node, Role] => [each, given]),
      ];
    }
    case 'declaration':
      return node
        .childrenForFieldName('declarator')
        .flatMap(declaratorChain)
        .map((each) => [field(each, 'value') ?? field(each, 'size'), 'read']);
    default:
      return OPAQUE.test(node.type) ? [] : partsIn(node).map((each) => [each, 'read']);
  }
}

function usesIn(node: Node | undefined, role: Role, isCpp: boolean, depth = 0): Stretch['uses'] {
  if (!node || depth > DEEPEST) return [];
  const path = node.type === 'parenthesized_expression' ? undefined : pathOf(node);
  const inner = partsOf(node, role, isCpp).flatMap(([part, partRole]) => usesIn(part, partRole, isCpp, depth + 1));
  return [...(path ? [{ ...path, role }] : []), ...inner].slice(0, MOST_USES);
}

const CHANGES = ['update_expression', 'assignment_expression', 'pointer_expression'];

/** The variables that a statement changes before it is done, as in `f(n--)`, `f(n = 1)` and `f(g(&n))`. */
function movingIn(statement: Node): string[] {
  const around = (node: Node | undefined, ...types: string[]) => {
    const found = enclosing(node, ...types);
    return found && found.startIndex >= statement.startIndex ? found : undefined;
  };
  // What a condition stores, as in `(c = getchar()) != EOF`, is what the code that it guards works with.
  const operands = [
    'argument_list',
    'subscript_expression',
    ...(SIMPLE.includes(statement.type) ? ['binary_expression'] : []),
  ];
  const isMidway = (node: Node) => {
    if (node.type === 'update_expression') return !standsAlone(node);
    if (node.type === 'assignment_expression') return around(node, ...operands);
    return operatorOf(node) === '&' && around(around(node, 'argument_list'), ...operands);
  };
  return statement
    .descendantsOfType(CHANGES)
    .slice(0, MOST_USES)
    .filter(isMidway)
    .flatMap((node) => pathOf(field(node, 'left') ?? field(node, 'argument'))?.root ?? []);
}

function charactersIn(definition: Node): SourceFacts['characters'] {
  const stores = definition.descendantsOfType(['assignment_expression', 'init_declarator']).map((node) => ({
    name: (field(node, 'left') ?? field(node, 'declarator'))?.text ?? '',
    value: field(node, 'right') ?? field(node, 'value'),
    isPlain: node.type === 'init_declarator' || operatorOf(node) === '=',
  }));
  const computed = new Set(
    stores.filter(({ value, isPlain }) => !isPlain || value?.type === 'binary_expression').map(({ name }) => name),
  );
  return stores
    .filter(({ name, value }) => !computed.has(name) && READS_CHARACTER.test(value?.text ?? ''))
    .map(({ name }) => ({ name, first: lineOf(definition), last: definition.endPosition.row + 1 }));
}

function factsIn(root: Node, isCpp: boolean): SourceFacts {
  const stretch = (node: Node, head = node): Stretch => ({
    first: lineOf(node),
    last: node.endPosition.row + 1,
    uses: usesIn(head, 'read', isCpp),
  });
  const guards = root.descendantsOfType(GUARDS);
  const simple = root
    .descendantsOfType(SIMPLE)
    .filter((node) => enclosing(node, 'function_definition', 'lambda_expression'));
  const heads = guards.flatMap((guard) => HEAD.flatMap((name) => field(guard, name) ?? []));
  const statements = [...new Map([...simple, ...heads].map((node) => [node.id, node])).values()].sort(
    (a, b) => a.startIndex - b.startIndex,
  );
  // A line's last code is known to be this statement's only if nothing follows it there, a loop's condition included.
  const lastOnLine = new Map(statements.map((node) => [lineOf(node), node]));
  const loopLines = new Set(guards.filter(({ type }) => LOOPS.includes(type)).map(lineOf));
  const closing = [...lastOnLine.values()].filter((node) => !loopLines.has(lineOf(node)));
  const returns = closing.filter(({ type }) => type === 'return_statement');
  const isInMain = (node: Node) =>
    nameOf(enclosing(node, 'function_definition', 'lambda_expression') ?? node) === 'main';
  const exits = closing.filter((node) => /^(std::)?(exit|_exit|_Exit)$/.test(calleeOf(partsIn(node)[0])));
  return {
    functions: root
      .descendantsOfType(['function_definition', 'lambda_expression'])
      .map((node) => lineOf(field(node, 'body') ?? node)),
    statements: statements.map((node) => ({ ...stretch(node), moving: movingIn(node) })),
    guards: guards.map((node) => ({
      ...stretch(node, field(node, 'condition') ?? field(node, 'right') ?? (node.firstChild as Node)),
      isLoop: LOOPS.includes(node.type),
    })),
    bare: simple
      .flatMap((node) => (node.type === 'declaration' ? node.childrenForFieldName('declarator') : []))
      .filter(({ type }) => type !== 'init_declarator')
      .map((declarator) => declaratorChain(declarator).at(-1) as Node)
      .map((name) => [lineOf(name), name.text]),
    characters: root.descendantsOfType('function_definition').flatMap(charactersIn),
    returns: returns.map(lineOf),
    ends: [...returns.filter(isInMain), ...exits].map(lineOf),
  };
}

/** By file, for those that the student wrote and the course does not replace. */
export const sourceFacts = onceEach(async ({ own, provided, program }: Project) => {
  const facts = new Map<string, SourceFacts>();
  for (const [path, content] of own) {
    if (!isCFile(path) || provided.has(path) || content.length > LARGEST_FILE) continue;
    const language = path.endsWith('.h') ? LANGUAGES[program.language] : languageOf(path);
    const tree = await parse(language, decodeText(content));
    facts.set(path, factsIn(tree.rootNode, language !== LANGUAGES.c));
    tree.delete();
  }
  return facts;
});
