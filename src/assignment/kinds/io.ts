import * as z from 'zod';
import type { CaseWeights } from '../assignment.js';
import { file, innerPath, list, path, text, textOrFile, weight } from '../fields.js';
import type { ItemContext } from '../items.js';
import { mistakes } from '../mistakes.js';
import type { Problem } from '../problems.js';
import { env, runBase } from '../run-settings.js';
import { MEASURED } from '../traits.js';
import { loadIoCases } from './io-cases.js';
import { compare, steps } from './io-steps.js';

/** Set on an io item for all its cases, or on one case. */
const expectations = z
  .strictObject({
    args: list(z.string()),
    exit: z.int().min(0).max(255),
    env,
    compare,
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
  steps: steps.optional(),
  weight,
});

export type CaseSpec = z.output<typeof ioCase>;

export const traits = { ...MEASURED, subject: 'cases', needsMain: true, hasTraces: true } as const;

export const schema = expectations.extend({
  ...runBase,
  kind: z.literal('io'),
  cases: z.union([path, z.array(ioCase).min(1)]),
  mistakes,
});
type Spec = z.output<typeof schema>;
export type CasesSpec = z.output<typeof expectations> & Pick<Spec, 'cases'>;

export interface Comparison {
  mode: z.output<typeof compare>;
  tolerance?: { abs: number; rel: number };
  ignoreCase: boolean;
}

export type IoCase = ReturnType<typeof loadIoCases>[number];

export interface Checker {
  name: string;
  content: Buffer;
}

export function load(spec: Spec, { place, files, limits }: ItemContext) {
  const cases = loadIoCases(spec, place, files);
  return {
    cases,
    limits: { ...limits, ...spec.limits },
    caseWeights: [[spec.id, cases.map(({ weight }) => weight)]] as CaseWeights,
    needs: { scripts: cases.map(({ checker }) => checker) },
  };
}

export function* problems({ cases, checker }: Spec): Generator<Problem> {
  for (const [index, each] of Array.isArray(cases) ? cases.entries() : []) {
    const clash = Object.entries({ stdin: each.stdin, stdout: each.stdout, checker: each.checker ?? checker }).find(
      ([, value]) => value !== undefined,
    );
    if (each.steps && clash)
      yield { place: ['cases', index], cause: `a case with "steps" cannot have "${clash[0]}" too.` };
  }
  if (Array.isArray(cases) && cases.every(({ weight }) => weight === 0)) {
    yield { place: ['cases'], cause: 'every case has weight 0.' };
  }
}
