/** The shape of rubric.yaml, version 1. Released keys and defaults never change their meaning. */
import * as z from 'zod';
import { staysInside } from '../core/files.js';
import { CHAT_PROVIDERS } from '../core/providers.js';

const text = z.string().trim().min(1, 'must not be empty');
const path = text.transform((written) => written.replaceAll('\\', '/'));
const innerPath = path
  .transform((name) => name.replace(/^\.\//, ''))
  .refine(staysInside, 'must be a relative path, without ".."');
const fraction = z.number().min(0).max(1);
const weight = z.number().min(0).default(1);
const count = z.int().min(1);

/** A lone value may stand for a list of one. */
const list = <Entry extends z.ZodType>(entry: Entry) =>
  z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(entry));
const filledList = <Entry extends z.ZodType>(entry: Entry) =>
  list(entry).refine((entries) => entries.length > 0, 'must list at least one');

const file = z.strictObject({ file: path });
const textOrFile = z.union([z.string(), file]);

const limits = z
  .strictObject({
    time: z.number().positive().max(600),
    wall: z.number().positive().max(2400),
    memory: z.number().positive().max(65536),
    output: z.number().positive().max(64),
  })
  .partial();

const build = z
  .strictObject({
    flags: list(text),
    libs: list(text),
    provide: list(path),
    make: z.strictObject({ target: text.optional(), program: innerPath }),
  })
  .partial();

const itemBase = {
  id: z.string().regex(/^[\w][\w.-]*$/, 'may hold only letters, digits, "_", "." and "-"'),
  title: text.optional(),
  weight,
  visibility: z.enum(['visible', 'hidden', 'after_due_date', 'after_published']).default('visible'),
  hint: text.optional(),
  requires: list(z.union([text, z.strictObject({ id: text, min: fraction.default(1) })])).default([]),
};
const runBase = { ...itemBase, limits: limits.optional() };

/** Set on an io item for all its cases, or on one case. */
const expectations = z
  .strictObject({
    args: list(z.string()),
    exit: z.int().min(0).max(255),
    compare: z.enum(['exact', 'lines', 'tokens', 'regex']),
    tolerance: z.strictObject({ abs: z.number().min(0).default(0), rel: z.number().min(0).default(0) }),
    ignore_case: z.boolean(),
    stderr: textOrFile,
    inputs: z.record(innerPath, textOrFile),
    outputs: z.record(innerPath, textOrFile),
    checker: z.union([path, file.transform((checker) => checker.file)]),
    show: z.string(),
  })
  .partial();

const ioCase = expectations.extend({
  name: text.optional(),
  stdin: textOrFile.optional(),
  stdout: textOrFile.optional(),
  weight,
});

const constructs = list(z.enum(['goto', 'globals', 'recursion', 'loops'])).default([]);
const functions = list(z.string().regex(/^[A-Za-z_]\w*$/, "must be a function's name, such as strtok")).default([]);

const DEFAULT_LEVELS = [
  { name: 'met', credit: 1 },
  { name: 'unmet', credit: 0 },
];

const levels = z.array(z.strictObject({ name: text, credit: fraction, when: text.optional() })).min(2);

/** The keys that a text item shares with `validateText`. */
export const WrittenTask = z.strictObject({
  section: z.union([count, text]).optional(),
  sections: count.optional(),
  prompt: z.union([z.string().regex(/\S/, 'must not be empty'), file]).optional(),
  question: z.union([text, file]).optional(),
  rubric: z.record(text, z.union([text, z.strictObject({ ask: text, weight, levels: levels.optional() })])).optional(),
  reference: textOrFile.optional(),
  scoring: z.enum(['criteria', 'model']).optional(),
  feedback: z.boolean().default(true),
});

const item = z.discriminatedUnion('kind', [
  z.strictObject({ ...itemBase, kind: z.literal('compile'), warnings: z.enum(['allow', 'deny']).default('allow') }),
  expectations.extend({ ...runBase, kind: z.literal('io'), cases: z.union([path, z.array(ioCase).min(1)]) }),
  z.strictObject({ ...runBase, kind: z.literal('unit'), tests: filledList(path), support: list(path).default([]) }),
  z.strictObject({
    ...runBase,
    kind: z.literal('memory'),
    of: filledList(text),
    tool: z.enum(['sanitizers', 'valgrind']).default('sanitizers'),
  }),
  z.strictObject({
    ...itemBase,
    kind: z.literal('rule'),
    forbid: functions,
    require: functions,
    forbid_headers: list(text.transform((header) => header.replace(/^[<"]|[>"]$/g, ''))).default([]),
    forbid_constructs: constructs,
    require_constructs: constructs,
    max_function_lines: count.optional(),
    max_nesting: count.optional(),
  }),
  z.strictObject({
    ...runBase,
    kind: z.literal('script'),
    run: z.union([text, z.array(z.string()).min(1)]),
    support: list(path).default([]),
  }),
  z.strictObject({
    ...itemBase,
    kind: z.literal('judge'),
    ask: text,
    levels: levels.default(DEFAULT_LEVELS),
    examples: z.array(z.strictObject({ file: path, verdict: text, why: text.optional() })).default([]),
    comments: z.boolean().default(false),
    absence: z.boolean().default(false),
    show_solution: z.boolean().default(false),
    feedback: z.boolean().default(true),
  }),
  WrittenTask.extend({ ...itemBase, kind: z.literal('text'), file: innerPath }),
]);

const criterion = z.strictObject({
  name: text,
  points: z.number().min(0).multipleOf(0.01, 'may have at most two decimals'),
  type: z.enum(['normal', 'bonus', 'penalty']).default('normal'),
  files: filledList(innerPath).optional(),
  build: build.optional(),
  statement: z.union([path, file.transform((statement) => statement.file)]).optional(),
  items: z.array(item).min(1),
});

const baseUrl = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });

