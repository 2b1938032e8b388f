/** A generator must make the same input of the same seed, or one submission would have several grades. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import { inputsFor } from '../checks/probe-inputs.js';
import { GraderFault } from '../core/errors.js';
import type { Sandbox } from '../sandbox/run.js';
import { fault, type Remark, warning } from './trial.js';

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

/** srand(time(NULL)) repeats itself until then. */
export const nextSecond = (): Promise<void> => sleep(1020 - (Date.now() % 1000));

export async function checkGenerators(assignment: Assignment, sandbox: Sandbox): Promise<Remark[]> {
  const probes = itemsOf(assignment).filter((item) => item.kind === 'probe');
  const remarks = probes.map((item) =>
    checkGenerator(item, sandbox).catch((error) => {
      // The trial of the solution reports a generator that does not run.
      if (error instanceof GraderFault) return [];
      throw error;
    }),
  );
  return (await Promise.all(remarks)).flat();
}

async function checkGenerator(item: Item<'probe'>, sandbox: Sandbox): Promise<Remark[]> {
  const seeds = SEEDS.slice(0, item.tries);
  const generate = () => Promise.all(seeds.map((seed) => inputsFor(item, sandbox).generate(seed)));
  const first = await generate();
  await nextSecond();
  const second = await generate();
  const subject = `${item.generator.name}, the generator of "${item.id}",`;
  const unsteady = seeds.find((_, index) => first[index] !== second[index]);
  if (unsteady)
    return [
      fault(
        `${subject} printed two different inputs for the seed ${unsteady}, so a submission's grade could change from run to run. Seed its random numbers with its argument.`,
      ),
    ];
  if (seeds.length < SEEDS.length || new Set(first).size > 1) return [];
  return [warning(`${subject} printed the same input for the seeds 1 to ${seeds.length}. Its argument is the seed.`)];
}
