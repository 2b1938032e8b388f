/** A student's code as the model is shown it. */
import { posix } from 'node:path';
import { diffArrays } from 'diff';
import { blankComments } from '../core/c-text.js';
import { type Files, isCFile } from '../core/files.js';
import type { Redactor } from '../submission/redact.js';

export interface ShownLine {
  number: number;
  text: string;
  isStarter: boolean;
}

export interface ShownFile {
  /** As the student knows it. */
  path: string;
  /** As the model knows it. */
  name: string;
  lines: ShownLine[];
}

export const squeeze = (text: string): string => text.replace(/\s+/g, '');

export function withoutComments(path: string, source: string): string {
  return isCFile(path) ? blankComments(source) : source.replace(/#.*/g, '');
}

export function showFiles(
  own: Files<string>,
  starter: Files<string>,
  redactor: Redactor,
  comments: boolean,
): ShownFile[] {
  const visible = (path: string, source: string) => (comments ? source : withoutComments(path, source));
  const taken = new Set<string>();
  const written = [...own].filter(([path]) => posix.basename(path) !== '.gitkeep');
  return written.map(([path, source]) => {
    let name = redactor.path(path);
    while (taken.has(name)) name = `_${name}`;
    taken.add(name);

    const handedOut = [...starter].find(
      ([other]) => posix.basename(other).toLowerCase() === posix.basename(path).toLowerCase(),
    );
    const starterLines = matchingLines(
      visible(path, source),
      visible(path, handedOut?.[1] ?? [...starter.values()].join('\n')),
    );
    const original = source.split('\n');
    const lines = redactor
      .code(visible(path, source))
      .trimEnd()
      .split('\n')
      .map((text, index) => ({ number: index + 1, text: text.trimEnd(), isStarter: starterLines.has(index) }))
      // The student's own empty lines are part of the layout. Those that a comment left behind are not.
      .filter(({ number, text }) => text !== '' || original[number - 1]?.trim() === '');
    return { path, name, lines };
  });
}

/** The lines of `source`, counted from 0, that come from `starter`. */
function matchingLines(source: string, starter: string): Set<number> {
  const matching = new Set<number>();
  if (starter.trim() === '') return matching;
  let position = 0;
  for (const { added, removed, value } of diffArrays(
    starter.split('\n').map(squeeze),
    source.split('\n').map(squeeze),
  )) {
    if (removed) continue;
    for (const text of value) {
      if (!added && text !== '') matching.add(position);
      position += 1;
    }
  }
  return matching;
}

export function renderFiles(files: readonly Omit<ShownFile, 'path'>[], numbered: boolean): string {
  const render = ({ number, text, isStarter }: ShownLine) =>
    numbered
      ? `${number}${isStarter ? ' (starter)' : ''}| ${text}`.trimEnd()
      : `${isStarter ? '(starter) ' : ''}${text}`;
  return files.map(({ name, lines }) => `File ${name}\n${lines.map(render).join('\n')}`).join('\n\n');
}

/** A lone brace shows nothing. */
export const isOwnWork = ({ text, isStarter }: ShownLine): boolean => !isStarter && /[\p{L}\d]/u.test(text);
