/** Staff's notes on known mistakes. They stand beside the items and not in them, so that no finding depends on one. */
import * as z from 'zod';
import { hashOf } from '../core/hash.js';
import { once } from '../core/once.js';
import type { Assignment } from './assignment.js';
import { CourseFiles } from './course-files.js';
import { list, path, text } from './fields.js';
import type { Place } from './problems.js';
import type { Rubric } from './schema.js';
import { readAnswers, type Witness } from './witness.js';

export const mistakes = list(z.strictObject({ like: path, say: text })).optional();

export interface Mistake {
  item: string;
  /** As the rubric wrote it. */
  like: string;
  say: string;
  /** Of `like`, which a zip does not hold. */
  path?: string;
  /** Its name in the witness. It hashes the item's definition and the program, so the answer never goes stale. */
  name: string;
  /** Undefined until `like` has been run, and null where it does nothing to know the mistake by. */
  behaviour?: string | null;
}

const Behaviour = z.string().nullable();

export const nameOf = (definition: string | undefined, files: CourseFiles, like: string, place: Place = []): string =>
  `mistake ${hashOf([definition, files.sideBySide([like], place)])}`;

const nameInZip = (item: string, index: number) => `mistake ${item} ${index}`;

export function loadMistakes(
  { criteria }: Rubric,
  { folder, definitions, packed }: Pick<Assignment, 'folder' | 'definitions' | 'packed'>,
): Mistake[] {
  // A reader of its own keeps students' programs out of `sources`, and so out of the zip.
  const files = new CourseFiles(folder, {});
  const answers = once(() => readAnswers(folder));
  return criteria.flatMap(({ items }, criterion) =>
    items.flatMap((spec, position) =>
      (('mistakes' in spec && spec.mistakes) || []).map(({ like, say }, index): Mistake => {
        const place = ['criteria', criterion, 'items', position, 'mistakes', index, 'like'];
        const path = packed ? undefined : files.locate(like, place);
        const name = packed ? nameInZip(spec.id, index) : nameOf(definitions.get(spec.id), files, like, place);
        return { item: spec.id, like, say, path, name, behaviour: Behaviour.safeParse(answers()[name]?.seen).data };
      }),
    ),
  );
}

export const isUntried = ({ path, behaviour }: Mistake): boolean => path !== undefined && behaviour === undefined;

export const mistakesOn = ({ mistakes }: Pick<Assignment, 'mistakes'>, { id }: { id: string }): Mistake[] =>
  mistakes.filter(({ item }) => item === id);

export const answerOn = ({ name, behaviour }: Pick<Mistake, 'name' | 'behaviour'>): Witness['answers'] => ({
  [name]: { key: '', seen: behaviour },
});

/** All that a zip holds of an item's programs. */
export const answersInZip = (assignment: Assignment, item: { id: string }): Witness['answers'] =>
  Object.assign(
    {},
    ...mistakesOn(assignment, item).map((mistake, index) => answerOn({ ...mistake, name: nameInZip(item.id, index) })),
  );
