import type { Limits } from '../core/limits.js';
import type { Item } from './assignment.js';
import type { CourseFiles } from './course-files.js';
import { loadItemBase } from './fields.js';
import { KINDS } from './kinds/index.js';
import type { Place, Problem } from './problems.js';
import type { Program } from './program.js';
import type { ItemSpec } from './schema.js';

export interface ItemContext {
  place: Place;
  files: CourseFiles;
  program: Program;
  statement?: string;
  limits: Limits;
  /** Another item of the rubric, loaded. */
  find(id: string): Item;
}

interface Loader {
  load(spec: ItemSpec, context: ItemContext): object;
  problems?(spec: ItemSpec): Iterable<Problem>;
}

const loaderFor = ({ kind }: ItemSpec) => KINDS[kind] as Loader;

export function loadItem(spec: ItemSpec, context: ItemContext): Item {
  const program = spec.kind === 'text' ? {} : { program: context.program };
  return { ...program, ...loaderFor(spec).load(spec, context), ...loadItemBase(spec), kind: spec.kind } as Item;
}

export const problemsOf = (spec: ItemSpec): Iterable<Problem> => loaderFor(spec).problems?.(spec) ?? [];