export const RubricSchema = z.strictObject({
  version: z.literal(1, 'must be 1, the only format that this release of Rubricate knows'),
  title: text.optional(),
  statement: criterion.shape.statement,
  outcomes: list(text).default([]),
  files: criterion.shape.files,
  solution: path.optional(),
  starter: list(path).default([]),
  packages: list(z.string().regex(/^[a-z0-9][a-z0-9+.-]*[a-z0-9+]$/, "must be an Ubuntu package's name")).default([]),
  build: build.optional(),
  limits: limits.optional(),
  policy: z
    .strictObject({
      late: z.strictObject({
        per_day: z.number().refine((share) => share >= 0 && share <= 1, 'is a share of the score: write 0.1 for 10%'),
        grace_minutes: z.number().min(0).default(0),
      }),
      submissions: z.strictObject({
        max: count,
        per_hours: z.number().positive().optional(),
        applies_to: z.enum(['all', 'model']).default('all'),
      }),
    })
    .partial()
    .prefault({}),
  textbook: z
    .strictObject({
      sources: filledList(path),
      top_k: count.max(20).default(3),
      embedder: z
        .strictObject({
          provider: z.enum(['local', 'openai', 'compatible']).default('local'),
          name: text.optional(),
          base_url: baseUrl.optional(),
        })
        .prefault({}),
    })
    .optional(),
  model: z
    .strictObject({
      provider: z.enum(CHAT_PROVIDERS).optional(),
      name: text.optional(),
      base_url: baseUrl.optional(),
      max_attempts: count.max(10).default(3),
      votes: count.max(9).default(1),
      calls: z.enum(['per-item', 'per-criterion']).default('per-item'),
      when: z.enum(['always', 'after_due']).default('always'),
      concurrency: count.max(1000).optional(),
      params: z.record(z.string(), z.json()).default({}),
      rate: z.strictObject({ requests: z.number().positive(), tokens: z.number().positive() }).partial().optional(),
      price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
    })
    .prefault({}),
  // `feedback: false` is short for `feedback: { advice: false, summary: false }`.
  feedback: z
    .preprocess(
      (value) => (typeof value === 'boolean' ? { advice: value, summary: value } : (value ?? {})),
      z.strictObject({
        language: text.default('English'),
        advice: z.boolean().default(true),
        summary: z.boolean().default(true),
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
export type SpecOf<Kind extends ItemSpec['kind']> = Extract<ItemSpec, { kind: Kind }>;
export type CaseSpec = z.output<typeof ioCase>;
export type TextOrFile = z.output<typeof textOrFile>;
export type WrittenTaskSpec = z.output<typeof WrittenTask>;
