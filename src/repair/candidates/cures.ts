/** For each diagnostic of the compiler, the edits that may answer it, with the likeliest first. */
import { distance } from 'fastest-levenshtein';
import type { Node } from 'web-tree-sitter';
import { stretchesOf } from '../../core/c-text.js';
import { type Mutation, mutation, point } from '../../mutation/edit.js';
import type { Outline } from '../../mutation/outline.js';
import type { Slip } from '../../mutation/slips.js';
import { enclosing, field, nameOf, partsIn } from '../../toolchain/analysis/syntax.js';
import type { SourceDiagnostic } from './compiler.js';
import {
  declareFunction,
  declareVariable,
  dropUnused,
  fixArraySize,
  fixReturn,
  hoistCounters,
  initialise,
  openBlock,
} from './declarations.js';
import { misreadings } from './expressions.js';
import { reshapings } from './statements.js';

/** `node` is the token that the diagnostic points at, and `name` the first thing that the message quotes. */
type Cure = (outline: Outline, node: Node, name: string, diagnostic: SourceDiagnostic) => Iterable<Mutation>;

function* blockComments({ file, text }: Outline): Generator<Mutation> {
  const rewritten = stretchesOf(text).map((stretch) =>
    stretch.kind === 'comment' && stretch.text.startsWith('//')
      ? `/*${stretch.text.slice(2).replace(/\*\/|\/\*/g, '  ')} */`
      : stretch.text,
  );
  yield mutation(file, 'dialect', [{ startIndex: 0, endIndex: text.length }, rewritten.join('')]);
}

/** The statement that only looks guarded either belongs to the guard, or should not be indented. */
const indentation: Cure = function* (outline, node, _, { noteOffsets: [next = 0] }) {
  const lineStart = (offset: number) => outline.text.lastIndexOf('\n', offset - 1) + 1;
  const indent = /^\s*/.exec(outline.text.slice(lineStart(node.startIndex)))?.[0] ?? '';
  const before = { startIndex: lineStart(next), endIndex: next };
  const isFirst = outline.text.slice(before.startIndex, next).trim() === '';
  yield* nearby(reshapings(outline, '', ''), node.parent ?? node);
  yield mutation(outline.file, 'nesting', isFirst ? [before, indent] : [point(next), `\n${indent}`]);
};

function nearby(mutations: Iterable<Mutation>, { startIndex, endIndex }: Node): Mutation[] {
  return [...mutations].filter(({ edits: [edit] }) => edit && startIndex <= edit.start && edit.start <= endIndex);
}

const misreading: Cure = (outline, node) => {
  const statement = enclosing(node, 'expression_statement', 'return_statement', 'if_statement', 'while_statement');
  return nearby(misreadings(outline), field(statement, 'condition') ?? statement ?? node.parent ?? node);
};

const parentheses: Cure = function* ({ file }, node) {
  const inner = node.parent;
  if (inner) yield mutation(file, 'punctuation', [inner, `(${inner.text})`]);
};

const cast: Cure = function* ({ file }, node) {
  const index = field(node.parent, 'index');
  for (const part of index ? [index] : partsIn(node.parent).toReversed())
    yield mutation(file, 'type', [point(part.startIndex), '(int) ']);
};

const quotes: Cure = function* ({ file }, node) {
  for (const literal of node.parent?.descendantsOfType(['char_literal', 'string_literal']) ?? []) {
    const quote = literal.type === 'char_literal' ? '"' : "'";
    yield mutation(file, 'type', [literal, quote + literal.text.slice(1, -1).replace('/', '\\') + quote]);
    if (literal.text.includes('/')) yield mutation(file, 'punctuation', [literal, literal.text.replace('/', '\\')]);
  }
};

const dropStatement: Cure = function* ({ file }, node) {
  const statement = enclosing(node, 'expression_statement', 'for_statement');
  const useless = statement?.type === 'for_statement' ? field(statement, 'initializer') : statement;
  if (useless) yield mutation(file, 'extraStatement', [useless, '']);
};

const call: Cure = function* ({ file, root }, node) {
  const statement = enclosing(node, 'expression_statement', 'parenthesized_expression', 'declaration') ?? root;
  for (const name of statement.descendantsOfType('identifier'))
    if (name.text === 'getchar' && name.parent?.type !== 'call_expression')
      yield mutation(file, 'punctuation', [name, 'getchar()']);
};

