import * as z from 'zod';
import type { Limits } from '../../core/limits.js';
import { innerPath, list, path, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import type { Problem } from '../problems.js';
import { env, runBase } from '../run-settings.js';
import { MEASURED } from '../traits.js';

export const traits = { ...MEASURED, subject: 'behaviour' } as const;

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('script'),
  run: z.union([text, z.array(z.string()).min(1)]),
  support: list(path).default([]),
  env: env.optional(),
  report: z.enum(['tap', 'junit', 'gradescope']).optional(),
  report_file: innerPath.optional(),
  out_of: z.number().positive().optional(),
  full_marks: z.number().positive().max(1).optional(),
});
type Spec = z.output<typeof schema>;

/** A script may compile and run the program many times. */
const SCRIPT_LIMITS: Limits = { time: 30, memory: 512, output: 16 };

export function load(spec: Spec, { place, files, limits }: ItemContext) {
  const command = typeof spec.run === 'string' ? ['sh', '-c', spec.run] : ['env', '--', ...spec.run];
  const support = files.sideBySide(spec.support, [...place, 'support']);
  const scripts = new Map([...support, [command.join(' '), Buffer.alloc(0)]]);
  return {
    command,
    support,
    needs: { scripts: [...scripts].map(([name, content]) => ({ name, content })) },
    limits: { ...SCRIPT_LIMITS, ...spec.limits, allow: limits.allow },
    env: spec.env,
    /** It is read from standard output, unless it names a file. */
    report: spec.report && { format: spec.report, file: spec.report_file, outOf: spec.out_of },
    fullMarks: spec.full_marks,
  };
}

export function* problems({ report, report_file, out_of }: Spec): Generator<Problem> {
  if (report_file && !report)
    yield { place: ['report_file'], cause: '"report_file" needs "report", to name its format.' };
  if (out_of && report !== 'gradescope') yield { place: ['out_of'], cause: '"out_of" needs "report: gradescope".' };
}
