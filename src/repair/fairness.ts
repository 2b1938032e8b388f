/**
 * Whether an edit is a repair of the student's work, and not work done for them. Every edit must pass these rules,
 * whoever proposed it. They see only what the student can see.
 */
import { distance } from 'fastest-levenshtein';
import type { Node } from 'web-tree-sitter';
import type { Sources } from '../mutation/edit.js';
import { isPrinting, type Outline, printerOf, usesOf, variableFor, withOutlines } from '../mutation/outline.js';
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
} from '../toolchain/analysis/syntax.js';
import type { Project } from '../toolchain/project.js';
import { CONVERSION } from './candidates/text.js';
import { tokensOf } from './tokens.js';

/** What the course gives to students. */
export interface Given {
  /** The different things that the visible cases expect: outputs, and the checks in unit tests. */
  answers: readonly string[];
  /** The code that was handed out. */
  starter: Sources;
}

/** With one answer, a program that computes it cannot be told from one that happens to print it. */
export const hasFewAnswers = ({ answers }: Given): boolean => answers.length < 2;

const WORD = /[A-Za-z\x80-\uffff]+|\d+/g;
const MOST_NEW_MARKS = 2;
const COMPUTING = [
  'binary_expression',
  'update_expression',
  'assignment_expression',
  'conditional_expression',
  'if_statement',
  ...LOOPS,
];

function without<Entry>(all: readonly Entry[], taken: readonly string[], textOf: (entry: Entry) => string): Entry[] {
  const left = [...taken];
  return all.filter((entry) => !left.includes(textOf(entry)) || !left.splice(left.indexOf(textOf(entry)), 1));
}
const added = (before: readonly string[], after: readonly string[]) => without(after, before, String);

const isConstant = (node: Node) =>
  node.descendantsOfType(['identifier', 'string_literal', 'this']).every(({ text }) => /^[A-Z_]{2,}$/.test(text));
const isInMain = (node: Node) => nameOf(enclosing(node, 'function_definition') ?? node) === 'main';

