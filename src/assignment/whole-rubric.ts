/** A rubric with the shared files that it `extends`, as if it had been written in one file. */
import { dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import { UsageError } from '../core/errors.js';
import type { Shared } from './assignment.js';
import { entriesOf, itemsIn, mergeRubrics, partOf, type Written } from './merge.js';
import { pathsIn } from './paths.js';
import { type Place, type Problem, suggest, validate } from './problems.js';
import { parseYaml } from './rubric-file.js';
import { RubricSchema } from './schema.js';

export interface WholeRubric {
  /** Its paths start from the rubric's folder, except the textbook's. */
  data: unknown;
  /** `data` as a rubric.yaml that needs no other. */
  text: string;
  sharedFiles: string[];
  /** The file that holds a value. */
  fileOf(place: Place): string;
  /** Of an item of which a shared file holds all or part. */
  sharedAt(place: Place): Omit<Shared, 'criterion'> | undefined;
  /** An error that gives each problem its file and line. */
  reject(problems: readonly Problem[]): UsageError;
}

type RubricFile = ReturnType<typeof parseYaml>;

/** By the depth of a key of a criterion, and of an item. */
const MATCHED_BY: Record<number, string> = { 3: 'name', 5: 'id' };

const Extends = RubricSchema.pick({ extends: true }).loose();

/** By path, weakest first. A file that two others extend counts once, before both. */
function readFiles(rubricPath: string, bytes: Buffer): Map<string, RubricFile> {
  const files = new Map<string, RubricFile>();
  const identity = (path: string) => (fs.existsSync(path) ? fs.realpathSync(path) : path);

  function add(path: string, content: Buffer, above: readonly string[]): void {
    const file = parseYaml(path, content);
    const { valid, problems } = validate(Extends, file.data);
    if (!valid) throw file.reject(problems);
    const chain = [...above, path];
    for (const [index, written] of valid.extends?.entries() ?? []) {
      const refuse = (cause: string) => file.reject([{ place: ['extends', index], cause }]);
      const shared = isAbsolute(written) ? written : join(dirname(path), written);
      const isShared = (other: string) => identity(other) === identity(shared);
      if (!fs.existsSync(shared) || !fs.statSync(shared).isFile())
        throw refuse(`there is no file "${written}" to extend (paths start from this file's folder).`);
      if (chain.some(isShared))
        throw refuse(`"extends" goes in a circle: ${[...chain, shared].join(' extends ')}. Take one of them out.`);
      if (![...files.keys()].some(isShared)) add(shared, fs.readFileSync(shared), chain);
    }
    files.set(path, file);
  }
  add(rubricPath, bytes, []);
  return files;
}

export function readWholeRubric(rubricPath: string, bytes: Buffer): WholeRubric {
  const files = readFiles(rubricPath, bytes);
  const whole = [...files].map(([file, { data }]): Written => ({ value: data, file, place: [] })).reduce(mergeRubrics);
  const at = (place: Place) => place.reduce(partOf, whole);
  const data = whole.value as Record<string, unknown>;
  const isAlone = !Object.hasOwn(data, 'extends');
  delete data.extends;

  // The textbook's sources keep their names, so that every assignment cites them alike.
  const inherited = (isAlone ? [] : pathsIn(data))
    .filter(({ place, written }) => at(place).file !== rubricPath && place[0] !== 'textbook' && !isAbsolute(written))
    .map(({ place, written }) => {
      const { file } = at(place);
      return { place, written, file, path: posix.join(relative(dirname(rubricPath), dirname(file)), written) };
    });
  for (const { place, path } of inherited) {
    const holder = place.slice(0, -1).reduce((value: unknown, step) => Object(value)[step], data);
    Object.assign(holder as object, { [place.at(-1) as PropertyKey]: path });
  }

  /** An entry that was meant to change a shared one, under a misspelt name, lacks the keys of a whole one. */
  function hintFor({ place, cause }: Problem): string {
    const key = MATCHED_BY[place.length];
    if (isAlone || !key || !/^"(kind|points|items)" /.test(cause)) return '';
    const entry = at(place.slice(0, -1));
    const name = Object(entry.value)[key];
    if (entry.over || entry.file !== rubricPath || !name || at(place).value !== undefined) return '';
    const criteria = entriesOf(at(['criteria']));
    const others = (key === 'name' ? criteria : criteria.flatMap(itemsIn)).filter((other) => other !== entry);
    return ` No shared file has the ${key} "${name}".${suggest(
      name,
      others.map(({ value }) => `${Object(value)[key]}`),
    )}`;
  }
  function describe(problem: Problem): string {
    const { file, place } = at(problem.place);
    const cause = inherited
      .filter((each) => each.file === file)
      .reduce((text, { path, written }) => text.replaceAll(`"${path}"`, () => `"${written}"`), problem.cause);
    return (files.get(file) as RubricFile).reject([{ place, cause: cause + hintFor(problem) }]).message;
  }
  return {
    data,
    text: isAlone ? (files.get(rubricPath) as RubricFile).text : stringify(data, { lineWidth: 0 }),
    sharedFiles: [...files.keys()].slice(0, -1).map((path) => resolve(path)),
    fileOf: (place) => resolve(at(place).file),
    sharedAt(place) {
      const item = at(place);
      const file = [item, item.over].find((each) => each && each.file !== rubricPath)?.file;
      return file ? { file: relative(dirname(rubricPath), file), written: Object(item.value) } : undefined;
    },
    reject: (problems) => new UsageError(problems.map(describe).join('\n')),
  };
}
