/**
 * Hashes what each item tests or asks. It reads the rubric as it was written, with no defaults filled in, so that
 * neither a new release nor another machine changes the hash.
 */
import * as z from 'zod';
import { hashOf } from '../core/hash.js';
import type { Source } from './assignment.js';
import { kindOf } from './items.js';
import type { ItemSpec } from './schema.js';

const Written = z.looseObject({
  criteria: z.array(z.looseObject({ items: z.array(z.looseObject({ id: z.string(), kind: z.string() })) })),
});

/** An item's worth and presentation can change, and it can gain examples, while its findings still hold. */
const NOT_DEFINING = ['title', 'hint', 'visibility', 'requires', 'read', 'examples', 'mistakes'];
/** `weights` is not among these, even for a test named "weight": a change of it needs a regrade. */
const WORTH = ['weight', 'credit'];

export function definitionsOf(data: unknown, sources: ReadonlyMap<string, Source>): Map<string, string> {
  /** With keys in order, and with the contents beside each path. */
  function canonical(value: unknown): unknown {
    if (typeof value === 'string') return [value, sources.get(value.trim().replaceAll('\\', '/'))?.contents];
    if (Array.isArray(value)) return value.map(canonical);
    if (typeof value !== 'object' || value === null) return value;
    return Object.entries(value)
      .filter(([key, inner]) => !(WORTH.includes(key) && typeof inner === 'number'))
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, inner]) => [key, canonical(key === 'weights' ? Object.entries(inner).sort() : inner)]);
  }

  const rubric = Written.parse(data);
  const entries = rubric.criteria.flatMap((criterion) =>
    criterion.items.map((item) => {
      const own = Object.fromEntries(Object.entries(item).filter(([key]) => !NOT_DEFINING.includes(key)));
      const keys = kindOf(item as ItemSpec).traits.inherits;
      const inherited = [rubric, criterion].map((part) =>
        keys.flatMap((key) => (key in part ? [[key, part[key]]] : [])),
      );
      return { id: item.id, of: [item.of].flat(), hash: hashOf(canonical([own, inherited.flat()])) };
    }),
  );
  // An item that reruns the cases of others changes with them.
  const hashesFor = (ids: unknown[]) => entries.filter(({ id }) => ids.includes(id)).map(({ hash }) => hash);
  return new Map(entries.map(({ id, of, hash }) => [id, hashOf([hash, hashesFor(of)])]));
}
