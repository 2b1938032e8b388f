// A class, each submission with 10 cases and 8 judged items.
import { join } from 'node:path';
import fs from 'fs-extra';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, doubler, doubling, measure } from './measure.js';

export async function timeClass(cwd, size) {
  const { env } = await slowEndpoint();
  await doubling(cwd, 10, 8);
  // Each is different, so that none is answered from the cache.
  for (let number = 0; number < size; number += 1)
    await fs.outputFile(join(cwd, `class/s${number}/main.c`), doubler(`value_${number}`));
  const run = await measure(process.execPath, [COMMAND, 'regrade', 'class', '--out', 'run'], { cwd, env });
  if (!run.stdout.includes(' 0 provisional')) throw new Error(`The grading went wrong: ${run.stdout}`);
  console.error(
    `  regrade: ${run.seconds.toFixed(1)} s, ${run.cpu.toFixed(1)} s of CPU, ${run.megabytes.toFixed(0)} MB`,
  );
  return run;
}
