import type { Item, MeasuredKind } from '../assignment/assignment.js';
import type { Outcome } from '../core/finding.js';
import type { Project } from '../toolchain/project.js';
import { checkCompile } from './compile.js';
import { checkGrowth } from './growth/check.js';
import { checkIo } from './io.js';
import { checkLint } from './lint.js';
import type { Measured } from './measured.js';
import { checkMemory } from './memory.js';
import { checkMutants } from './mutants.js';
import { checkProbe } from './probe.js';
import { checkRule } from './rule.js';
import { checkScript } from './script.js';
import { checkUnit } from './unit.js';

/** A growth that is too near the border is left to staff. */
type Found<Kind> = Kind extends 'growth' ? Outcome : Measured;

const CHECKS: { [Kind in MeasuredKind]: (item: Item<Kind>, project: Project) => Promise<Found<Kind>> } = {
  compile: checkCompile,
  io: checkIo,
  unit: checkUnit,
  memory: checkMemory,
  mutants: checkMutants,
  probe: checkProbe,
  growth: checkGrowth,
  rule: checkRule,
  lint: checkLint,
  script: checkScript,
};

/** Rejects with a GraderFault where the failure is ours. */
export function measure<Kind extends MeasuredKind>(item: Item<Kind>, project: Project): Promise<Found<Kind>> {
  return CHECKS[item.kind](item, project);
}
