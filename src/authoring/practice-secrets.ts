/** A file that a practice item names may be hidden all the same, as when one folder holds all of a course's tests. */
import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { type Assignment, programsOf } from '../assignment/assignment.js';
import { OVERRIDES_FILE } from '../assignment/overrides.js';
import type { NamedPath } from '../assignment/paths.js';
import { isCFile, isCSource } from '../core/files.js';
import { cleanSource } from '../documents/source.js';

export interface NamedFile extends NamedPath {
  /** Its path from `written`, which is the empty string where that names the file itself. */
  inner: string;
  content: Buffer;
}

/** These serve any test alike, and hold none. A script's `support` is its tests. */
const SERVING_KEYS: PropertyKey[] = ['checker', 'inputs', 'config', 'support'];
/** Shorter files can be equal by chance. */
const LEAST_COPY_BYTES = 50;

/** `others` are the paths in the rubric that are not on practice's list. The result says why a file may not go in. */
export function secrecyTest(assignment: Assignment, others: readonly NamedPath[]) {
  const { folder, criteria, rubricPath, sharedFiles, solutionPath } = assignment;
  /** With links followed, so that a second name hides nothing. */
  function filesAt(written: string): string[] {
    const path = resolve(folder, written);
    if (!fs.existsSync(path)) return [];
    const names = fs.statSync(path).isDirectory() ? globSync('**', { cwd: path, dot: true }) : [''];
    return names.map((name) => fs.realpathSync(join(path, name)));
  }

  const settings = new Set([rubricPath, ...sharedFiles, OVERRIDES_FILE, '.env', '.rubricate'].flatMap(filesAt));
  const solution = new Set(solutionPath ? filesAt(solutionPath) : []);
  const answers = [...solution].filter(isCFile).map((path) => cleanSource(fs.readFileSync(path)));
  const uses = others.flatMap(({ place: [, criterion, key, position, ...keys], written }) => {
    const item = key === 'items' && criteria[Number(criterion)]?.items[Number(position)];
    if (!item) return [];
    const serves = !('command' in item) && keys.some((step) => SERVING_KEYS.includes(step));
    return { id: item.id, key: keys[0], serves, files: new Set(filesAt(written)) };
  });
  const isProvidedToAll = (content: Buffer) =>
    programsOf(assignment).every(({ provided }) => [...provided.values()].some((each) => each.equals(content)));

  return ({ place, written, inner, content }: NamedFile): string | undefined => {
    const name = join(written, inner);
    const path = fs.realpathSync(resolve(folder, name));
    const source = cleanSource(content);
    if (settings.has(path)) return `${name} holds the grader's settings`;
    const isGivenHeader = !inner && isCFile(name) && !isCSource(name) && isProvidedToAll(source);
    if (solution.has(path) && !isGivenHeader) return `${name} is part of the solution`;
    const isCopy = source.length >= LEAST_COPY_BYTES && answers.some((answer) => answer.equals(source));
    const isMeant = place[0] === 'starter' || place[4] === 'tests' || isProvidedToAll(source);
    if (isCopy && !isMeant) return `${name} is a copy of a file of the solution`;
    const use = uses.find(({ files, serves }) => files.has(path) && !(serves && !inner));
    if (!use) return undefined;
    const cure = inner ? '. Name the files that students may have one by one, and not by their folder' : '';
    return `"${use.id}" has ${name} too, under "${String(use.key)}"${cure}`;
  };
}