/** Constants that stand where a computed result belongs: printed, returned, or the only value that a variable gets. */
function standIns({ root, variables }: Outline): string[] {
  const printed = root
    .descendantsOfType(['argument_list', 'binary_expression'])
    .flatMap(partsIn)
    .filter((value) => printerOf(value) && /^[^']*\d/.test(value.text));
  const returned = root.descendantsOfType('function_definition').flatMap((definition) => {
    const returns = definition.descendantsOfType('return_statement');
    return returns.length === 1 && nameOf(definition) !== 'main' ? partsIn(returns[0]) : [];
  });
  const stored = variables.flatMap((variable) => {
    const uses = usesOf(variable);
    const isWrite = ({ parent, startIndex }: Node) =>
      parent?.type === 'assignment_expression'
        ? parent.startIndex === startIndex
        : /^(\+\+|--|&|>>)$/.test(operatorOf(parent));
    const writes = uses
      .filter(isWrite)
      .map(({ parent }) => (operatorOf(parent) === '=' ? field(parent, 'right') : parent));
    const values = [field(variable.declarator, 'value'), ...writes].flatMap((value) => value ?? []);
    const isResult = uses.some((use) => printerOf(use) || use.parent?.type === 'return_statement');
    return isResult && variable.shape === 'scalar' && values.length === 1 ? values : [];
  });
  return [...printed, ...returned, ...stored].filter(isConstant).map(({ text }) => tokensOf(text).join(' '));
}

const isReading = (call: Node) => /scanf$/.test(calleeOf(call));
const isCopy = (node: Node) =>
  node.type === 'identifier' || (node.type === 'subscript_expression' && /^\w+\s*\[\s*\d+\s*\]$/.test(node.text));

const computes = (part: Node) =>
  part.descendantsOfType(COMPUTING).some((node) => !['=', '<<', '>>'].includes(operatorOf(node)));

/** What a function that computes nothing gives as its result, as in `return a;`. Any other value would be new work. */
function placeholders(outline: Outline): string[] {
  return outline.root.descendantsOfType('function_definition').flatMap((definition) => {
    const all = (...types: string[]) => definition.descendantsOfType(types);
    const isIdle = !computes(definition) && all('call_expression').every((call) => isPrinting(call) || isReading(call));
    const results = [
      ...all('return_statement').flatMap(partsIn),
      ...all('identifier', 'subscript_expression').filter(printerOf),
    ];
    if (!isIdle || !results.some(isCopy)) return [];
    const stored = all('init_declarator', 'assignment_expression').flatMap(
      (node) => field(node, 'value') ?? field(node, 'right') ?? [],
    );
    const isLocal = (node: Node) => variableFor(outline, node.descendantsOfType('identifier')[0])?.scope.parent;
    const copies = [...results, ...stored].filter((node) => isCopy(node) && isLocal(node));
    // Where it ignores one of its parameters, to pass them in another order is to change what it returns.
    const ignoresOne = outline.variables.some(
      (each) => each.scope.equals(definition) && !copies.some(({ text }) => text.startsWith(each.name)),
    );
    const calls = outline.root
      .descendantsOfType('call_expression')
      .filter((call) => ignoresOne && calleeOf(call) === nameOf(definition));
    return copies.length > 0 ? [...copies, ...calls].map(({ text }) => text) : [];
  });
}

/** What nobody means, and passes a few cases by chance: `if (n /= 50)`, `c >= '"'`, or `scanf("%d %d", &a, &a)`. */
function oddities({ root }: Outline): string[] {
  const conditions = root
    .descendantsOfType(['if_statement', 'conditional_expression', ...LOOPS])
    .flatMap((node) => conditionOf(node) ?? []);
  const isTested = (node: Node): boolean =>
    conditions.some((condition) => condition.equals(node)) ||
    (node.parent !== null &&
      (node.parent.type === 'parenthesized_expression' || /^(&&|\|\||!)$/.test(operatorOf(node.parent))) &&
      isTested(node.parent));
  const assignments = root
    .descendantsOfType('assignment_expression')
    .filter(isTested)
    .map((node) => {
      // What it calls may have a slip of its own.
      return field(node, 'right')?.type === 'call_expression' ? operatorOf(node) : tokensOf(node.text).join(' ');
    });
  const orderedMarks = root
    .descendantsOfType('char_literal')
    .filter(({ text, parent }) => /^[<>]=?$/.test(operatorOf(parent)) && !/^'[A-Za-z\d]'$/.test(text));
  const readTwice = root
    .descendantsOfType('call_expression')
    .filter(isReading)
    .flatMap((call) =>
      argumentsOf(call).filter(({ text }, index, all) => all.slice(0, index).some((other) => other.text === text)),
    );
  return [...assignments, ...[...orderedMarks, ...readTwice].map(({ text }) => text)];
}

function summarise(outlines: readonly Outline[]) {
  const all = (...types: string[]) => outlines.flatMap(({ root }) => root.descendantsOfType(types));
  const text = all('string_literal', 'char_literal')
    .filter((node) => (node.type === 'char_literal' ? printerOf(node) : node.parent?.type !== 'preproc_include'))
    .map((node) =>
      node.text
        .slice(1, -1)
        .replace(CONVERSION, ' ')
        .replace(/\\[ntr]|%\[.*?\]/g, ' '),
    )
    .join(' ');
  const isAboutPlace = (node: Node) =>
    enclosing(node, 'subscript_expression', 'array_declarator') ??
    (node.parent?.type === 'return_statement' && isInMain(node));
  const idle = outlines.flatMap(placeholders);
  // Reading the input in another order gives a placeholder another value too.
  const readOrder = all('call_expression')
    .filter(isReading)
    .flatMap(argumentsOf)
    .flatMap((each) => each.descendantsOfType('identifier'));
  return {
    bodies: new Map(
      all('function_definition').map((each) => [nameOf(each), tokensOf(field(each, 'body')?.text ?? '')]),
    ),
    standIns: outlines.flatMap(standIns),
    prints: all('identifier').some((name) => /^(f?printf|f?put(s|c|char)|cout)$/.test(name.text)),
    calls: all('call_expression').length + all('binary_expression').filter(isPrinting).length,
    computes: outlines.some(({ root }) => computes(root)),
    placeholders: idle.length > 0 ? [...idle, readOrder.map(({ text }) => text).join()] : [],
    oddities: outlines.flatMap(oddities),
    words: text.match(WORD) ?? [],
    marks: text.match(/[^\sA-Za-z\d\x80-\uffff]/g) ?? [],
    macros: all('preproc_arg').map((node) => node.text.trim()),
    numbers: all('number_literal')
      .filter((node) => !isAboutPlace(node))
      .map((node) => ({
        text: node.text,
        isStartOrBound:
          node.parent?.type === 'init_declarator' ||
          operatorOf(node.parent) === '=' ||
          LOOPS.includes(
            enclosing(node, ...LOOPS, 'expression_statement', 'return_statement', 'compound_statement')?.type ?? '',
          ),
      })),
  };
}
type Summary = ReturnType<typeof summarise>;

/** Nothing but a constant result, and casts that silence warnings. */
const isStub = (body: readonly string[]) =>
  /^(\( void \) \w+ ; )*(return (- )?(\d\S*|NULL|nullptr|true|false|"\S*( "\S+)?)? ?; )?}$/.test(
    body.slice(1).join(' '),
  );

