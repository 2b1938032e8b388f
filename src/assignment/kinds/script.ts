import * as z from 'zod';
import type { Files } from '../../core/files.js';
import type { Limits } from '../../core/limits.js';
import { list, path, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import { runBase } from '../run-settings.js';

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('script'),
  run: z.union([text, z.array(z.string()).min(1)]),
  support: list(path).default([]),
});
type Spec = z.output<typeof schema>;

/** A script may compile and run the program many times. */
const SCRIPT_LIMITS: Limits = { time: 30, memory: 512, output: 16 };

export function load(
  spec: Spec,
  { place, files }: ItemContext,
): { command: string[]; support: Files<Buffer>; limits: Limits } {
  return {
    command: typeof spec.run === 'string' ? ['sh', '-c', spec.run] : ['env', '--', ...spec.run],
    support: files.sideBySide(spec.support, [...place, 'support']),
    limits: { ...SCRIPT_LIMITS, ...spec.limits },
  };
}
