/** The lines of a program that a question may name, and the numbers that it may ask for there. */
import type { Node } from 'web-tree-sitter';
import { blankComments } from '../core/c-text.js';
import { isCFile } from '../core/files.js';
import { decodeText } from '../documents/decode.js';
import {
  calleeOf,
  conditionOf,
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

/** A variable, or arithmetic on variables, which gdb can read without changing anything. */
export interface Reading {
  text: string;
  /** With numbers in place of macros, which gdb does not know. */
  code: string;
  names: string[];
  isComparison?: boolean;
}

/** A line that runs once each time that it is reached, so that "the third time" has one meaning. */
export interface Stop {
  file: string;
  line: number;
  /** The line on which its function's body opens. */
  function: number;
  readings: Reading[];
  /** The variables that the function computes, and the arithmetic and comparisons on the line. */
  variables: string[];
  expressions: Reading[];
  /** It is the first line of a loop's body. */
  opensLoop: boolean;
  /** It is the first line of a branch of an `if`. */
  opensBranch: boolean;
}

export interface Outline {
  stops: Stop[];
  /** Those written in the code. */
  numbers: Set<number>;
  /** Its integers may stand for characters. */
  usesCharacters: boolean;
  /** A statement calls the student's functions twice, and the language leaves their order open. */
  hasOpenOrder: boolean;
  /** It draws on chance, the clock or other threads. */
  isUnrepeatable: boolean;
}

const SIMPLE = ['expression_statement', 'declaration', 'return_statement'];
const STATEMENTS = [...SIMPLE, ...LOOPS, 'if_statement', 'switch_statement', 'break_statement', 'continue_statement'];
const CHANGES = ['assignment_expression', 'update_expression'];
const UNREPEATABLE =
  /^(s?rand(om)?|[dl]rand48|time|clock|clock_gettime|gettimeofday|getpid|fork|pthread_create|thrd_create|j?thread|async|random_device|mt19937\w*|chrono)$/;
const WHOLE_NUMBER = /^(0|[1-9]\d*)$/;
const CHARACTER_CALL = /^(std::)?(f?getc(har)?|to(upper|lower))$/;

const first = (node: Node) => node.startPosition.row + 1;
const last = (node: Node) => node.endPosition.row + 1;
const isInside = (node: Node, outer: Node) => outer.startIndex <= node.startIndex && node.endIndex <= outer.endIndex;
const namesIn = (node: Node) => [...new Set(node.descendantsOfType('identifier').map(({ text }) => text))];

export const numbersIn = (text: string): number[] => (text.match(/\d+(\.\d+)?/g) ?? []).map(Number);

function isArithmetic(node: Node | undefined): boolean {
  if (node?.type === 'parenthesized_expression') return isArithmetic(partsIn(node)[0]);
  if (node?.type !== 'binary_expression') return node?.type === 'identifier' || WHOLE_NUMBER.test(node?.text ?? '');
  return /^[-+*/%]$/.test(operatorOf(node)) && isArithmetic(field(node, 'left')) && isArithmetic(field(node, 'right'));
}

const isComparison = (node: Node) =>
  /^([<>]=?|[=!]=)$/.test(operatorOf(node)) && isArithmetic(field(node, 'left')) && isArithmetic(field(node, 'right'));

interface Definitions {
  /** The calls of the student's own functions and macros in a node. */
  ownCalls(node: Node): Node[];
  /** Those that stand for a whole number. */
  macros: ReadonlyMap<string, string>;
}

/** What is sure to be computed, from the values that stood before the line. */
function expressionsIn(code: Node, { ownCalls, macros }: Definitions): Reading[] {
  const outermost = code.type === 'expression_statement' ? partsIn(code)[0] : undefined;
  const isSequenced = (node: Node) =>
    ['conditional_expression', 'comma_expression', 'sizeof_expression'].includes(node.type) ||
    /^(&&|\|\|)$/.test(operatorOf(node));
  const changes = code.descendantsOfType(CHANGES).filter(({ id }) => id !== outermost?.id);
  const mayChange = /scanf|>>/.test(code.text) || code.descendantsOfType('init_declarator').length > 1;
  if (changes.length > 0 || mayChange || ownCalls(code).length > 0) return [];
  const guards = code.descendantsOfType([
    'binary_expression',
    'conditional_expression',
    'comma_expression',
    'sizeof_expression',
  ]);
  const isSure = (node: Node) =>
    guards
      .filter((guard) => isSequenced(guard) && isInside(node, guard))
      .every((guard) => isInside(node, guard.firstChild as Node));
  return code
    .descendantsOfType('binary_expression')
    .filter((node) => (isArithmetic(node) || isComparison(node)) && isSure(node))
    .map((node) => ({
      text: node.text,
      code: node.text.replace(/\w+/g, (word) => macros.get(word) ?? word),
      names: namesIn(node).filter((name) => !macros.has(name)),
      isComparison: isComparison(node),
    }))
    .filter(({ names }) => names.length > 0);
}

/** One that is declared in a loop without a value seems, under gdb, to keep that of the pass before. */
function computedIn(body: Node): string[] {
  const targets = [...body.descendantsOfType(CHANGES), ...body.descendantsOfType('init_declarator')].map((node) =>
    node.type === 'init_declarator' ? field(node, 'declarator') : (field(node, 'left') ?? field(node, 'argument')),
  );
  const bare = body
    .descendantsOfType('declaration')
    .filter((node) => enclosing(node, ...LOOPS))
    .flatMap((node) => node.childrenForFieldName('declarator').filter(({ type }) => type !== 'init_declarator'))
    .map((node) => declaratorChain(node).at(-1)?.text);
  return [
    ...new Set(targets.flatMap((node) => (node?.type === 'identifier' && !bare.includes(node.text) ? node.text : []))),
  ];
}

function ownerOf(statement: Node): Node | undefined {
  const { parent } = statement;
  if (parent?.type !== 'compound_statement') return parent ?? undefined;
  return partsIn(parent)[0]?.id === statement.id ? (parent.parent ?? undefined) : undefined;
}

function stopsIn(file: string, body: Node, definitions: Definitions): Stop[] {
  const statements = body.descendantsOfType(STATEMENTS);
  const variables = computedIn(body);
  // A loop's head runs in several pieces, and so does a statement of several lines.
  const spread = statements.flatMap((node) => {
    const isLoop = LOOPS.includes(node.type);
    const code = SIMPLE.includes(node.type) ? node : field(node, 'condition');
    if (node.type === 'do_statement')
      return [
        [first(node), first(node)],
        [first(code ?? node), last(node)],
      ];
    if (isLoop) return [[first(node), last(field(node, 'body')?.previousSibling ?? node)]];
    return code && first(node) < last(code) ? [[first(node), last(code)]] : [];
  });
  return statements.flatMap((node): Stop | [] => {
    const line = first(node);
    const code = node.type === 'if_statement' ? conditionOf(node) : SIMPLE.includes(node.type) ? node : undefined;
    const isAlone = statements.every((other) => first(other) !== line || isInside(other, node));
    const isIdle = node.type === 'declaration' && (!node.text.includes('=') || /\bstatic\b/.test(node.text));
    const isSpread = spread.some(([from = 0, to = 0]) => from <= line && line <= to);
    if (!code || !isAlone || isIdle || isSpread || line === first(body) || line === last(body)) return [];
    if (node.hasError || enclosing(node, 'lambda_expression') || code.descendantsOfType('lambda_expression')[0])
      return [];
    const expressions = expressionsIn(code, definitions);
    const names = new Set([...variables, ...expressions.flatMap((each) => each.names)]);
    const owner = ownerOf(node)?.type ?? '';
    return {
      ...{ file, line, variables, expressions },
      readings: [...[...names].map((name) => ({ text: name, code: name, names: [name] })), ...expressions],
      function: first(body),
      opensLoop: LOOPS.includes(owner),
      opensBranch: node.type !== 'if_statement' && ['if_statement', 'else_clause'].includes(owner),
    };
  });
}

/** The files that the student wrote, as text. */
export const ownSources = ({ own, provided }: Project): [string, string][] =>
  [...own].filter(([path]) => isCFile(path) && !provided.has(path)).map(([path, bytes]) => [path, decodeText(bytes)]);

export async function outlineOf(project: Project): Promise<Outline> {
  const files = await Promise.all(
    ownSources(project).map(async ([file, text]) => {
      const language = file.endsWith('.h') ? LANGUAGES[project.program.language] : languageOf(file);
      return { file, tree: await parse(language, text) };
    }),
  );
  const all = (...types: string[]) => files.flatMap(({ tree }) => tree.rootNode.descendantsOfType(types));
  const lastName = (name: string) => name.replace(/^.*[:.>]/, '');
  // A macro may make other arithmetic of its arguments.
  const own = new Set([
    ...all('function_definition').map((definition) => lastName(nameOf(definition))),
    ...all('preproc_function_def').map((definition) => field(definition, 'name')?.text),
  ]);
  const ownCalls = (node: Node) =>
    node.descendantsOfType('call_expression').filter((call) => own.has(lastName(calleeOf(call))));
  const defined = all('preproc_def').map(
    (node) => [field(node, 'name')?.text ?? '', blankComments(field(node, 'value')?.text ?? '').trim()] as const,
  );
  const macros = new Map(
    defined.filter(
      ([name, value]) => WHOLE_NUMBER.test(value) && defined.filter(([other]) => other === name).length === 1,
    ),
  );
  const isOpen = (node: Node) =>
    !/^(&&|\|\|)$/.test(operatorOf(node)) && partsIn(node).filter((part) => ownCalls(part).length > 0).length > 1;
  const outline = {
    stops: files.flatMap(({ file, tree }) =>
      tree.rootNode.descendantsOfType('function_definition').flatMap((definition) => {
        const body = field(definition, 'body');
        return body ? stopsIn(file, body, { ownCalls, macros }) : [];
      }),
    ),
    numbers: new Set(all('number_literal', 'preproc_arg').flatMap(({ text }) => numbersIn(text))),
    usesCharacters:
      all('char_literal').length > 0 || all('call_expression').some((call) => CHARACTER_CALL.test(calleeOf(call))),
    hasOpenOrder: all('binary_expression', 'argument_list', 'assignment_expression').some(isOpen),
    isUnrepeatable:
      all('call_expression').some((call) => UNREPEATABLE.test(lastName(calleeOf(call)))) ||
      all('type_identifier', 'namespace_identifier').some(({ text }) => UNREPEATABLE.test(text)) ||
      all('preproc_call').some(({ text }) => /\bomp\b/.test(text)),
  };
  for (const { tree } of files) tree.delete();
  return outline;
}
