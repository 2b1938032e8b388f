/** A change to sources as whole lines, which is how people read it and how it is stored. */
import { isUtf8 } from 'node:buffer';
import { diffArrays } from 'diff';
import type { LineEdit } from '../core/repair.js';
import type { Sources } from './edit.js';

const encodingOf = (source: string) => (isUtf8(Buffer.from(source, 'latin1')) ? 'utf8' : 'latin1');

export const readable = (source: string, part = source): string =>
  Buffer.from(part, 'latin1').toString(encodingOf(source));

/** What each line became. An added line joins a neighbour, and a removed one is left empty. */
function aligned(before: string[], after: string[]): string[] {
  if (before.length === after.length) return after;
  const became: string[][] = before.map(() => []);
  let [line, removedFrom] = [0, 0];
  for (const { value, added, removed } of diffArrays(before, after)) {
    for (const [index, text] of removed ? [] : value.entries()) {
      const last = removedFrom < line ? line - 1 : Math.min(line, before.length - 1);
      became[added ? Math.min(removedFrom + index, last) : line + index]?.push(text);
    }
    if (!added) line += value.length;
    if (!removed) removedFrom = line;
  }
  return became.map((lines) => lines.join('\n'));
}

export function lineEdits(before: Sources, after: Sources): LineEdit[] {
  return [...before].flatMap(([file, source]) => {
    const lines = source.split('\n');
    return aligned(lines, (after.get(file) ?? source).split('\n')).flatMap((text, index) => {
      const old = lines[index] ?? '';
      return text === old
        ? []
        : { file, line: index + 1, before: readable(source, old), after: readable(source, text) };
    });
  });
}

export function withLines(sources: Sources, edits: readonly Omit<LineEdit, 'before'>[]): Sources {
  return new Map(
    [...sources].map(([path, source]) => {
      const lines = source.split('\n');
      for (const { file, line, after } of edits)
        if (file === path && lines[line - 1] !== undefined)
          lines[line - 1] = Buffer.from(after, encodingOf(source)).toString('latin1');
      return [path, lines.join('\n')];
    }),
  );
}