const punctuation: Cure = function* (outline, node, _, { message, offset }) {
  const { file, root, text } = outline;
  const previousEnd = text.slice(0, offset).trimEnd().length;
  const wanted = [...(message.split(' before ')[0] ?? '').matchAll(/'([;,)\]}({])'/g)].map(([, mark]) => mark ?? '');
  if (message.includes('end of input')) yield mutation(file, 'punctuation', [point(text.trimEnd().length), ' }']);
  for (const mark of wanted.sort().reverse()) yield mutation(file, 'punctuation', [point(previousEnd), mark]);
  const missing = (parent: Node): Node[] =>
    parent.isMissing ? [parent] : parent.hasError ? parent.children.flatMap(missing) : [];
  for (const gap of missing(root)
    .filter(({ isNamed }) => !isNamed)
    .slice(0, 2))
    yield mutation(file, 'punctuation', [gap, gap.type]);
  if (/^[^\w"']/.test(node.text)) {
    yield mutation(file, 'punctuation', [node, '']);
    for (const mark of wanted.slice(0, 2)) yield mutation(file, 'punctuation', [node, mark]);
  }
  const previous = { startIndex: previousEnd - 1, endIndex: previousEnd };
  if (/[^\w"']/.test(text[previous.startIndex] ?? 'a')) yield mutation(file, 'punctuation', [previous, '']);
  if (node.text === 'else') yield mutation(file, 'punctuation', [point(offset), '} ']);
};

const CURES: [diagnostic: RegExp, ...cures: Cure[]][] = [
  [/loop initial declarations/, hoistCounters],
  [/mixed declarations and code/, openBlock],
  [/variable length array/, fixArraySize],
  [/C\+\+ style comments|before '\/' token/, blockComments],
  [/unused (variable|parameter)|set but not used/, dropUnused],
  [/undeclared|not declared in this scope/, declareFunction, declareVariable],
  [/implicit declaration of function/, declareFunction],
  [/uninitialized/, initialise],
  [/control reaches end|no return statement|'return' with|return type of 'main'|must return 'int'/, fixReturn],
  [
    /defaults to 'int'/,
    ({ file }, node) => ['int ', 'void '].map((type) => mutation(file, 'type', [point(node.startIndex), type])),
  ],
  [/does not guard|empty body|without a previous 'if'/, indentation],
  [/format '|parentheses|boolean expression|lvalue required|no effect|not used|with string literal/, misreading],
  [/suggest parentheses/, parentheses],
  [/different signedness|subscript has type/, cast],
  [/multi-character|pointer and integer|without a cast|with string literal/, quotes, call],
  [/no effect|value computed is not used|zero-length/, dropStatement],
  [/expected|stray|extra ';'|comma at end|without a previous 'if'/, punctuation],
];

const slipOfFixIt = ({ message }: SourceDiagnostic): Slip =>
  /format.*expects.*\*', but/.test(message) && !message.includes("'%s'")
    ? 'inputFormat'
    : /format/.test(message)
      ? 'outputFormat'
      : /did you mean/.test(message)
        ? 'name'
        : /expected/.test(message)
          ? 'punctuation'
          : 'declaration';

export function fixItFor(diagnostic: SourceDiagnostic): Mutation[] {
  // Parentheses would only silence a warning about a real mistake.
  if (diagnostic.fixIts.length === 0 || /parentheses/.test(diagnostic.message)) return [];
  // To read a real number gcc offers %e, which no course teaches.
  const edits = diagnostic.fixIts.map((edit) => ({ ...edit, text: edit.text.replace(/^(%l?)e$/, '$1f') }));
  return [{ edits, slip: slipOfFixIt(diagnostic) }];
}

export function* curesFor(outlines: readonly Outline[], diagnostic: SourceDiagnostic): Generator<Mutation> {
  const outline = outlines.find(({ file }) => file === diagnostic.file);
  const node = outline?.root.descendantForIndex(diagnostic.offset, diagnostic.offset + 1) ?? outline?.root;
  const name = /'(\w+)'/.exec(diagnostic.message)?.[1] ?? '';
  yield* fixItFor(diagnostic);
  if (!outline || !node) return;
  for (const [pattern, ...cures] of CURES)
    if (pattern.test(diagnostic.message)) for (const cure of cures) yield* cure(outline, node, name, diagnostic);
}

/** For a name that the linker misses: a function of the student's whose name is nearly that. */
export function* renamings(outlines: readonly Outline[], missing: string): Generator<Mutation> {
  for (const { file, root } of outlines) {
    const names = root.descendantsOfType('function_definition').map(nameOf);
    for (const name of names.filter((each) => distance(each.toLowerCase(), missing.toLowerCase()) <= 2)) {
      const uses = root.descendantsOfType('identifier').filter(({ text }) => text === name);
      yield mutation(file, 'name', ...uses.map((use) => [use, missing] as const));
    }
  }
}
