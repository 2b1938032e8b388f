import * as z from 'zod';
import type { Limits } from '../../core/limits.js';
import { type CaseWeights, hasCases } from '../assignment.js';
import { filledList, text } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import type { Program } from '../program.js';
import { runBase } from '../run-settings.js';
import { MEASURED, type Needs } from '../traits.js';
import type { IoCase } from './io.js';
import type { Suite } from './unit.js';

export const traits = { ...MEASURED, hasTraces: true };

export const schema = z.strictObject({
  ...runBase,
  kind: z.literal('memory'),
  of: filledList(text),
  tool: z.enum(['sanitizers', 'valgrind', 'threads']).default('sanitizers'),
});
type Spec = z.output<typeof schema>;

/** The runs of an io or unit item, with the limits that they were written for. */
export type Workload = { id: string; limits: Limits; label: string } & ({ cases: IoCase[] } | { suites: Suite[] });

interface Details {
  workloads: Workload[];
  tool: Spec['tool'];
  program: Program;
  caseWeights?: CaseWeights;
  needs: Needs;
}

export const reruns = (spec: Spec): string[] => spec.of;

/** A memory item checks the program that its cases belong to, wherever it stands itself. */
export function load(spec: Spec, context: ItemContext): Details {
  const targets = spec.of.map(context.find).filter(hasCases);
  const program = targets[0]?.program ?? context.program;
  if (targets.some((target) => target.program !== program)) {
    throw new RubricProblem([...context.place, 'of'], 'these items test different programs. Give each a memory item.');
  }
  const workloads = targets.map((target) => ({
    id: target.id,
    label: target.title,
    limits: { ...target.limits, ...spec.limits, ...(spec.allow && { allow: spec.allow }) },
    ...(target.kind === 'io' ? { cases: target.cases } : { suites: target.suites }),
  }));
  const needs: Needs = {
    // valgrind stands in where LeakSanitizer cannot run.
    packages: ['valgrind'],
    instruments: spec.tool === 'threads' ? ['ThreadSanitizer'] : ['LeakSanitizer', 'valgrind'],
    permissions: workloads.flatMap(({ limits }) => limits.allow ?? []),
  };
  const caseWeights = targets.flatMap((target): CaseWeights => target.caseWeights ?? [[target.id]]);
  return { workloads, tool: spec.tool, program, caseWeights, needs };
}
