/** The submission_metadata.yml of "Export submissions". */
import { isCollection, isSeq, parseDocument } from 'yaml';
import { UsageError } from '../core/errors.js';
import type { Person } from '../submission/identity.js';

export interface Exported {
  people: Person[];
  /** On Gradescope, for this submission and for the student's first. */
  earlier?: number;
  first?: number;
  /** As our own run on Gradescope recorded it: an export has no due dates. */
  daysLate?: number;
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
  // Everything as text, so that an id keeps its leading zeros.
  const document = parseDocument(part, { schema: 'failsafe', uniqueKeys: false });
  const [error] = document.errors;
  if (error)
    throw new UsageError(`${path} cannot be read at ${name}: ${error.message.split('\n')[0]} Export it again.`);
  // Gradescope's own keys start with a colon, and those inside our results do not.
  const nodeAt = (steps: (string | number)[]) =>
    steps.reduce(
      (node: unknown, step) => (isCollection(node) ? (node.get(step) ?? node.get(`:${step}`)) : undefined),
      document.get(name),
    );
  const textAt = (...steps: (string | number)[]) => {
    const value = nodeAt(steps);
    // A copy, since a slice would keep the whole file in memory.
    return typeof value === 'string' && !/^(|~|null)$/.test(value) ? Buffer.from(value).toString() : undefined;
  };
  const each = (key: string) => {
    const list = nodeAt([key]);
    return isSeq(list) ? list.items.map((_, index) => index) : [];
  };
  const attempt = (...steps: (string | number)[]) => ({
    score: finite(Number(textAt(...steps, 'score'))),
    time: finite(Date.parse(textAt(...steps, 'created_at')?.replace(/ (?=Z$|[+-]\d)/, '') ?? '')),
  });

  const active = attempt();
  const history = each('history')
    .map((index) => attempt('history', index))
    .filter(({ score }) => score !== undefined);
  const [first] = history
    .filter(({ time = 0 }) => time < (active.time ?? Number.POSITIVE_INFINITY))
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  return {
    people: each('submitters').map((at) => ({
      name: textAt('submitters', at, 'name'),
      email: textAt('submitters', at, 'email'),
      id: textAt('submitters', at, 'sid'),
    })),
    earlier: active.score,
    first: first?.score,
    daysLate: finite(Number(textAt('results', 'extra_data', 'carry', 'late_days'))),
  };
}

const finite = (value: number) => (Number.isFinite(value) ? value : undefined);
