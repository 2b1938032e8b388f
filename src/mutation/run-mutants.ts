/** Puts many mutants through one case in a single run of the sandbox. native/schemata/run-mutants.c is the other half. */
import type { Job, Run } from '../sandbox/run.js';
import type { Schemata } from './schemata.js';

export interface MutantRun {
  run: Run;
  steps: number;
  /** For the program as it is: 1 for each site that it reached. */
  reached: Buffer;
}

export interface Bounds {
  steps: number;
  /** Of output. */
  bytes: number;
}

/** For a program whose cost is not known yet. */
export const FIRST_BOUNDS: Bounds = { steps: 2_000_000, bytes: 1 << 20 };

/** Generous bounds for a mutant, from the steps that the original took and the bytes that it printed. */
export const boundsAfter = (steps: number, bytes: number): Bounds => ({
  steps: 3000 + 4 * steps + 40 * bytes,
  bytes: 200 + 3 * bytes,
});

const LIMITS = { time: 60, wall: 60, output: 64 };

/** Runs the program without any mutation. */
export async function runOriginal(schemata: Schemata, job: Job, bounds = FIRST_BOUNDS): Promise<MutantRun | undefined> {
  return (await runMutants(schemata, job, [0], bounds)).get(0);
}

/** By each mutant's id. One that ended the whole batch has no entry, and nor have those after it. */
export async function runMutants(
  { sandbox, siteCount }: Schemata,
  job: Job,
  ids: readonly number[],
  { steps, bytes }: Bounds,
): Promise<Map<number, MutantRun>> {
  if (ids.length === 0) return new Map();
  const names = job.collect ?? [];
  const plan = [steps, bytes, siteCount, names.length, ids.length, ...ids, ...names].join('\n');
  const { stdout, used } = await sandbox.run({
    ...job,
    files: new Map([...job.files, ['.rubricate-plan', plan]]),
    collect: [],
    limits: { ...job.limits, ...LIMITS },
  });

  let offset = 0;
  function readNumber(): number {
    offset += 8;
    return offset <= stdout.length ? stdout.readDoubleLE(offset - 8) : Number.NaN;
  }
  function readBytes(): Buffer | undefined {
    const length = readNumber();
    if (!(length >= 0)) return undefined;
    offset += Math.ceil(length);
    return stdout.subarray(offset - length, offset);
  }
  const results = new Map<number, MutantRun>();
  for (const id of ids) {
    const [status, taken, reached, printed] = [readNumber(), readNumber(), readBytes(), readBytes()];
    const files = new Map(names.flatMap((name) => [readBytes() ?? []].flat().map((content) => [name, content])));
    if (!reached || !printed || offset > stdout.length) break;
    const ending = status < 0 ? ({ kind: 'cpu' } as const) : ({ kind: 'exit', status } as const);
    results.set(id, { run: { ending, stdout: printed, stderr: Buffer.alloc(0), files, used }, steps: taken, reached });
  }
  return results;
}
