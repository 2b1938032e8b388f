/** The shape of rubric.yaml, version 1. Released keys and defaults never change their meaning. */
import * as z from 'zod';
import { file, filledList, innerPath, list, path, text } from './fields.js';
import { KINDS } from './kinds/index.js';
import { build } from './program.js';
import { allow, limits } from './run-settings.js';
import { model, policy, repair, textbook } from './settings.js';

type ItemSchema = (typeof KINDS)[keyof typeof KINDS]['schema'];
const item = z.discriminatedUnion(
  'kind',
  Object.values(KINDS).map(({ schema }) => schema) as [ItemSchema, ...ItemSchema[]],
);

const criterion = z.strictObject({
  name: text,
  points: z.number().min(0).multipleOf(0.01, 'may have at most two decimals'),
  type: z.enum(['normal', 'bonus', 'penalty']).default('normal'),
  files: filledList(innerPath).optional(),
  build: build.optional(),
  statement: z.union([path, file.transform((statement) => statement.file)]).optional(),
  items: z.array(item).min(1),
});

export const RubricSchema = z.strictObject({
  version: z.literal(1, 'must be 1, the only format that this release of Rubricate knows'),
  extends: list(path).optional(),
  title: text.optional(),
  statement: criterion.shape.statement,
  outcomes: list(text).default([]),
  files: criterion.shape.files,
  solution: path.optional(),
  starter: list(path).default([]),
  packages: list(z.string().regex(/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/, "must be an Ubuntu package's name")).default([]),
  build: build.optional(),
  limits: limits.optional(),
  allow: allow.optional(),
  policy,
  repair,
  textbook: textbook.optional(),
  model,
  // `feedback: false` is short for `feedback: { advice: false, summary: false }`.
  feedback: z
    .preprocess(
      (value) => (typeof value === 'boolean' ? { advice: value, summary: value } : (value ?? {})),
      z.strictObject({
        language: text.default('English'),
        advice: z.boolean().default(true),
        summary: z.boolean().default(true),
        listing: z.boolean().default(true),
        values: z.boolean().default(true),
        format: z.enum(['text', 'markdown', 'html']).default('text'),
        guidance: text.optional(),
        notice: text.optional(),
      }),
    )
    .prefault({}),
  criteria: z.array(criterion).min(1),
});

export type Rubric = z.output<typeof RubricSchema>;
export type CriterionSpec = Rubric['criteria'][number];
export type ItemSpec = CriterionSpec['items'][number];
