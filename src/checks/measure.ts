import type { Item, MeasuredKind } from '../assignment/assignment.js';
import type { Project } from '../toolchain/project.js';
import { checkCompile } from './compile.js';
import { checkIo } from './io.js';
import { checkLint } from './lint.js';
import type { Measured } from './measured.js';
import { checkMemory } from './memory.js';
import { checkMutants } from './mutants.js';
import { checkProbe } from './probe.js';
import { checkRule } from './rule.js';
import { checkScript } from './script.js';
import { checkUnit } from './unit.js';

const CHECKS: { [Kind in MeasuredKind]: (item: Item<Kind>, project: Project) => Promise<Measured> } = {
  compile: checkCompile,
  io: checkIo,
  unit: checkUnit,
  memory: checkMemory,
  mutants: checkMutants,
  probe: checkProbe,
  rule: checkRule,
  lint: checkLint,
  script: checkScript,
};

/** Rejects with a GraderFault where the failure is ours. */
export function measure<Kind extends MeasuredKind>(item: Item<Kind>, project: Project): Promise<Measured> {
  return CHECKS[item.kind](item, project);
}
