/** Finds the paths in a rubric as it was written. The schema says which values are paths, so a new key needs no word here. */
import type * as z from 'zod';
import { innerPath, path } from './fields.js';
import { isMap } from './merge.js';
import type { Place } from './problems.js';
import { RubricSchema } from './schema.js';

export interface NamedPath {
  place: Place;
  written: string;
}

export const pathsIn = (rubric: unknown): NamedPath[] => find(RubricSchema, rubric, []);

function find(schema: z.core.$ZodType, value: unknown, place: Place): NamedPath[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const entries = isMap(value) ? Object.entries(value) : [];
  switch (def.type) {
    case 'object':
      return entries.flatMap(([key, inner]) =>
        Object.hasOwn(def.shape, key) ? find(def.shape[key] as z.core.$ZodType, inner, [...place, key]) : [],
      );
    case 'record':
      return entries.flatMap(([key, inner]) => find(def.valueType, inner, [...place, key]));
    case 'array':
      return Array.isArray(value) ? value.flatMap((inner, index) => find(def.element, inner, [...place, index])) : [];
    case 'union':
      return def.options.filter((option) => isOfKind(option, value)).flatMap((option) => find(option, value, place));
    case 'pipe': {
      // This one starts as a path does, and names a file of the student's.
      if (def.out === innerPath.out) return [];
      if (def.out === path.out) return path.safeParse(value).success ? [{ place, written: path.parse(value) }] : [];
      if (def.in._zod.def.type !== 'transform') return find(def.in, value, place);
      const out = (def.out as z.core.$ZodTypes)._zod.def;
      return find(out.type === 'array' && !Array.isArray(value) ? out.element : def.out, value, place);
    }
    default:
      return 'innerType' in def ? find(def.innerType, value, place) : [];
  }
}

const isOfKind = ({ _zod }: z.core.$ZodType, value: unknown) => _zod.propValues?.kind?.has(Object(value).kind) ?? true;
