/** What the syntax tree adds to a fault that a run has found. A cause is named only where the code at that line shows it. */
import type { Node } from 'web-tree-sitter';
import type { Location } from '../core/measurement.js';
import { shorten } from '../core/text.js';
import type { TraceEvent } from '../core/trace.js';
import { readable } from '../mutation/line-edits.js';
import { type Outline, usesOf, type Variable, variableFor } from '../mutation/outline.js';
import {
  argumentsOf,
  calleeOf,
  conditionOf,
  declaratorChain,
  enclosing,
  field,
  LOOPS,
  nameOf,
  operatorOf,
  partsIn,
} from '../toolchain/analysis/syntax.js';
import type { Fault } from './kinds.js';

/** Each `code` is the student's own text. */
export type SourceCause =
  | { kind: 'value-for-address'; reader: string; code: string }
  | { kind: 'format-mismatch'; conversion: string; code: string; type: Variable['type'] }
  | { kind: 'pointer-never-set'; name: string; line: number }
  | { kind: 'size-without-sizeof'; code: string; type: string }
  | { kind: 'size-of-pointer' | 'size-without-terminator' | 'zero-divisor'; code: string }
  | { kind: 'loop-includes-bound'; code: string; line: number }
  | { kind: 'condition-always-true'; code: string; name: string; line: number }
  | { kind: 'reached-through-pointer'; name: string; inside: string }
  | { kind: 'loop-ignores-end-of-input'; reader: string; line: number }
  | { kind: 'unbounded-copy' | 'unterminated-string' | 'never-freed' | 'endless-recursion'; name: string }
  | { kind: 'sized-before-set'; name: string };

export interface Symptom {
  fault: Fault;
  at: Location;
  /** What the debugger saw at that line, where the fault has no line of its own. */
  event?: TraceEvent['kind'];
}

interface Scene extends Symptom {
  outline: Outline;
  outlines: readonly Outline[];
  /** The nodes of these types that touch the line. */
  onLine(...types: string[]): Node[];
}

type Finder = (scene: Scene) => SourceCause | undefined;

const textOf = (node: Node) => shorten(readable(node.text).replace(/\s+/g, ' '), 60);
const lineOf = (node: Node) => node.startPosition.row + 1;
const called = (call: Node) => calleeOf(call).replace(/^std::/, '');
const firstOf = <Each, Found>(all: readonly Each[], find: (each: Each) => Found | undefined) => {
  for (const each of all) {
    const found = find(each);
    if (found) return found;
  }
  return undefined;
};

const nodesOn = ({ root }: Outline, line: number, types: string[]) =>
  root
    .descendantsOfType(types, { row: line - 1, column: 0 }, { row: line, column: 0 })
    .filter((node) => lineOf(node) <= line);

const depthOf = ({ declarator }: Variable) =>
  declaratorChain(declarator).filter(({ type }) => /^(array|pointer)_declarator$/.test(type)).length;

/** The type of a plain variable, or of one element of an array. Nothing, for an address or where the tree cannot tell. */
function valueTypeOf(outline: Outline, node: Node): Variable['type'] | undefined {
  let [base, depth] = [node, 0];
  for (; base.type === 'subscript_expression'; depth += 1) base = field(base, 'argument') as Node;
  const variable = variableFor(outline, base);
  return variable && variable.type !== 'other' && depthOf(variable) === depth ? variable.type : undefined;
}

