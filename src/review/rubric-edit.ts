/** Rewords one item of the rubric, or changes a list in it. The rest stays as it was typed, and so does a shared file. */
import fs from 'fs-extra';
import {
  Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  Scalar,
  stringify,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { type Assignment, type Item, isWritten, type JudgedItem, type Shared } from '../assignment/assignment.js';
import { assignmentFrom } from '../assignment/load.js';
import { UsageError } from '../core/errors.js';
import { writeAtomically } from '../core/files.js';
import { decodeText } from '../documents/decode.js';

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

/** `dropped` are the files of examples to take out. */
export function editItem(
  rubric: string,
  item: JudgedItem,
  wording: Readonly<Record<string, string>>,
  examples: readonly object[],
  dropped: readonly string[] = [],
): string {
  const changes = [...wordingOf(item)].filter(([label, { text }]) => (wording[label] ?? text) !== text);
  if (changes.length + examples.length + dropped.length === 0) return rubric;
  return editNode(rubric, item, (node) => {
    for (const [label, { path }] of changes) reword(node, item, path, wording[label] ?? '');
    if (examples.length + dropped.length === 0) return;
    const isDropped = (entry: unknown) => isMap(entry) && dropped.includes(String(entry.get('file')));
    const remove = listIn(node, item, 'examples').items.flatMap((entry, index) => (isDropped(entry) ? index : []));
    changeList(node, item, 'examples', { add: examples, remove });
  });
}

/** Entries are known by their place in the list as it was loaded. */
export interface ListChange {
  add?: readonly object[];
  set?: [index: number, field: string, text: string];
  remove?: readonly number[];
}

export const editList = (rubric: string, item: Item, key: string, change: ListChange): string =>
  editNode(rubric, item, (node) => changeList(node, item, key, change));

/** Writes nothing unless the result loads. */
export async function rewriteRubric({ rubricPath }: Assignment, edit: (rubric: string) => string): Promise<Assignment> {
  const bytes = await fs.readFile(rubricPath);
  const text = edit(decodeText(bytes));
  const changed = await assignmentFrom(rubricPath, Buffer.from(text), {});
  await writeAtomically(rubricPath, bytes.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  return changed;
}

function reword(node: YAMLMap, item: JudgedItem, path: Wording['path'], text: string): void {
  if (item.shared && path[0] === 'levels') listIn(node, item, 'levels');
  const place = isMap(node.getIn(path)) ? [...path, 'ask'] : path;
  if (isScalar(node.getIn(place, true))) node.setIn(place, nodeOf(text));
  else if (!item.shared || node.hasIn(place) || isAlias(node.get(path[0])))
    throw new UsageError(`"${item.id}" shares that text with another item. Reword it in the rubric.`);
  // As a map, a written answer's criterion keeps its shared weight and levels.
  else node.setIn(isWritten(item) ? [...path, 'ask'] : path, nodeOf(text));
}

function changeList(node: YAMLMap, item: Item, key: string, { add = [], set, remove = [] }: ListChange): void {
  const list = listIn(node, item, key);
  if (set) list.setIn(set.slice(0, 2), nodeOf(set[2]));
  list.items = [...list.items.filter((_, index) => !remove.includes(index)), ...add.map((entry) => nodeOf(entry))];
  if (list.items.length === 0 && !item.shared) node.delete(key);
}

/** The assignment's list takes the place of the shared one, so it starts as a copy of that. */
function listIn(node: YAMLMap, { id, shared }: Item, key: string): YAMLSeq {
  if (!node.has(key)) {
    const entries = [shared?.written[key] ?? []].flat().map((entry) => nodeOf(entry));
    node.set(key, Object.assign(new YAMLSeq(), { items: entries }));
  }
  const list = node.get(key);
  if (isSeq(list)) return list;
  throw new UsageError(`The "${key}" of "${id}" are not written out as its own list. Change them in the rubric.`);
}

/** A sentence, a number and a path stand bare, where YAML allows. Other text might be read as something else. */
function nodeOf(value: unknown, key = ''): Node {
  if (typeof value !== 'object' || value === null) {
    const isBare = typeof value !== 'string' || /^\p{L}.*\s/u.test(value) || (key === 'file' && value.includes('/'));
    return Object.assign(new Scalar(`${value}`), isBare ? {} : { type: 'QUOTE_DOUBLE' });
  }
  const map = Object.assign(new YAMLMap(), { flow: true });
  for (const [name, inner] of Object.entries(value)) if (inner !== undefined) map.set(name, nodeOf(inner, name));
  return map;
}

function editNode(original: string, { id, shared }: Item, edit: (node: YAMLMap) => void): string {
  const rubric = shared && !findItem(original, id) ? withEntryFor(original, id, shared) : original;
  const node = findItem(rubric, id);
  if (!node) throw new UsageError(`"${id}" is not written out in the rubric, so it cannot be changed from here.`);
  const [start = 0, end = 0] = node.range ?? [];
  edit(node);

  const document = new Document(null, { schema: 'failsafe' });
  // What stands before and after the item is outside its range, and stays in the file.
  document.contents = Object.assign(node, {
    commentBefore: null,
    comment: null,
    spaceBefore: false,
    anchor: undefined,
  });
  const indent = ' '.repeat(columnOf(rubric, start));
  const lines = document
    .toString({ lineWidth: 0, verifyAliasOrder: false })
    .trimEnd()
    .replace(/\n(?=.)/g, `\n${indent}`);
  return rubric.slice(0, start) + lines + rubric.slice(start + rubric.slice(start, end).trimEnd().length);
}

const columnOf = (text: string, offset: number) => offset - text.slice(0, offset).lastIndexOf('\n') - 1;
const entriesOf = (node: unknown) => (isSeq(node) ? node.items.filter(isMap) : []);

/** With every value as text, what a person typed is written back as it was. */
const topOf = (rubric: string) => parseDocument(rubric, { schema: 'failsafe' }).contents as YAMLMap;

function findItem(rubric: string, id: string): YAMLMap | undefined {
  return entriesOf(topOf(rubric).get('criteria'))
    .flatMap((criterion) => entriesOf(criterion.get('items')))
    .find((each) => each.get('id') === id);
}

/** Adds an item with only its id, and its criterion if the rubric lacks that too. This changes nothing by itself. */
function withEntryFor(rubric: string, id: string, shared: Shared): string {
  const top = topOf(rubric);
  const criteria = top.get('criteria');
  const criterion = entriesOf(criteria).find((each) => each.get('name') === shared.criterion);
  const items = criterion?.get('items');
  const entry = { name: shared.criterion, items: [{ id }] };
  const note = `# For this assignment only. The rest of "${id}" is in ${shared.file}.`;
  if (isSeq(items)) return append(rubric, items, [{ id }], note);
  if (criterion && !items) return append(rubric, criterion, { items: [{ id }] }, note);
  if (!criterion && isSeq(criteria)) return append(rubric, criteria, [entry], note);
  return criteria ? rubric : append(rubric, top, { criteria: [entry] }, note);
}

/** `more` is a list for a list, and a map for a map. */
function append(rubric: string, { flow, range }: YAMLMap | YAMLSeq, more: object, note: string): string {
  const [start = 0, end = 0] = range ?? [];
  if (flow) {
    // At the front, where no comma or comment can be in the way.
    const text = stringify(more, { collectionStyle: 'flow', lineWidth: 0 }).trim().slice(1, -1);
    return `${rubric.slice(0, start + 1)}${text.trimEnd()},${rubric.slice(start + 1)}`;
  }
  const lineEnd = `${rubric}\n`.indexOf('\n', rubric.slice(0, end).trimEnd().length);
  const lines = `${note}\n${stringify(more).trimEnd()}`.replace(/^/gm, ' '.repeat(columnOf(rubric, start)));
  return `${rubric.slice(0, lineEnd)}\n${lines}${rubric.slice(lineEnd)}`;
}
