/** The values and keys that the parts of a rubric share. */
import * as z from 'zod';
import { staysInside } from '../core/files.js';

export const text = z.string().trim().min(1, 'must not be empty');
export const path = text.transform((written) => written.replaceAll('\\', '/'));
export const innerPath = path
  .transform((name) => name.replace(/^\.\//, ''))
  .refine(staysInside, 'must be a relative path, without ".."');
export const fraction = z.number().min(0).max(1);
export const weight = z.number().min(0).default(1);
export const count = z.int().min(1);

/** A lone value may stand for a list of one. */
export const list = <Entry extends z.ZodType>(entry: Entry) =>
  z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(entry));
export const filledList = <Entry extends z.ZodType>(entry: Entry) =>
  list(entry).refine((entries) => entries.length > 0, 'must list at least one');

export const file = z.strictObject({ file: path });
export const textOrFile = z.union([z.string(), file]);
export type TextOrFile = z.output<typeof textOrFile>;

export const baseUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });

export const levels = z.array(z.strictObject({ name: text, credit: fraction, when: text.optional() })).min(2);
export type Level = z.output<typeof levels>[number];
export const DEFAULT_LEVELS = [
  { name: 'met', credit: 1 },
  { name: 'unmet', credit: 0 },
];

/** Work that staff have graded, for the model to learn from. */
export interface Example {
  text: string;
  verdict: string;
  /** Of a written answer, by the criterion's name. */
  criteria?: Record<string, string>;
  why?: string;
}

/** A heading or a page of the textbook. YAML would read the section number 5.10 as 5.1. */
const pin = z.union([
  text,
  z.number().refine(Number.isInteger, 'is a section number, and needs quotes').transform(String),
]);

export const itemBase = {
  id: z.string().regex(/^[\w][\w.-]*$/, 'may hold only letters, digits, "_", "." and "-"'),
  title: text.optional(),
  weight,
  visibility: z.enum(['visible', 'hidden', 'after_due_date', 'after_published']).default('visible'),
  hint: text.optional(),
  read: list(pin).optional(),
  requires: list(z.union([text, z.strictObject({ id: text, min: fraction.default(1) })])).default([]),
};
export type ItemBaseSpec = z.output<z.ZodObject<typeof itemBase>>;

/** The keys of every item, with their defaults. */
export function loadItemBase({ id, title = id, weight, visibility, hint, read, requires }: ItemBaseSpec) {
  return { id, title, weight, visibility, hint, ...(read && { read }), requires: requirementsOf({ requires }) };
}

export function requirementsOf({ requires }: Pick<ItemBaseSpec, 'requires'>): { id: string; min: number }[] {
  return requires.map((entry) => (typeof entry === 'string' ? { id: entry, min: 1 } : entry));
}
