/** The submission_metadata.yml of "Export submissions". */

import { type Document, isCollection, isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { UsageError } from '../core/errors.js';
import { pastOf } from './history.js';
import type { Metadata } from './metadata.js';

export interface Exported extends Metadata {
  /** On Gradescope, for this submission and for the student's first. */
  earlier?: number;
  first?: number;
}

/** One submission at a time, because the whole file holds every result of every attempt and can be huge. */
export function readExportMetadata(text: string, path: string): Map<string, Exported> {
  const entries = text.split(/^(?=["']?[\w.-]+["']?:)/m).flatMap((part) => {
    const name = /^["']?([\w.-]+)["']?:/.exec(part)?.[1];
    return name ? [[name, readEntry(part, name, path)] as const] : [];
  });
  return new Map(entries);
}

function readEntry(part: string, name: string, path: string): Exported {
  const document = parseDocument(part, { uniqueKeys: false });
  const [error] = document.errors;
  if (error)
    throw new UsageError(`${path} cannot be read at ${name}: ${error.message.split('\n')[0]} Export it again.`);
  // Gradescope's own keys start with a colon, and those inside our results do not.
  const nodeAt = (steps: (string | number)[]) =>
    steps.reduce(
      (node: unknown, step) => (isCollection(node) ? (node.get(step, true) ?? node.get(`:${step}`, true)) : undefined),
      document.get(name),
    );
  const textAt = (...steps: (string | number)[]) => {
    const node = nodeAt(steps);
    // As it was written, so that an id keeps its leading zeros.
    return isScalar(node) && node.value !== null ? node.source || undefined : undefined;
  };
  const each = (key: string) => {
    const list = nodeAt([key]);
    return isSeq(list) ? list.items.map((_, index) => index) : [];
  };
  const attempt = (...steps: (string | number)[]) => ({
    results: plainData(nodeAt([...steps, 'results']), document),
    hasFailed: textAt(...steps, 'status') === 'failed',
    score: finite(Number(textAt(...steps, 'score'))),
    time: finite(Date.parse(textAt(...steps, 'created_at')?.replace(/ (?=Z$|[+-]\d)/, '') ?? '')),
  });

  const active = attempt();
  const history = each('history').map((index) => attempt('history', index));
  const [first] = history
    .filter(({ time = 0, score }) => score !== undefined && time < (active.time ?? Number.POSITIVE_INFINITY))
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  // A copy, since a slice of text would keep the whole file in memory.
  return structuredClone({
    ...pastOf({ ...active, name }, history),
    people: each('submitters').map((at) => ({
      name: textAt('submitters', at, 'name'),
      email: textAt('submitters', at, 'email'),
      id: textAt('submitters', at, 'sid'),
    })),
    earlier: active.score,
    first: first?.score,
  });
}

/** An alias to another submission's entry cannot be followed, and no results of ours hold one. */
function plainData(node: unknown, document: Document): unknown {
  try {
    return isMap(node) ? node.toJS(document) : undefined;
  } catch {
    return undefined;
  }
}

const finite = (value: number) => (Number.isFinite(value) ? value : undefined);
