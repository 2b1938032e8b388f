/** Which of a student's documents and pictures an item is about, and where in them its answer is. */
import { posix } from 'node:path';
import { type Assignment, type Item, isForStaff, isWritten, itemsOf } from '../../assignment/assignment.js';
import { isDocument, isOriginal } from '../../core/files.js';
import { withoutMarks } from '../../documents/unread.js';
import { couldBe, isGlob, matchesGlob } from '../../submission/candidates.js';
import { findingOn, sourcesFor, spansOf } from './sources.js';
import type { Student } from './student.js';
import type { Place } from './view.js';

/** A shorter one could be anywhere. */
const LANDMARK_LENGTH = { least: 6, most: 40 };
const MOST_INSIDE = 200;
const LINK_DEFINITION = /^ {0,3}(\[[^\]\n]+\]):.*/gm;

/** Whether staff may have to look at more than code. */
export const needsOriginals = (assignment: Assignment): boolean =>
  itemsOf(assignment).some((item) => isWritten(item) || isForStaff(item) || item.program.files.some(isOriginal));

export const isNamedBy = ({ program }: Item, path: string): boolean =>
  program.files.some((name) => (isGlob(name) ? matchesGlob(path, name) : couldBe(path, name)));

/** By their paths in the upload. */
export function originalsFor(item: Item, student: Student): string[] {
  const paths = student.originals?.map(({ path }) => path) ?? [];
  if (!isWritten(item)) return item.gradedBy === 'runs' ? [] : paths.filter((path) => isNamedBy(item, path));
  const [file = '', text = ''] = sourcesFor(item, student)[0] ?? [];
  // A scan has no text, and so is not among the sources.
  const read = findingOn(item, student)?.files ?? [file];
  if (isDocument(file)) return paths.filter((path) => path === file);
  const own = spansOf(item, student).map(({ start, end }) => text.slice(start, end));
  // The address of `![][plot]` may stand anywhere in the file.
  const definitions = [...text.matchAll(LINK_DEFINITION)].filter(([, label = '']) =>
    own.some((part) => part.includes(label)),
  );
  const answer = [...own, ...definitions.map(([line]) => line)].join('\n');
  const inline = picturesInside(file, text).flatMap(({ path, base64 }) => (answer.includes(base64) ? path : []));
  const all = [...read, ...linkedIn(answer, file, paths), ...inline];
  return paths.filter((path) => all.includes(path));
}

/** Google Docs and Jupyter put pictures into the Markdown itself. */
export const picturesInside = (file: string, text: string) =>
  [...text.matchAll(/data:image\/(png|jpeg|gif|webp);base64,([\w+/=]+)/g)]
    .slice(0, MOST_INSIDE)
    .map(([, format, base64 = ''], index) => ({ path: `${file}/picture ${index + 1}.${format}`, base64 }));

/** Dragging files onto Gradescope drops their folders, so the name alone will do where the whole path is not found. */
function linkedIn(text: string, file: string, paths: readonly string[]): string[] {
  const isMentioned = (name: string) =>
    [name, name.replaceAll(' ', '%20')].some((form) =>
      text
        .toLowerCase()
        .split(form.toLowerCase())
        .slice(0, -1)
        .some((before) => !/[\w-]/.test(before.at(-1) ?? '')),
    );
  const exact = paths.filter((path) => isMentioned(posix.relative(posix.dirname(file), path)));
  const found = exact.map((path) => posix.basename(path));
  return [
    ...exact,
    ...paths.filter((path) => !found.includes(posix.basename(path)) && isMentioned(posix.basename(path))),
  ];
}

export function placeOf(item: Item<'text'>, student: Student): Place | undefined {
  const [file = '', text = ''] = sourcesFor(item, student)[0] ?? [];
  const [span] = spansOf(item, student);
  if (!span || !isDocument(file)) return undefined;
  const before = withoutMarks(text.slice(0, span.start)).trimEnd().slice(-LANDMARK_LENGTH.most);
  const opening = withoutMarks(text.slice(span.start, span.end)).trimStart().slice(0, LANDMARK_LENGTH.most);
  // Word's own numbers are not in its text, so the lines are also tried alone, without theirs.
  const alone = [opening.split('\n')[0], before.split('\n').at(-1)].map((line = '') => line.replace(/^\S+[.)] /, ''));
  const landmarks = [before + opening, ...alone].filter(({ length }) => length >= LANDMARK_LENGTH.least);
  return { file, pages: findingOn(item, student)?.taken?.pages ?? [], landmarks };
}
