/** Lays one rubric file over another, and remembers where each value was written. */
import type { Place } from './problems.js';

export interface Written {
  value: unknown;
  /** The file's path, and the place in that file. */
  file: string;
  place: Place;
  /** Its keys or entries, which may be from other files. */
  parts?: Map<PropertyKey, Written>;
  /** What it was laid over. */
  over?: Written;
}

type Pair = [shared: Written | undefined, own: Written | undefined];

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The same object each time, so that entries can be told apart. */
export function partOf(whole: Written, step: PropertyKey): Written {
  const { value, file, place, parts = new Map<PropertyKey, Written>() } = whole;
  if (!parts.has(step)) parts.set(step, { value: Object(value)[step], file, place: [...place, step] });
  whole.parts = parts;
  return parts.get(step) as Written;
}

const given = (whole: Written | undefined, key: string) =>
  whole && isMap(whole.value) && Object.hasOwn(whole.value, key) ? partOf(whole, key) : undefined;

export const entriesOf = (list?: Written): Written[] =>
  list && Array.isArray(list.value) ? list.value.map((_, index) => partOf(list, index)) : [];

const asList = (list: Written, entries: Written[]): Written => ({
  ...list,
  value: entries.map(({ value }) => value),
  parts: new Map(entries.entries()),
});

/** What is no list is kept, so that the schema refuses it at its line. */
const misshapen = (lists: Pair) => lists.find((list) => list && !Array.isArray(list.value));

/** Maps merge key by key, and of anything else `own` wins. `mergeKey` may merge a key in another way. */
function merge([shared, own]: Pair, mergeKey?: (key: string, pair: Pair) => Written | undefined): Written {
  const winner = (own ?? shared) as Written;
  if (!isMap(winner.value)) return winner;
  const keys = new Set([shared, own].flatMap((each) => (isMap(each?.value) ? Object.keys(each.value) : [])));
  const parts = new Map(
    [...keys].map((key) => {
      const pair: Pair = [given(shared, key), given(own, key)];
      return [key, mergeKey?.(key, pair) ?? (pair[0] && pair[1] ? merge(pair) : ((pair[1] ?? pair[0]) as Written))];
    }),
  );
  const value = Object.fromEntries([...parts].map(([key, part]) => [key, part.value]));
  return { ...winner, value, parts, over: own ? shared : winner.over };
}

/** The shared entries keep their order, and the new ones follow. A name that one file repeats stays repeated. */
function pairUp(shared: readonly Written[], own: readonly Written[], key: string): Pair[] {
  const pairs = shared.map((entry): Pair => [entry, undefined]);
  for (const entry of own) {
    const name = given(entry, key)?.value;
    const pair = pairs.find(([first, second]) => name && !second && given(first, key)?.value === name);
    if (pair) pair[1] = entry;
    else pairs.push([undefined, entry]);
  }
  return pairs;
}

const idOf = (item?: Written) => given(item, 'id')?.value;
export const itemsIn = (criterion?: Written) => entriesOf(given(criterion, 'items'));
const isSameKind = ([shared, own]: Pair) =>
  [undefined, given(shared, 'kind')?.value].includes(given(own, 'kind')?.value) || !given(shared, 'kind');

function mergeCriteria(lists: Pair): Written {
  const [shared, own] = [entriesOf(lists[0]), entriesOf(lists[1])];
  const criteria = pairUp(shared, own, 'name');
  // An id is one item in the whole rubric, so a shared item moves to the criterion that the assignment lists it under.
  const moved = new Map<Written | undefined, Written>();
  for (const [home, criterion] of criteria) {
    const elsewhere = shared.filter((other) => other !== home).flatMap(itemsIn);
    for (const item of itemsIn(criterion)) {
      const source = elsewhere.find((other) => idOf(item) && idOf(other) === idOf(item) && isSameKind([other, item]));
      if (source) moved.set(item, source);
    }
  }

  function mergeItems(items: Pair): Written {
    const staying = entriesOf(items[0]).filter((item) => ![...moved.values()].includes(item));
    const merged = pairUp(staying, entriesOf(items[1]), 'id').map(([first, second]) => {
      const pair: Pair = [first ?? moved.get(second), second];
      // The keys of one kind mean nothing to another.
      return isSameKind(pair) ? merge(pair) : (second as Written);
    });
    return misshapen(items) ?? asList((items[1] ?? items[0]) as Written, merged);
  }
  const merged = criteria.map((pair) => merge(pair, (key, items) => (key === 'items' ? mergeItems(items) : undefined)));
  return misshapen(lists) ?? asList((lists[1] ?? lists[0]) as Written, merged);
}

/** A switch that is short for a map merges as that map, so that `feedback: false` keeps the course's language. */
function spelledOut(key: string, written?: Written): Written | undefined {
  const { value } = written ?? {};
  if (written && key === 'feedback' && typeof value === 'boolean')
    return { ...written, value: { advice: value, summary: value } };
  return written && key === 'repair' && value === true ? { ...written, value: {} } : written;
}

export const mergeRubrics = (shared: Written, own: Written): Written =>
  merge([shared, own], (key, [first, second]) =>
    key === 'criteria' ? mergeCriteria([first, second]) : merge([spelledOut(key, first), spelledOut(key, second)]),
  );
