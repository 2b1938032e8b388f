/** Looks for an input on which a program and the solution differ. */
import type { Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { Project } from '../toolchain/project.js';
import { notBuilt } from './compile.js';
import { tryCase } from './io.js';
import { type FailedCase, type Measured, measured, tally } from './measured.js';
import { inputsFor } from './probe-inputs.js';
import { SLOW_TRY, shrink } from './probe-shrink.js';

export type ProbeHeadline = { kind: 'failing-input-found' } | { kind: 'no-failing-input'; tried: number };

/** How the program fails on an input that counts. The program is known to build. */
export async function failureOn(item: Item<'probe'>, project: Project, input: string): Promise<FailedCase | undefined> {
  const inputs = inputsFor(item, project.sandbox);
  const ioCase = await inputs.caseFor(input);
  const failure = ioCase && (await tryCase(item, project, ioCase));
  return failure && (await inputs.counts(input)) ? failure : undefined;
}

export const isSlow = (failed: FailedCase | undefined): boolean =>
  failed?.fault.kind === 'program-stopped' && failed.fault.end.kind === 'timed-out';

/** The first of `candidates` that shows a difference, made as small as `valid` allows. */
export async function findCounterexample(item: Item<'probe'>, project: Project, candidates: readonly string[]) {
  const inputs = inputsFor(item, project.sandbox);
  for (const input of candidates) {
    let failure = await failureOn(item, project, input);
    if (!failure) continue;
    if (!item.valid) return { input, failure };
    const smallest = await shrink(input, async (smaller) => {
      const found = (await inputs.isValid(smaller)) ? await failureOn(item, project, smaller) : undefined;
      failure = found ?? failure;
      return { fails: found !== undefined, tries: isSlow(found) ? SLOW_TRY : 1 };
    });
    return { input: smallest, failure };
  }
  return undefined;
}

/** `propose` gives further inputs, where those of the generator show no difference. */
export async function checkProbe(
  item: Item<'probe'>,
  project: Project,
  propose?: (example: string) => Promise<string[]>,
): Promise<Measured> {
  const { output, diagnostics } = await project.executable('plain');
  if (!output) return notBuilt(diagnostics, project, 'probe');
  const inputs = inputsFor(item, project.sandbox);
  const generated = await inputs.generated();
  const example = await firstThatCounts(item, project, generated);
  let found = await findCounterexample(item, project, generated);
  if (!found && propose) {
    const proposed = await propose(example);
    const validity = await Promise.all(proposed.map((input) => inputs.isValid(input)));
    found = await findCounterexample(
      item,
      project,
      proposed.filter((_, index) => validity[index]),
    );
  }
  if (!found) return measured(1, { kind: 'no-failing-input', tried: generated.length });
  const results = [{ name: 'probe', weight: 1, failed: found.failure }];
  const tallied = await tally(results, { kind: 'failing-input-found' }, { own: project.own });
  return { ...tallied, fraction: 0, cases: undefined, counterexample: found.input };
}

/** Without one, the item would give full marks for nothing. */
async function firstThatCounts(
  item: Item<'probe'>,
  { sandbox }: Project,
  generated: readonly string[],
): Promise<string> {
  for (const input of generated) if (await inputsFor(item, sandbox).counts(input)) return input;
  throw new GraderFault(
    `No input from ${item.generator.name} counts: each is rejected by "valid", or the solution does not run it cleanly.`,
  );
}
