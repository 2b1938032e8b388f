// How long a class takes, and in how much memory. Usage: node bench/regrade.js [SIZE...]
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, doubler, doubling, measure } from './measure.js';

const { env } = await slowEndpoint();
for (const size of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [129, 1287]) {
  const cwd = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
  await doubling(cwd, 10, 8);
  // Each is different, so that none is answered from the cache.
  for (let number = 0; number < size; number += 1)
    await fs.outputFile(join(cwd, `class/s${number}/main.c`), doubler(`value_${number}`));
  const { seconds, megabytes, stdout } = await measure(
    process.execPath,
    [COMMAND, 'regrade', 'class', '--out', 'run'],
    { cwd, env },
  );
  console.log(
    `${size} submissions: ${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB. ${stdout.split('\n')[1]} The run is in ${cwd}.`,
  );
}
