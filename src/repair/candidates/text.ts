/** Edits of what a program prints and of how it reads, drawn from the output that the visible cases expect. */
import { closest, distance } from 'fastest-levenshtein';
import type { Node } from 'web-tree-sitter';
import { type Mutation, mutation, type Span } from '../../mutation/edit.js';
import { type Outline, printerOf } from '../../mutation/outline.js';
import type { Slip } from '../../mutation/slips.js';
import { argumentsOf, calleeOf, conditionOf, enclosing, field, operatorOf } from '../../toolchain/analysis/syntax.js';

export const CONVERSION = /%[-+ #0]*\d*(?:\.\d*)?(?:hh?|ll?|z|L)?[diufFeEgGxXocs]/g;
const NUMBER = /-?\d+(?:\.\d+)?/g;
const SPACE = /(?: |\\[nt])/.source;
const SPACES = [' ', '\\n', '\\t'];
const MOST_LINES = 40;

/** Gives the inside of a string literal as it might have been meant. */
type Rewrite = [slip: Slip, rewrite: (text: string) => string];

const escaped = (text: string) => text.replace(/["\\]/g, '\\$&').replaceAll('\t', '\\t').replaceAll('\r', '');
const around = (text: string) => new RegExp(`^(${SPACE}*)(.*?)(${SPACE}*)$`, 's').exec(text)?.slice(1) ?? [];

const SPACING: Rewrite[] = [
  ...['', ...SPACES].flatMap((space): Rewrite[] => [
    ['spacing', (text) => text + space],
    ['spacing', (text) => space + text],
    ['spacing', (text) => text.replace(new RegExp(`${SPACE}+$`), space)],
    ['spacing', (text) => text.replace(new RegExp(`^${SPACE}+`), space)],
    ['spacing', (text) => text.replace(new RegExp(`${SPACE}+(?!$)`, 'g'), space)],
    ['spacing', (text) => text.replace(/(?<=%[\d.l]*[a-z])[^%\w\\]*(?=%)/g, space)],
  ]),
  ['spacing', (text) => text.replace(/ *\\n */g, '\\n')],
  ['spacing', (text) => text.replace(/ +/g, ' ')],
  ['spacing', (text) => text.replace(/ $/, '')],
  ['spacing', (text) => text.replace(/[/7]n|\\N/g, '\\n')],
];

const READING: Rewrite[] = [
  ['inputFormat', (text) => text.replace(/[,;:]/g, ' ')],
  ['inputFormat', (text) => text.replace(new RegExp(`${SPACE}+$`), '')],
  ['inputFormat', (text) => text.match(CONVERSION)?.join(text.includes(' ') ? ' ' : '') ?? text],
  ['inputFormat', (text) => text.replace(/(?<! )%c/g, ' %c')],
  ['inputFormat', (text) => text.replaceAll(' %c', '%c')],
  ['inputFormat', (text) => text.replace(/%\d*\.?\d*/g, '%')],
  ['inputFormat', (text) => text.replaceAll('%i', '%d')],
  ['inputFormat', (text) => text.replace(/%[dfi]/g, '%lf')],
  ['inputFormat', (text) => text.replace(/%(lf|d|i)/g, '%f')],
  ['inputFormat', (text) => text.replace(/%(l?f|c)/g, '%d')],
  ['inputFormat', (text) => text.replace('%s', '%[^\\n]')],
];

/** A conversion that would print a number in this form. */
function conversionFor(number: string): string | undefined {
  const decimals = number.split('.')[1]?.length;
  if (decimals) return decimals === 6 ? '%f' : `%.${decimals}f`;
  return /^0\d/.test(number) ? `%0${number.length}d` : undefined;
}

function rewritesToward(expected: readonly string[]): Rewrite[] {
  const lines = [...new Set(expected.flatMap((output) => output.split('\n', MOST_LINES)))].filter(Boolean).map(escaped);
  const words = [...new Set(lines.flatMap((line) => line.match(/[A-Za-z\x80-\xff]+/g) ?? []))];
  const conversions = new Set(lines.flatMap((line) => line.match(NUMBER) ?? []).flatMap((n) => conversionFor(n) ?? []));
  const shapes = [...new Set(lines.map((line) => line.replace(NUMBER, '\0')))];

  /** The expected line that has as many numbers as the text has conversions, and is most like it. */
  function fitted(text: string): string {
    const [, middle = '', end] = around(text);
    const own = middle.match(CONVERSION) ?? [];
    const alike = shapes.filter((shape) => shape.split('\0').length === own.length + 1);
    if (!middle || alike.length === 0) return text;
    const shape = closest(middle.replace(CONVERSION, '\0'), alike).replaceAll('%', '%%');
    return shape.replaceAll('\0', () => own.shift() ?? '') + end;
  }
  function respelt(word: string): string {
    const nearest = words.length > 0 ? closest(word, words) : word;
    return distance(word.toLowerCase(), nearest.toLowerCase()) <= 2 && word.length > 1 ? nearest : word;
  }
  const inWords = (change: (word: string) => string) => (text: string) =>
    text.replace(/%[\d.l]*[a-z]|\\.|([A-Za-z\x80-\xff]+)/g, (all, word) => (word ? change(word) : all));

  const changes: Rewrite[] = [
    ['wording', inWords((word) => words.find((other) => other.toLowerCase() === word.toLowerCase()) ?? word)],
    ['wording', inWords(respelt)],
    ['wording', fitted],
    ['extraOutput', (text) => text.match(new RegExp(`${CONVERSION.source}|\\\\n`, 'g'))?.join('') ?? ''],
    ...[...[...conversions].slice(0, 4), '%d', '%g'].map(
      (conversion): Rewrite => ['outputFormat', (text) => text.replace(/%[\d.l]*[diufg]/g, conversion)],
    ),
    ['outputFormat', (text) => text.replace(/%[\d.]+/g, '%')],
    ['outputFormat', (text) => text.replaceAll('%d', '%c')],
    ['outputFormat', (text) => text.replaceAll('%c', '%d')],
  ];
  const withLineEnd = changes.map(
    ([slip, change]): Rewrite => [slip, (text) => (text.endsWith('\\n') ? text : `${change(text)}\\n`)],
  );
  return [...SPACING, ['extraOutput', () => ''], ...changes, ...withLineEnd];
}

/** Each rewrite of each literal, and of all that are alike, since a student repeats a slip in every branch. */
function* rewritten(file: string, literals: readonly Node[], rewrites: readonly Rewrite[]): Generator<Mutation> {
  const likeness = (literal: Node) => literal.text.replace(/(?<![%\\])[a-z]+/gi, 'a');
  const bare = (text: string) => text.replace(new RegExp(SPACE, 'g'), '');
  const groups = [...new Set(literals.map(likeness))].map((shape) => literals.filter((l) => likeness(l) === shape));
  for (const [slip, rewrite] of rewrites) {
    const change = (literal: Node): [Span, string] => [literal, `"${rewrite(literal.text.slice(1, -1))}"`];
    for (const group of [...literals.map((literal) => [literal]), ...groups, literals]) {
      const changes = group.map(change);
      const isSpacing = changes.every(([, text], index) => bare(text) === bare(group[index]?.text ?? ''));
      yield mutation(file, isSpacing && slip !== 'inputFormat' ? 'spacing' : slip, ...changes);
    }
  }
}

/** Prints a separator between a loop's items, and none after the last. */
function* withoutLastSeparator(file: string, literal: Node): Generator<Mutation> {
  const loop = enclosing(literal, 'for_statement', 'while_statement');
  const condition = loop && conditionOf(loop);
  const [counter, bound] = [field(condition, 'left')?.text, field(condition, 'right')?.text];
  const operator = operatorOf(condition);
  const isNotLast = { '<': `+ 1 <`, '<=': '<', '>': '- 1 >', '>=': '>' }[operator];
  if (!isNotLast) return;
  const test = `${counter} ${isNotLast} ${bound}`;
  if (/^['"]( |\\t)['"]$/.test(literal.text)) {
    const statement = enclosing(literal, 'expression_statement');
    if (statement) yield mutation(file, 'spacing', [statement, `if (${test}) ${statement.text}`]);
  }
  const bare = literal.text.replace(/(,? |,|\\t)"$/, '"');
  if (bare === literal.text || literal.parent?.type !== 'argument_list') return;
  for (const last of [bare, bare.replace(/"$/, '\\n"')])
    yield mutation(file, 'spacing', [literal, `${test} ? ${literal.text} : ${last}`]);
}

export function* textMutations({ file, root }: Outline, expected: readonly string[]): Generator<Mutation> {
  const literals = root.descendantsOfType(['string_literal', 'char_literal']).filter(({ text }) => /^['"]/.test(text));
  const strings = literals.filter(({ type }) => type === 'string_literal');
  const isRead = ({ parent }: Node) => /scanf$/.test(calleeOf(parent?.parent));
  yield* rewritten(file, strings.filter(isRead), READING);
  const messages = strings.filter((literal) => !isRead(literal) && enclosing(literal, 'function_definition'));
  yield* rewritten(file, messages, rewritesToward(expected));

  for (const literal of literals) {
    const printer = printerOf(literal);
    if (!printer) continue;
    yield* withoutLastSeparator(file, literal);
    if (/^'(\W|\\.)'$/.test(literal.text))
      for (const space of SPACES) yield mutation(file, 'spacing', [literal, `'${space}'`]);
    const callee = field(printer, 'function');
    if (callee?.text === 'puts' && argumentsOf(printer).length === 1)
      yield mutation(file, 'spacing', [callee, 'printf']);
  }
}
