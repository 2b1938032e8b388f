/** The `files` and `build` keys: what is handed in, and how it is built. */
import * as z from 'zod';
import type { Files } from '../core/files.js';
import type { CourseFiles } from './course-files.js';
import { innerPath, list, path, text } from './fields.js';
import type { Place } from './problems.js';
import type { CriterionSpec, Rubric } from './schema.js';

export const build = z
  .strictObject({
    flags: list(text),
    libs: list(text),
    provide: list(path),
    make: z.strictObject({ target: text.optional(), program: innerPath }),
  })
  .partial();

/** One program of the upload. Criteria without `files` or `build` of their own share one. */
export interface Program {
  /** Names, which are required, and globs, which are not. */
  files: string[];
  flags: string[];
  libs: string[];
  provided: Files<Buffer>;
  make?: z.output<typeof build>['make'];
  /** Some item runs it as a whole. */
  needsMain: boolean;
}

const C_FILES = ['**/*.c', '**/*.h'];
const MAKE_FILES = ['**/Makefile', '**/GNUmakefile', '**/*.mk'];

export function loadProgram(
  rubric: Rubric,
  criterion: CriterionSpec,
  place: Place,
  files: CourseFiles,
): Omit<Program, 'needsMain'> {
  const build = { ...rubric.build, ...criterion.build };
  return {
    files: criterion.files ?? rubric.files ?? (build.make ? [...C_FILES, ...MAKE_FILES] : C_FILES),
    // "-std=c99 -Wall" written as one entry means two flags.
    flags: (build.flags ?? ['-Wall', '-Wextra']).flatMap((flag) => flag.split(/\s+(?=-)/)),
    libs: (build.libs ?? ['m']).map((library) => library.replace(/^-l/, '')),
    provided: files.sideBySide(build.provide ?? [], [...(criterion.build?.provide ? place : []), 'build', 'provide']),
    make: build.make,
  };
}
