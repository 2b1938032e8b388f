/** Rewords one item of the rubric, or adds examples to it. The rest of the file stays as it was typed. */
import { Document, isMap, isScalar, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { isWritten, type JudgedItem } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';

interface Wording {
  text: string;
  /** From the item. */
  path: (string | number)[];
}

/** The texts of an item that staff can reword, by a label for each. */
export function wordingOf(item: JudgedItem): Map<string, Wording> {
  if (isWritten(item))
    return new Map(item.criteria.map(({ name, ask }) => [name, { text: ask, path: ['rubric', name] }]));
  const levels = item.levels.flatMap(({ name, when }, index): [string, Wording][] =>
    when ? [[`When it is “${name}”`, { text: when, path: ['levels', index, 'when'] }]] : [],
  );
  return new Map<string, Wording>([['What is asked', { text: item.ask, path: ['ask'] }], ...levels]);
}

export function editItem(
  rubric: string,
  item: JudgedItem,
  wording: Readonly<Record<string, string>>,
  examples: readonly Record<string, string | number>[],
): string {
  // With every value as text, what a person typed is written back as it was.
  const node = findItem(parseDocument(rubric, { schema: 'failsafe' }), item.id);
  const [start = 0, end = 0] = node.range ?? [];
  const document = new Document(null, { schema: 'failsafe' });
  const quoted = (text: string) =>
    Object.assign(document.createNode(text), /^[\p{L}].*\s/u.test(text) ? {} : { type: 'QUOTE_DOUBLE' });

  const changes = [...wordingOf(item)].filter(([label, { text }]) => (wording[label] ?? text) !== text);
  if (changes.length + examples.length === 0) return rubric;
  for (const [label, { path }] of changes) {
    const place = isMap(node.getIn(path)) ? [...path, 'ask'] : path;
    if (!isScalar(node.getIn(place, true)))
      throw new UsageError(`"${item.id}" shares that text with another item. Reword it in the rubric.`);
    node.setIn(place, quoted(wording[label] ?? ''));
  }
  if (examples.length > 0 && !node.has('examples')) node.set('examples', document.createNode([]));
  for (const example of examples) {
    const list = node.get('examples');
    if (!isSeq(list))
      throw new UsageError(`"${item.id}" shares its examples with another item. Add this one in the rubric.`);
    const fields = Object.entries(example).map(([key, value]) => [
      key,
      key === 'credit' || key === 'file' ? `${value}` : quoted(`${value}`),
    ]);
    list.add(document.createNode(Object.fromEntries(fields), { flow: true }));
  }

  // What stands before and after the item is outside its range, and stays in the file.
  document.contents = Object.assign(node, {
    commentBefore: null,
    comment: null,
    spaceBefore: false,
    anchor: undefined,
  });
  const indent = ' '.repeat(start - rubric.lastIndexOf('\n', start - 1) - 1);
  const lines = document
    .toString({ lineWidth: 0, verifyAliasOrder: false })
    .trimEnd()
    .replace(/\n(?=.)/g, `\n${indent}`);
  return rubric.slice(0, start) + lines + rubric.slice(start + rubric.slice(start, end).trimEnd().length);
}

function findItem(document: Document, id: string): YAMLMap {
  const entriesOf = (node: unknown) => (isSeq(node) ? node.items.filter(isMap) : []);
  const node = entriesOf(document.get('criteria'))
    .flatMap((criterion) => entriesOf(criterion.get('items')))
    .find((each) => each.get('id') === id);
  if (!node) throw new UsageError(`"${id}" is not written out in the rubric, so it cannot be changed from here.`);
  return node;
}
