import { basename } from 'node:path';
import * as z from 'zod';
import { withoutEditorMarks } from '../../documents/decode.js';
import { count, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import type { Problem } from '../problems.js';
import { runBase } from '../run-settings.js';
import { AGAINST_SOLUTION } from '../traits.js';
import { type Checker, type IoCase, schema as io } from './io.js';
import { loadIoCases } from './io-cases.js';

const { args, tolerance, ignore_case, checker } = io.shape;

export const traits = { ...AGAINST_SOLUTION, needsMain: true };

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('probe'),
  generator: path,
  valid: path.optional(),
  tries: count.max(5000).default(200),
  model: z.boolean().default(false),
  compare: z.enum(['exact', 'lines', 'tokens']).optional(),
  ...{ args, tolerance, ignore_case, checker },
});
type Spec = z.output<typeof schema>;

export function load(spec: Spec, { place, files, program, statement, limits }: ItemContext) {
  const solution = files.solutionOf(program, spec.kind, place);
  const script = (written: string, key: string): Checker => ({
    name: basename(written),
    content: withoutEditorMarks(files.bytes(written, [...place, key])),
  });
  const [template] = loadIoCases({ ...spec, cases: [{ stdout: '', weight: 1 }] }, place, files);
  const generator = script(spec.generator, 'generator');
  const valid = spec.valid === undefined ? undefined : script(spec.valid, 'valid');
  return {
    generator,
    valid,
    needs: { scripts: [generator, valid, template?.checker] },
    tries: spec.tries,
    asksModel: spec.model,
    statement,
    /** Each input becomes a case like this one. */
    template: template as IoCase,
    solution,
    limits: { ...limits, ...spec.limits },
  };
}

export function* problems({ model, valid }: Spec): Generator<Problem> {
  if (model && !valid)
    yield { place: ['model'], cause: '"model" needs "valid", since a model may propose an input that is not allowed.' };
}
