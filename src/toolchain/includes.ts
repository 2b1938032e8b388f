import { posix } from 'node:path';
import { blankComments, editSource } from '../core/c-text.js';
import { type Files, isCFile } from '../core/files.js';

const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

/** The one file among `paths` that an include names, apart from letter case and folders. */
export function findIncluded(written: string, paths: readonly string[]): string | undefined {
  const steps = written.replaceAll('\\', '/').toLowerCase().split('/');
  for (let count = 1; count <= steps.length; count += 1) {
    const end = `/${steps.slice(-count).join('/')}`;
    const matches = paths.filter((path) => `/${path.toLowerCase()}`.endsWith(end));
    if (matches.length === 1) return matches[0];
  }
  return paths.find((path) => path === written);
}

/** The files that include this one. */
export function includersOf(path: string, files: Files<Buffer>): string[] {
  const name = posix.basename(path);
  const includes = (content: Buffer) =>
    content.includes(name) &&
    quotedIncludes(blankComments(String(content))).some((written) => posix.basename(written) === name);
  return [...files].flatMap(([other, content]) => (other !== path && isCFile(other) && includes(content) ? other : []));
}

/** These files, and all that they include from among `files`, however deeply. */
export function withIncluded(paths: readonly string[], files: Files<Buffer>): string[] {
  const known = [...files.keys()];
  // A Set's iterator also visits what is added on the way.
  const reached = new Set(paths);
  for (const path of reached) {
    for (const written of allIncludes(String(files.get(path) ?? ''))) reached.add(findIncluded(written, known) ?? path);
  }
  return [...reached];
}

export function allIncludes(source: string): string[] {
  return [...source.matchAll(INCLUDE)].flatMap((match) => match[2] ?? match[3] ?? []);
}

function quotedIncludes(source: string): string[] {
  return [...source.matchAll(INCLUDE)].flatMap((match) => match[2] ?? []);
}

/**
 * Makes includes that work on Windows, on macOS or in another layout work here: "List.h" finds list.h.
 * Angle brackets are for the system's headers, and for those in `libraries`.
 */
export function fixIncludes(files: Files<Buffer>, libraries: readonly string[]): Files<Buffer> {
  const paths = [...files.keys()];
  const fix = (from: string, source: string) =>
    source.replace(INCLUDE, (line, directive: string, quoted?: string, angled?: string) => {
      if (quoted && files.has(posix.join(posix.dirname(from), quoted))) return line;
      const target = quoted ? findIncluded(quoted, paths) : libraries.find((path) => path === angled);
      return target && target !== from
        ? `${directive}"${posix.relative(`/${posix.dirname(from)}`, `/${target}`)}"`
        : line;
    });
  return new Map(
    [...files].map(([path, content]) => [
      path,
      isCFile(path) ? editSource(content, (source) => fix(path, source)) : content,
    ]),
  );
}
