/** Small changes to sources. A source is held in Latin-1, so that a character is a byte and no byte is lost. */
import type { Node } from 'web-tree-sitter';
import { type Files, isCFile } from '../core/files.js';
import type { Project } from '../toolchain/project.js';
import type { Slip } from './slips.js';

export type Sources = Files<string>;

export interface Edit {
  file: string;
  start: number;
  end: number;
  text: string;
}

export interface Mutation {
  edits: Edit[];
  /** The mistake that it would fix, or make. */
  slip: Slip;
}

export type Span = Pick<Node, 'startIndex' | 'endIndex'>;
export const point = (offset: number): Span => ({ startIndex: offset, endIndex: offset });

/** Replaces each span of one file with its text. */
export function mutation(file: string, slip: Slip, ...changes: (readonly [Span, string])[]): Mutation {
  return { slip, edits: changes.map(([span, text]) => ({ file, start: span.startIndex, end: span.endIndex, text })) };
}

export function sourcesOf({ own, program }: Project): Sources {
  const isEditable = (path: string) =>
    isCFile(path) && !program.provided.has(path) && !program.studentTests.includes(path);
  return new Map([...own].flatMap(([path, content]) => (isEditable(path) ? [[path, content.toString('latin1')]] : [])));
}

export const bytesOf = (sources: Sources): Files<Buffer> =>
  new Map([...sources].map(([path, text]) => [path, Buffer.from(text, 'latin1')]));

export const withSources = (project: Project, sources: Sources): Project => project.with(bytesOf(sources));

/** `text` begins at `offset` in its file. The edits do not overlap. */
export function edited(text: string, edits: readonly Edit[], offset = 0): string {
  return edits
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .reduceRight((all, edit) => all.slice(0, edit.start - offset) + edit.text + all.slice(edit.end - offset), text);
}

export function applied(sources: Sources, edits: readonly Edit[]): Sources {
  const editsOf = (path: string) => edits.filter(({ file }) => file === path);
  return new Map([...sources].map(([path, text]) => [path, edited(text, editsOf(path))]));
}

/** Without those that change nothing, or the same as an earlier one. */
export function distinctMutations(sources: Sources, mutations: Iterable<Mutation>): Mutation[] {
  const seen = new Set(['[]']);
  return [...mutations].flatMap(({ edits: all, slip }) => {
    const edits = all.filter(({ file, start, end, text }) => sources.get(file)?.slice(start, end) !== text);
    const key = JSON.stringify(edits);
    return !seen.has(key) && seen.add(key) ? { edits, slip } : [];
  });
}
