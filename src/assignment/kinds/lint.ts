import * as z from 'zod';
import type { Limits } from '../../core/limits.js';
import { fraction, itemBase, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import { limits } from '../run-settings.js';
import { MEASURED } from '../traits.js';

export const traits = { ...MEASURED, inherits: [...MEASURED.inherits, 'starter'] } as const;

export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('lint'),
  tool: z.enum(['clang-tidy', 'clang-format']),
  config: path,
  limits: limits.optional(),
  per_finding: fraction.positive().default(0.1),
});
type Spec = z.output<typeof schema>;

/** A tool, with the text of the course's configuration for it. */
export interface Linter {
  tool: Spec['tool'];
  config: string;
  /** For one run, which for clang-tidy is of one source file. */
  limits: Limits;
}

const LIMITS: Record<Spec['tool'], Limits> = {
  // Its analyser can take many times as long as the compiler, and its report is slow to parse.
  'clang-tidy': { time: 60, memory: 768, output: 2 },
  'clang-format': { time: 60, memory: 768, output: 16 },
};

export function load(spec: Spec, { place, files, starter }: ItemContext) {
  const config = files.text(spec.config, [...place, 'config']);
  const linter: Linter = { tool: spec.tool, config, limits: { ...LIMITS[spec.tool], ...spec.limits } };
  // Each tool would fall back on its own defaults, which differ from release to release.
  if (!/^[^#\n]*\w/m.test(config)) throw new RubricProblem([...place, 'config'], `"${spec.config}" is empty.`);
  const handedOut = files.sideBySide(starter, ['starter']);
  return { linter, perFinding: spec.per_finding, handedOut, needs: { packages: [spec.tool], linters: [linter] } };
}
