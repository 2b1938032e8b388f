import * as z from 'zod';
import { fraction, itemBase, path } from '../fields.js';
import type { ItemContext } from '../items.js';
import { RubricProblem } from '../problems.js';
import { MEASURED } from '../traits.js';

export const traits = { ...MEASURED, inherits: [...MEASURED.inherits, 'starter'] } as const;

export const schema = z.strictObject({
  ...itemBase,
  kind: z.literal('lint'),
  tool: z.enum(['clang-tidy', 'clang-format']),
  config: path,
  per_finding: fraction.positive().default(0.1),
});
type Spec = z.output<typeof schema>;

/** A tool, with the text of the course's configuration for it. */
export interface Linter {
  tool: Spec['tool'];
  config: string;
}

export function load(spec: Spec, { place, files, starter }: ItemContext) {
  const linter: Linter = { tool: spec.tool, config: files.text(spec.config, [...place, 'config']) };
  // Each tool would fall back on its own defaults, which differ from release to release.
  if (!/^[^#\n]*\w/m.test(linter.config)) throw new RubricProblem([...place, 'config'], `"${spec.config}" is empty.`);
  const handedOut = files.sideBySide(starter, ['starter']);
  return { linter, perFinding: spec.per_finding, handedOut, needs: { packages: [spec.tool], linters: [linter] } };
}
