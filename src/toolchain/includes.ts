import { posix } from 'node:path';
import { type Files, isCFile } from '../core/files.js';

const INCLUDE = /^([ \t]*#[ \t]*include[ \t]*)(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

/** The one file among `paths` that an include names, apart from letter case and folders. */
export function findIncluded(written: string, paths: readonly string[]): string | undefined {
  const nameOf = (path: string) => posix.basename(path.replaceAll('\\', '/')).toLowerCase();
  const matches = paths.filter((path) => nameOf(path) === nameOf(written));
  return matches.length === 1 ? matches[0] : paths.find((path) => path === written);
}

export function quotedIncludes(source: string): string[] {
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
    [...files].map(([path, content]) => [path, isCFile(path) ? Buffer.from(fix(path, content.toString())) : content]),
  );
}
