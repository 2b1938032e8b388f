import * as z from 'zod';
import type { Limits } from '../../core/limits.js';
import { filledList, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import type { Program } from '../program.js';
import { runBase } from '../run-settings.js';
import type { IoCase } from './io.js';
import type { Suite } from './unit.js';

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('memory'),
  of: filledList(text),
  tool: z.enum(['sanitizers', 'valgrind', 'threads']).default('sanitizers'),
});
type Spec = z.output<typeof schema>;

/** The runs of an io or unit item, with the limits that they were written for. */
export type Workload = { limits: Limits; label: string } & ({ cases: IoCase[] } | { suites: Suite[] });

/** A memory item checks the program that its cases belong to, wherever it stands itself. */
export function load(
  spec: Spec,
  context: ItemContext,
): { workloads: Workload[]; tool: Spec['tool']; program: Program } {
  const targets = spec.of.map(context.find).filter((item) => item.kind === 'io' || item.kind === 'unit');
  const program = targets[0]?.program ?? context.program;
  if (targets.some((target) => target.program !== program)) {
    throw new RubricProblem([...context.place, 'of'], 'these items test different programs. Give each a memory item.');
  }
  const workloads = targets.map((target) => ({
    label: target.title,
    limits: { ...target.limits, ...spec.limits, ...(spec.allow && { allow: spec.allow }) },
    ...(target.kind === 'io' ? { cases: target.cases } : { suites: target.suites }),
  }));
  return { workloads, tool: spec.tool, program };
}