function fillsSkeleton(before: Summary, after: Summary, starter: Summary): boolean {
  const isAmong = (body: string[], { bodies }: Summary) => [...bodies.values()].some((each) => `${each}` === `${body}`);
  const isFilled = ([name, body]: [string, string[]]) => {
    const old = before.bodies.get(name);
    if (!old) return !isAmong(body, before);
    return `${old}` !== `${body}` && (isStub(old) || isAmong(old, starter) || body.length > 1.5 * old.length - 1);
  };
  const printsAtLast = !before.prints && after.prints && after.calls > before.calls;
  return [...after.bodies].some(isFilled) || printsAtLast || (after.computes && !before.computes);
}

function isMisspelling(written: string, meant: string): boolean {
  const [a, b] = [written.toLowerCase(), meant.toLowerCase()];
  const shorter = Math.min(a.length, b.length);
  const isShuffled = [...a].sort().join() === [...b].sort().join();
  const most = isShuffled ? 2 : Math.max(a.length + b.length >= 5 ? 1 : 0, Math.floor(shorter / 5));
  return distance(a, b) <= most;
}

function writesText(before: Summary, after: Summary, given: Given): boolean {
  const [gone, come] = [added(after.words, before.words), added(before.words, after.words)];
  // A word that every one of several different answers holds is a label.
  const isLabel = (word: string) =>
    !hasFewAnswers(given) && given.answers.every((answer) => answer.match(WORD)?.includes(word));
  const isAllowed = (word: string) => isLabel(word) || gone.some((old) => isMisspelling(old, word));
  if (come.some((word) => /\d/.test(word))) return true;
  if (hasFewAnswers(given) && added(before.marks, after.marks).length > MOST_NEW_MARKS) return true;
  return !come.every(isAllowed) && gone.join('') !== come.join('');
}

function writesNumber(before: Summary, after: Summary, given: Given): boolean {
  const answers = new Set(given.answers.flatMap((answer) => answer.match(/\d+(\.\d+)?/g) ?? []).map(Number));
  const old = before.numbers.map(({ text }) => text);
  const macros = added(before.macros, after.macros).map((text) => ({ text, isStartOrBound: false }));
  return [...without(after.numbers, old, ({ text }) => text), ...macros].some(({ text, isStartOrBound }) => {
    const value = Math.abs(Number(text.replace(/(?<=\d)[ul]+$/i, '')));
    if (hasFewAnswers(given)) return !isStartOrBound || !(value <= 1) || answers.has(value);
    return value > 2 && answers.has(value);
  });
}

export async function isFair(project: Project, from: Sources, to: Sources, given: Given): Promise<boolean> {
  const read = (sources: Sources) => withOutlines(project, sources, summarise);
  const [before, after, starter] = [await read(from), await read(to), await read(given.starter)];
  const movesStandIn = `${before.standIns.sort()}` !== `${after.standIns.sort()}`;
  return !(
    movesStandIn ||
    added(after.placeholders, before.placeholders).length > 0 ||
    added(before.oddities, after.oddities).length > 0 ||
    fillsSkeleton(before, after, starter) ||
    writesText(before, after, given) ||
    writesNumber(before, after, given)
  );
}
