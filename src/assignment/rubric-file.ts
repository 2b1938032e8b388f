import { type Document, isMap, isNode, isPair, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { UsageError } from '../core/errors.js';
import { decodeText } from '../documents/decode.js';
import type { Place, Problem } from './problems.js';

/** Keys whose values are text even where YAML would see a number, so that `stdout: 010` is not 10. */
const TEXT_KEYS = new Set(
  'args at by cases env expect feedback file id inputs item name note of outputs reference replaces requires run send show stderr stdin stdout submission target title verdict work'.split(
    ' ',
  ),
);

export function parseYaml(path: string, bytes: Buffer) {
  const text = decodeText(bytes);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });
  const at = (offset: number) => `${path}:${lineCounter.linePos(offset).line}`;
  const [syntax] = [...document.errors, ...document.warnings];
  if (syntax) {
    const pasted = text.includes('\u00a0') ? ' The file has no-break spaces, which YAML does not take for spaces.' : '';
    throw new UsageError(`${at(syntax.pos[0])}: ${syntax.message}.${SYNTAX_HINTS[syntax.code] ?? ''}${pasted}`);
  }

  /** An error that gives each problem its file and line. */
  const reject = (problems: readonly Problem[]) =>
    new UsageError(problems.map(({ place, cause }) => `${at(offsetOf(document, place))}: ${cause}`).join('\n'));
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw new UsageError(
        `${at(alias.range?.[0] ?? 0)}: put quotes around *${alias.source}: YAML reads a bare * as an alias.`,
      );
    },
    Scalar(role, scalar, ancestors) {
      const keys = ancestors.filter(isPair).map((pair) => String(pair.key));
      // The criteria of a written answer may have any name, these too.
      const isInTable = /^((in|out)puts|env)$/.test(keys.at(-2) ?? '') && keys.at(-3) !== 'rubric';
      const owner = keys.at(isInTable ? -2 : -1);
      // In a rubric, `feedback` is a switch. In overrides.yaml, which is a list, it is text.
      const isSwitch = owner === 'feedback' && !isSeq(document.contents);
      const isText = role !== 'key' && TEXT_KEYS.has(owner ?? '') && !keys.includes('params') && !isSwitch;
      if (isText && typeof scalar.value !== 'string') scalar.value = scalar.source ?? '';
    },
  });
  return { data: document.toJS({ maxAliasCount: 10_000 }) as unknown, text, reject };
}

const SYNTAX_HINTS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: ' Put quotes around text that holds ": ".',
  TAG_RESOLVE_FAILED: ' Put quotes around text that starts with "!".',
};

/** Where the place is written or, for something missing, where its nearest parent is. */
function offsetOf(document: Document, place: Place): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of place) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = pair?.value ?? (isSeq(node) ? node.items[Number(step)] : undefined);
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}
