import type { Program } from '../../assignment/assignment.js';
import type { Files } from '../../core/files.js';
import { isMakefile, makefileText, placeByMakefile } from '../../core/makefile-text.js';

/** The course's files, where the student's own Makefile looks for them. */
export function layOutProvided({ provided, providedFrom }: Program, own: Files<Buffer>): Files<Buffer> {
  if (providedFrom.size === 0) return provided;
  const makefile = makefileText(own);
  return new Map(
    [...provided].map(([name, content]) => [placeByMakefile(makefile, providedFrom.get(name) ?? [], name), content]),
  );
}

/** Whether the student writes the Makefile. */
export const hasOwnMakefile = ({ make, provided }: Program): boolean =>
  make !== undefined && ![...provided.keys()].some(isMakefile);