/** Each conversion of a call's format, with its argument. */
function conversionsIn(call: Node): [conversion: string, argument: Node][] {
  const all = argumentsOf(call);
  const position = /^(f|s)(scan|print)f$/.test(called(call)) ? 1 : 0;
  const format = all[position]?.type === 'string_literal' ? all[position].text : '';
  // A * takes an argument in printf, and skips one in scanf.
  if (/%[-+ #0.\d]*\*/.test(format)) return [];
  const conversions = format.match(/%%|%[-+ #0]*\d*(\.\d*)?[hlLzjt]*([a-zA-Z]|\[[^\]]*\])/g) ?? [];
  return conversions
    .filter((conversion) => conversion !== '%%')
    .flatMap((conversion, index) => {
      const argument = all[position + 1 + index];
      return argument ? [[conversion, argument] as [string, Node]] : [];
    });
}

const callsOn = ({ onLine }: Scene, name: RegExp) =>
  onLine('call_expression').filter((call) => name.test(called(call)));

const valueForAddress: Finder = (scene) =>
  firstOf(callsOn(scene, /^[fs]?scanf$/), (call) => {
    const [, value] = conversionsIn(call).find(([, argument]) => valueTypeOf(scene.outline, argument)) ?? [];
    return value && { kind: 'value-for-address', reader: called(call), code: textOf(value) };
  });

const formatMismatch: Finder = (scene) =>
  firstOf(callsOn(scene, /^[fs]?printf$/).flatMap(conversionsIn), ([conversion, argument]) => {
    const type = valueTypeOf(scene.outline, argument);
    const fits = type === 'real' ? /[aefg]$/i : /[cdiouxX]$/;
    // Of these, only a %s can crash.
    const explains = scene.event === 'printed' || conversion.endsWith('s');
    return type && explains && !fits.test(conversion)
      ? { kind: 'format-mismatch', conversion, code: textOf(argument), type }
      : undefined;
  });

/** Nothing up to this line, or in a loop around it, stores a value in it or hands out its address. */
function isNeverSetBefore(variable: Variable, use: Node): boolean {
  const { declaration, declarator, scope } = variable;
  const isLocal = scope.type === 'compound_statement' && !/\b(static|extern)\b/.test(declaration.text);
  if (!isLocal || declarator.type === 'init_declarator') return false;
  const end = loopsAround(use).at(-1)?.endIndex ?? use.startIndex;
  return usesOf(variable).every((other) => other.startIndex >= end || other.equals(use));
}

function loopsAround(node: Node | undefined): Node[] {
  const loop = enclosing(node, ...LOOPS);
  return loop ? [loop, ...loopsAround(loop)] : [];
}

const pointerNeverSet: Finder = ({ outline, onLine }) =>
  firstOf(onLine('identifier'), (use) => {
    const variable = variableFor(outline, use);
    const { parent } = use;
    const isFollowed =
      parent?.type === 'pointer_expression' ? operatorOf(parent) === '*' : field(parent, 'argument')?.equals(use);
    const isFilled =
      parent?.type === 'argument_list' && /scanf$|^(str(cpy|cat)|fgets)$/.test(called(parent.parent as Node));
    return variable?.shape === 'pointer' && (isFollowed || isFilled) && isNeverSetBefore(variable, use)
      ? { kind: 'pointer-never-set', name: variable.name, line: lineOf(variable.declarator) }
      : undefined;
  });

/** The variable that the result of a call is stored in. */
function receiverOf(outline: Outline, { parent }: Node): Variable | undefined {
  if (parent?.type === 'cast_expression') return receiverOf(outline, parent);
  if (parent?.type === 'init_declarator') return outline.variables.find(({ declarator }) => declarator.equals(parent));
  return parent?.type === 'assignment_expression' ? variableFor(outline, field(parent, 'left')) : undefined;
}

const wrongSize: Finder = ({ fault, outlines }) => {
  const at = fault.kind === 'out-of-bounds' && fault.side === 'past' ? fault.allocatedAt : undefined;
  const outline = outlines.find(({ file }) => file === at?.file);
  const calls = at && outline ? nodesOn(outline, at.line, ['call_expression']) : [];
  const [call, other] = calls.filter((each) => /^(m|re)alloc$/.test(called(each)));
  const size = call && argumentsOf(call).at(-1);
  if (!outline || !call || !size || other) return undefined;
  const [code, receiver] = [textOf(size), receiverOf(outline, call)];
  if (size.type === 'call_expression' && called(size) === 'strlen') return { kind: 'size-without-terminator', code };
  if (!receiver) return undefined;
  const sized = /^sizeof ?\(? ?(\w+) ?\)?$/.exec(code)?.[1];
  if (sized === receiver.name) return { kind: 'size-of-pointer', code };
  // A variable or a macro in the size may well hold a sizeof of its own.
  const names = [size, ...size.descendantsOfType('identifier')].filter(({ type }) => type === 'identifier');
  const sizing = outline.text.split('\n').filter((line) => /\bsizeof\b/.test(line));
  const mayHoldSizeof = names.some(({ text }) => sizing.some((line) => line.split(/\W+/).includes(text)));
  const isPlainCount = !/sizeof|\*|<</.test(code) && !mayHoldSizeof;
  const depth = depthOf(receiver);
  if (!isPlainCount || (receiver.type === 'character' && depth === 1)) return undefined;
  const type = `${textOf(field(receiver.declaration, 'type') ?? size)} ${'*'.repeat(Math.max(0, depth - 1))}`.trim();
  return { kind: 'size-without-sizeof', code, type };
};

const loopIncludesBound: Finder = ({ fault, onLine }) => {
  const isOnePast =
    fault.kind === 'index-out-of-bounds'
      ? fault.index === fault.length
      : fault.kind === 'out-of-bounds' && fault.side === 'past';
  return firstOf(isOnePast ? onLine('subscript_expression') : [], (subscript) =>
    firstOf(loopsAround(subscript), (loop) => {
      const condition = conditionOf(loop);
      const isIndex = subscript.text.replaceAll(' ', '').endsWith(`[${field(condition, 'left')?.text}]`);
      // i <= n - 1 is the same as i < n.
      const isBare = field(condition, 'right')?.type !== 'binary_expression';
      return condition && operatorOf(condition) === '<=' && isIndex && isBare
        ? { kind: 'loop-includes-bound', code: textOf(condition), line: lineOf(loop) }
        : undefined;
    }),
  );
};

const bare = (node: Node | undefined): Node | undefined =>
  node?.type === 'parenthesized_expression' ? bare(partsIn(node)[0]) : node;

function alternativesIn(node: Node | undefined): Node[] {
  const inner = bare(node);
  if (!inner) return [];
  return operatorOf(inner) === '||' ? ['left', 'right'].flatMap((side) => alternativesIn(field(inner, side))) : [inner];
}

/** As in `c != ' ' || c != EOF`. */
const alwaysTrue: Finder = ({ onLine }) =>
  firstOf(onLine(...LOOPS).slice(-1), (loop) => {
    const condition = conditionOf(loop);
    if (!condition || /\b(break|return|exit|goto)\b/.test(loop.text)) return undefined;
    const tests = alternativesIn(condition).flatMap((test) => {
      const [left, right] = [bare(field(test, 'left')), field(test, 'right')];
      const isConstant = right && (/^(char|number)_literal$/.test(right.type) || right.text === 'EOF');
      if (operatorOf(test) !== '!=' || !left || !isConstant) return [];
      const subject = left.type === 'assignment_expression' ? field(left, 'left') : left;
      return subject && !/[(]|\+\+|--/.test(subject.text) ? [{ name: textOf(subject), right }] : [];
    });
    // A number may be a character, or EOF, in another spelling.
    const differ = (one: Node, other: Node) =>
      one.text !== other.text && (one.type === 'number_literal') === (other.type === 'number_literal');
    const found = tests.find((one) => tests.some(({ name, right }) => name === one.name && differ(right, one.right)));
    return found && { kind: 'condition-always-true', code: textOf(condition), name: found.name, line: lineOf(loop) };
  });

const reachedThroughPointer: Finder = ({ fault, onLine }) => {
  const name = fault.kind === 'out-of-bounds' ? fault.variable : undefined;
  const [definition] = onLine('function_definition');
  return name && definition && !definition.text.split(/\W+/).includes(name)
    ? { kind: 'reached-through-pointer', name, inside: nameOf(definition) }
    : undefined;
};

const ignoresEndOfInput: Finder = ({ onLine }) =>
  firstOf(onLine(...LOOPS).slice(-1), (loop) => {
    const condition = conditionOf(loop);
    const reads = loop
      .descendantsOfType('call_expression')
      .filter((call) => /^(getchar|f?getc|scanf)$/.test(called(call)));
    const isChecked = (call: Node) => called(call) === 'scanf' && call.parent?.type !== 'expression_statement';
    const hasOtherEnd = /\b(EOF|feof|break|return|exit)\b|-1\b/.test(loop.text) || /[<>]/.test(condition?.text ?? '');
    return reads[0] && !reads.some(isChecked) && !hasOtherEnd
      ? { kind: 'loop-ignores-end-of-input', reader: called(reads[0]), line: lineOf(loop) }
      : undefined;
  });

const overrunByLibrary: Finder = (scene) => {
  const { fault, onLine } = scene;
  // With an index on the line, the call need not be what went outside.
  if (fault.kind !== 'out-of-bounds' || fault.side !== 'past' || onLine('subscript_expression').length > 0)
    return undefined;
  const wrote = fault.access === 'wrote';
  const takesString = (call: Node) =>
    !/f$/.test(called(call)) || conversionsIn(call).some(([each]) => /^%(s|\[)/.test(each));
  const names = wrote ? /^(str(cpy|cat)|gets|f?scanf)$/ : /^(str(len|cmp)|puts|printf)$/;
  const call = callsOn(scene, names).find(takesString);
  return call && { kind: wrote ? 'unbounded-copy' : 'unterminated-string', name: called(call) };
};

const neverFreed: Finder = (scene) => {
  const [call] = callsOn(scene, /^((m|c|re)alloc|strn?dup)$/);
  const [made] = scene.onLine('new_expression');
  const name = call ? called(call) : made && (field(made, 'declarator') ? 'new[]' : 'new');
  return name ? { kind: 'never-freed', name } : undefined;
};

const zeroDivisor: Finder = ({ onLine }) => {
  const divisors = onLine('binary_expression', 'assignment_expression')
    .flatMap((node) => (/^[/%]=?$/.test(operatorOf(node)) ? (field(node, 'right') ?? []) : []))
    .filter(({ type }) => type !== 'number_literal');
  const [code, other] = new Set(divisors.map(textOf));
  return code && !other ? { kind: 'zero-divisor', code } : undefined;
};

const endlessRecursion: Finder = ({ onLine }) =>
  firstOf(onLine('function_definition'), (definition) => {
    const name = nameOf(definition);
    const callsItself = definition.descendantsOfType('call_expression').some((call) => calleeOf(call) === name);
    return callsItself ? { kind: 'endless-recursion', name } : undefined;
  });

const sizedBeforeSet: Finder = ({ outline, onLine }) =>
  firstOf(onLine('array_declarator'), (array) => {
    const size = field(array, 'size');
    const variable = variableFor(outline, size);
    return size && variable && isNeverSetBefore(variable, size)
      ? { kind: 'sized-before-set', name: variable.name }
      : undefined;
  });

const BAD_POINTER = [valueForAddress, formatMismatch, pointerNeverSet];
const OUTSIDE = [wrongSize, loopIncludesBound, overrunByLibrary, alwaysTrue, ignoresEndOfInput, reachedThroughPointer];

/** By the kind of a fault, or of what the debugger saw. The first that finds a cause is taken. */
const FINDERS: Partial<Record<Fault['kind'] | TraceEvent['kind'], Finder[]>> = {
  'null-pointer': BAD_POINTER,
  'bad-pointer': BAD_POINTER,
  uninitialised: [valueForAddress, pointerNeverSet],
  fault: BAD_POINTER,
  'out-of-bounds': OUTSIDE,
  'index-out-of-bounds': OUTSIDE,
  leak: [neverFreed],
  'division-by-zero': [zeroDivisor],
  'stack-overflow': [sizedBeforeSet, endlessRecursion],
  'bad-array-size': [sizedBeforeSet],
  unset: [valueForAddress, sizedBeforeSet],
  looped: [alwaysTrue, ignoresEndOfInput],
  printed: [formatMismatch],
};

const findersFor = ({ fault, event }: Symptom) => FINDERS[event ?? fault.kind] ?? [];

export const mayHaveCause = (symptom: Symptom): boolean => findersFor(symptom).length > 0;

export function causeInSource(symptom: Symptom, outlines: readonly Outline[]): SourceCause | undefined {
  const outline = outlines.find(({ file }) => file === symptom.at.file);
  if (!outline) return undefined;
  const onLine = (...types: string[]) => nodesOn(outline, symptom.at.line, types);
  return firstOf(findersFor(symptom), (find) => find({ ...symptom, outline, outlines, onLine }));
}
