/** Puts the rubric's inquiries to the solution, once, and keeps its answers beside the rubric. */
import type { Assignment, Program } from '../assignment/assignment.js';
import { keepAnswers, readAnswers, type Witness } from '../assignment/witness.js';
import { type Inquiry, inquiriesOf } from '../checks/witness.js';
import { GraderFault } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import { onceEach } from '../core/once.js';
import type { Sandbox } from '../sandbox/run.js';
import { compilerVersion } from '../toolchain/version.js';
import { takeIn } from './intake.js';

export interface Testimony {
  stored: Witness;
  /** By item: why the solution could not be asked. */
  failures: Map<string, string>;
}

type Source<Seen = unknown> = (assignment: Assignment) => Inquiry<Seen>[];

const heard = onceEach((_: Assignment['criteria']) => new Map<Source, Promise<Testimony>>());

/** Without a `source`, it asks what the items need before they are measured. */
export function consultSolution(
  assignment: Assignment,
  sandbox: Sandbox,
  source: Source = inquiriesOf,
): Promise<Testimony> {
  const testimony = heard(assignment.criteria).get(source) ?? consult(assignment, sandbox, source(assignment));
  heard(assignment.criteria).set(source, testimony);
  return testimony;
}

/** For an inquiry that few submissions need, and that no item waits for. Rejects with a GraderFault. */
export async function answerFor<Seen>(
  assignment: Assignment,
  sandbox: Sandbox,
  source: Source<Seen>,
  program: Program,
): Promise<Seen | undefined> {
  const { stored, failures } = await consultSolution(assignment, sandbox, source);
  const { name = '', items = [] } = source(assignment).find((each) => each.program === program) ?? {};
  for (const id of items) if (failures.has(id)) throw new GraderFault(failures.get(id));
  return stored.answers[name]?.seen as Seen | undefined;
}

async function consult(assignment: Assignment, sandbox: Sandbox, inquiries: readonly Inquiry[]): Promise<Testimony> {
  const { folder, solutionPath, definitions } = assignment;
  const testimony: Testimony = { stored: { version: 1, answers: {} }, failures: new Map() };
  if (inquiries.length === 0) return testimony;
  const earlier = readAnswers(folder);
  if (!solutionPath) {
    // A zip has the answers that it was packed with.
    for (const { name, apply } of assignment.packed ? inquiries : [])
      if (earlier[name]?.seen !== undefined) apply?.(earlier[name].seen);
    return assignment.packed ? { ...testimony, stored: { version: 1, answers: earlier } } : testimony;
  }

  const intake = await takeIn(assignment, solutionPath, sandbox);
  const { answers } = testimony.stored;
  for (const { name, items, program, observe, mayChange, apply } of inquiries) {
    try {
      const solution = intake.project(program);
      const key = hashOf([
        VERSION,
        await compilerVersion(sandbox),
        items.map((id) => definitions.get(id)),
        solution.own,
      ]);
      const known = earlier[name];
      const stands = known?.key === key && !(known.seen !== undefined && mayChange?.(known.seen));
      answers[name] = stands ? known : { key, seen: await observe(solution) };
      if (answers[name].seen !== undefined) apply?.(answers[name].seen);
    } catch (error) {
      if (!(error instanceof GraderFault)) throw error;
      for (const id of items) testimony.failures.set(id, `The solution could not be tried. ${error.message}`);
    }
  }
  // A file that cannot be written costs time, and never a grade.
  if (Object.keys(answers).some((name) => answers[name] !== earlier[name]))
    await keepAnswers(folder, answers).catch(() => undefined);
  return testimony;
}
