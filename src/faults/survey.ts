/** Finds which instruments work on this machine, by giving each a program with a fault of its kind. */
import { GraderFault } from '../core/errors.js';
import type { Sandbox } from '../sandbox/run.js';
import { runJob } from '../toolchain/run-case.js';
import { COMPILER_LIMITS, gcc, VARIANT_FLAGS } from '../toolchain/toolchain.js';
import { sanitizers } from './sanitizers.js';
import { THREAD_SANITIZER } from './threads.js';
import { VALGRIND } from './valgrind.js';

const main = (body: string) =>
  `#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>\nint shared;\n` +
  `void *add(void *unused) { shared++; return unused; }\nint main(int count, char **words) { ${body} return 0; }\n`;
const USE_AFTER_FREE = main('char *block = malloc(count); free(block); block[0] = 1;');

const INSTRUMENTS = {
  AddressSanitizer: {
    source: USE_AFTER_FREE,
    instrument: sanitizers(false),
    report: /heap-use-after-free/,
  },
  UndefinedBehaviorSanitizer: {
    source: main('shared = 2147483647; shared += count;'),
    instrument: sanitizers(false),
    report: /signed integer overflow/,
  },
  LeakSanitizer: {
    source: main('while (count++ < 100) words[0] = malloc(8);'),
    instrument: sanitizers(true),
    report: /detected memory leaks/,
  },
  ThreadSanitizer: {
    source: main('pthread_t other; pthread_create(&other, 0, add, 0); usleep(50000); add(0); pthread_join(other, 0);'),
    instrument: THREAD_SANITIZER,
    report: /data race/,
  },
  valgrind: { source: USE_AFTER_FREE, instrument: VALGRIND, report: /Invalid write/ },
};

export type InstrumentName = keyof typeof INSTRUMENTS;

export async function works(sandbox: Sandbox, name: InstrumentName): Promise<boolean> {
  const { source, instrument, report } = INSTRUMENTS[name];
  try {
    const flags = VARIANT_FLAGS[instrument.variant];
    const { output } = await gcc(sandbox, [...flags, 'probe.c'], new Map([['probe.c', source]]));
    const job = output && { command: ['./probe'], files: new Map([['probe', output]]), limits: COMPILER_LIMITS };
    return job !== undefined && report.test((await runJob(sandbox, job, instrument)).errors);
  } catch (error) {
    if (error instanceof GraderFault) return false;
    throw error;
  }
}
