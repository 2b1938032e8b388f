/**
 * Staff grade a random sample of the verdicts blind, which bounds how many of the others they would change.
 * The page and the stored file call that an audit.
 */
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fs from 'fs-extra';
import { sample } from 'simple-statistics';
import * as z from 'zod';
import { upperBound } from '../core/bound.js';
import { UsageError } from '../core/errors.js';
import { writeJsonAtomically } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import { onceEach } from '../core/once.js';
import { agree } from '../report/class/levels.js';
import type { BlindSampleView, ClassView } from '../report/class/view.js';
import { readStored } from './run.js';

const FILE = '.audits.json';
/** An item falls short where staff changed more than this share of its sampled verdicts. */
const TOLERATED = 0.05;

const BlindSample = z.object({
  drawn_at: z.string(),
  /** How many verdicts of each item it was drawn from. */
  population: z.record(z.string(), z.number()),
  /** Of every verdict in the class, to tell when the model has been asked again. */
  verdicts: z.string(),
  /** `answer` is staff's credit at the moment when the whole sample was graded, and the verdicts were still hidden. */
  sample: z.array(z.object({ name: z.string(), item: z.string(), judged: z.number(), answer: z.number().optional() })),
});
export type BlindSample = z.infer<typeof BlindSample>;
const Stored = z.object({ version: z.literal(1), audits: z.array(BlindSample) });

export function readBlindSamples(run: string): BlindSample[] {
  const path = join(run, FILE);
  const stored = readStored(Stored, path);
  if (!stored && fs.existsSync(path)) throw new UsageError(`${path} is damaged.`);
  return stored?.audits ?? [];
}

/** A decision changes no verdict, so this holds for as long as the view does. */
const hashOfVerdicts = onceEach(({ students }: ClassView) =>
  hashOf(
    students.map(({ name, cells }) => [
      name,
      cells.flatMap(({ judged, identical }) => (judged === undefined ? [] : [judged, identical])),
    ]),
  ),
);

export const drawSample = <Each>(
  population: readonly Each[],
  size: number,
  random = () => randomInt(2 ** 47) / 2 ** 47,
): Each[] => sample([...population], size, random);

/** The size is fixed here, and the sample cannot be drawn again until it is graded: either would void the bound. */
export async function drawBlindSample(run: string, view: ClassView, size: number): Promise<BlindSample[]> {
  const earlier = readBlindSamples(run);
  const current = blindSampleView(earlier, view);
  if (current && !current.result && !current.isOutOfDate) {
    // The same request, sent twice.
    if (current.size === size && current.open.length === size) return earlier;
    throw new UsageError('Finish the audit that is under way first.');
  }
  const verdicts = view.students.flatMap(({ name, cells }) =>
    cells.flatMap(({ judged, isDecided }, index) =>
      judged === undefined || isDecided ? [] : { name, item: view.items[index]?.id ?? '', judged },
    ),
  );
  if (size > verdicts.length) throw new UsageError(`Only ${verdicts.length} verdicts are left to draw from.`);
  const population = Object.fromEntries(
    view.items.map(({ id }) => [id, verdicts.filter(({ item }) => item === id).length]),
  );
  const drawn = {
    drawn_at: new Date().toISOString(),
    population,
    verdicts: hashOfVerdicts(view),
    sample: drawSample(verdicts, size),
  };
  await writeJsonAtomically(join(run, FILE), { version: 1, audits: [...earlier, drawn] });
  return [...earlier, drawn];
}

/** Once staff can see the verdicts, a change of mind is no longer blind. So a finished sample keeps its answers. */
export async function closeBlindSample(run: string, samples: BlindSample[], view: ClassView): Promise<BlindSample[]> {
  const drawn = samples.at(-1);
  if (!drawn || drawn.sample.some(({ answer }) => answer !== undefined)) return samples;
  const sample = answersTo(drawn, view);
  if (sample.some(({ answer }) => answer === undefined)) return samples;
  // Another process may have closed it, or drawn the next.
  const stored = readBlindSamples(run);
  if (!isDeepStrictEqual(stored, samples)) return closeBlindSample(run, stored, view);
  const closed = samples.with(-1, { ...drawn, sample });
  await writeJsonAtomically(join(run, FILE), { version: 1, audits: closed });
  return closed;
}

/** Until the sample is closed, staff's answers are their overrides. */
function answersTo({ sample }: BlindSample, { students, items }: ClassView): BlindSample['sample'] {
  const cells = new Map(students.map(({ name, cells }) => [name, cells]));
  return sample.map((each) => {
    const cell = cells.get(each.name)?.[items.findIndex(({ id }) => id === each.item)];
    return { ...each, answer: each.answer ?? (cell?.isDecided ? cell.credit : undefined) };
  });
}

/** Of the latest sample. */
export function blindSampleView(samples: readonly BlindSample[], view: ClassView): BlindSampleView | undefined {
  const drawn = samples.at(-1);
  if (!drawn) return undefined;
  const answers = answersTo(drawn, view).map(({ name, item, judged, answer }) => ({
    name,
    item,
    isOpen: answer === undefined,
    differs: !agree(view.items.find(({ id }) => id === item)?.levels ?? [], judged, answer ?? 0),
  }));
  const population = Object.values(drawn.population).reduce((sum, count) => sum + count, 0);
  const isOutOfDate = drawn.verdicts !== hashOfVerdicts(view);
  const open = isOutOfDate ? [] : answers.filter(({ isOpen }) => isOpen).map(({ name, item }) => ({ name, item }));
  const summary = { size: answers.length, population, open, earlier: samples.length - 1, isOutOfDate };
  if (isOutOfDate) return summary;
  if (open.length > 0) return { ...summary, hidden: answers.map(({ name, item }) => ({ name, item })) };

  const boundOn = (some: typeof answers, all: number) => {
    const differences = some.filter(({ differs }) => differs).length;
    return { differences, bound: upperBound(differences, some.length, all) };
  };
  const items = Object.entries(drawn.population).flatMap(([id, all]) => {
    const own = answers.filter(({ item }) => item === id);
    const { differences, bound } = boundOn(own, all);
    return all > 0
      ? {
          id,
          sampled: own.length,
          others: all - own.length,
          differences,
          bound,
          fallsShort: differences > TOLERATED * own.length,
        }
      : [];
  });
  return { ...summary, result: { ...boundOn(answers, population), items } };
}
