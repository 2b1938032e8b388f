/** Whether a growth item's sizes can tell the allowed class from the next. The trial of the solution shows that it passes. */
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import type { Sample } from '../assignment/kinds/growth.js';
import { budgetOf, scaleFor } from '../checks/growth/check.js';
import { generate, inputIn } from '../checks/growth/samples.js';
import { classAfter, gapOf, LEAST_GAP } from '../checks/growth/scale.js';
import { decide, ends, pointsOf } from '../checks/growth/verdict.js';
import { consultSolution } from '../pipeline/witness.js';
import type { Sandbox } from '../sandbox/run.js';
import { nextSecond } from './generators.js';
import { fault, ok, type Remark, warning } from './trial.js';

/** Instructions for each step of the next class, in about the cheapest program of it: a sort, or a bare inner loop. */
const CHEAPEST = { sort: 40, loop: 2 };
/** What half a CPU counts in about 10 s. */
const QUICK_BUDGET = 2.5e9;

export async function checkGrowthItems(assignment: Assignment, sandbox: Sandbox): Promise<Remark[]> {
  const items = itemsOf(assignment).filter((item) => item.kind === 'growth');
  if (items.length === 0) return [];
  await consultSolution(assignment, sandbox);
  await nextSecond();
  // Without samples, the trial of the solution says why.
  const remarks = items.map((item) => (item.samples ? checkItem(item, item.samples, sandbox) : []));
  return (await Promise.all(remarks)).flat();
}

async function checkItem(item: Item<'growth'>, samples: Sample[][], sandbox: Sandbox): Promise<Remark[]> {
  const { id, generator, atMost } = item;
  const [counts = []] = samples;
  const [first, last] = ends(counts);
  const subject = `${generator.name}, the generator of "${id}",`;
  if (!inputIn(first).equals(await generate(item, sandbox, 1, first.size)))
    return [
      fault(
        `${subject} printed two different inputs for the seed 1, so a submission's grade could change from run to run. Seed its random numbers with its first argument.`,
      ),
    ];
  if (first.input === last.input)
    return [
      fault(
        `${subject} printed the same input for the sizes ${first.size} and ${last.size}. Its second argument is the size.`,
      ),
    ];

  const scale = scaleFor(item);
  const allowed = atMost === 'solution' ? "the solution's growth" : atMost;
  const classes = `${allowed} from ${classAfter(atMost) ?? 'the next class'}`;
  const unable = `The sizes of "${id}" cannot tell ${classes}`;
  if (gapOf(scale, first.size, last.size) < LEAST_GAP) {
    const spread = [2, 4, 8, 16, 32].find((step) => gapOf(scale, last.size / step ** 2, last.size) >= LEAST_GAP) ?? 32;
    const smallest = Math.max(Math.round(last.size / spread ** 2), 50);
    const sizes = [0, 1, 2].map((index) => smallest * spread ** index);
    return [fault(`${unable}: they lie too close together. Try [${sizes.join(', ')}].`)];
  }
  // A program like the solution, with one more line that is of the next class.
  const cost = atMost === 'n' ? CHEAPEST.sort : CHEAPEST.loop;
  const slower = counts.map((count) => ({ ...count, work: { ...count.work, slower: cost * scale.next(count.size) } }));
  const verdict = decide(slower, scale).verdict;
  if (verdict === 'within')
    return [
      fault(
        `${unable}: at size ${last.size}, such work is lost among the solution's ${ends(pointsOf(counts))[1].work} instructions. Raise "sizes".`,
      ),
    ];
  return [
    verdict === 'beyond'
      ? ok(`The sizes of "${id}" tell ${classes}.`)
      : warning(
          `The sizes of "${id}" barely tell ${classes}, so some slow programs will go to staff. Raise "sizes", and keep the input's numbers the same length at every size.`,
        ),
    ...(budgetOf(samples) > QUICK_BUDGET
      ? [warning(`On half a CPU, "${id}" may take over 10 s for a slow program. Lower "sizes".`)]
      : []),
  ];
}
