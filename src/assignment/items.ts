import type { Limits } from '../core/limits.js';
import type { Item, Shared } from './assignment.js';
import type { CourseFiles } from './course-files.js';
import { loadItemBase } from './fields.js';
import { KINDS } from './kinds/index.js';
import type { Place, Problem } from './problems.js';
import type { Program } from './program.js';
import type { ItemSpec, Rubric } from './schema.js';
import type { Traits } from './traits.js';

export interface ItemContext {
  place: Place;
  files: CourseFiles;
  program: Program;
  statement?: string;
  limits: Limits;
  shared?: Shared;
  /** The paths of what was handed out. */
  starter: string[];
  /** Another item of the rubric, loaded. */
  find(id: string): Item;
}

/** What a file in kinds/ declares. */
interface KindFile {
  traits: Traits;
  /** Beside its own keys, it may give any of `Declared`. */
  load(spec: ItemSpec, context: ItemContext): object;
  problems?(spec: ItemSpec, rubric: Rubric): Iterable<Problem>;
  /** The items whose cases it runs again. */
  reruns?(spec: ItemSpec): string[];
  /** Files that are handed in, and are no part of the program. */
  studentTests?(spec: ItemSpec): string[];
}

export const kindOf = ({ kind }: Pick<ItemSpec, 'kind'>) => KINDS[kind] as KindFile;

export function loadItem(spec: ItemSpec, context: ItemContext): Item {
  const { traits, load } = kindOf(spec);
  const loaded = { program: context.program, needs: {}, ...load(spec, context) };
  const shared = context.shared && { shared: context.shared };
  return { reads: [loaded.program], ...loaded, ...shared, ...traits, ...loadItemBase(spec), kind: spec.kind } as Item;
}
