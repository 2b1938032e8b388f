/** Finds which instruments work on this machine, by giving each a program with a fault of its kind. */
import { GraderFault } from '../core/errors.js';
import type { Job, Sandbox } from '../sandbox/run.js';
import { COMPILER_LIMITS, gcc, VARIANT_FLAGS, type Variant } from '../toolchain/toolchain.js';
import { MOST_STARTS } from './observe.js';
import { withSanitizers } from './sanitizers.js';
import { foundWrongLayout, withThreadSanitizer } from './threads.js';
import { withValgrind } from './valgrind.js';

const main = (body: string) =>
  `#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>\nint shared;\n` +
  `void *add(void *unused) { shared++; return unused; }\nint main(int count, char **words) { ${body} return 0; }\n`;
const USE_AFTER_FREE = main('char *block = malloc(count); free(block); block[0] = 1;');

interface Test {
  variant: Variant;
  source: string;
  instrument(job: Job): Job;
  report: RegExp;
}

const INSTRUMENTS = {
  AddressSanitizer: {
    variant: 'sanitized',
    source: USE_AFTER_FREE,
    instrument: (job) => withSanitizers(job, false),
    report: /heap-use-after-free/,
  },
  UndefinedBehaviorSanitizer: {
    variant: 'sanitized',
    source: main('shared = 2147483647; shared += count;'),
    instrument: (job) => withSanitizers(job, false),
    report: /signed integer overflow/,
  },
  LeakSanitizer: {
    variant: 'sanitized',
    source: main('while (count++ < 100) words[0] = malloc(8);'),
    instrument: (job) => withSanitizers(job, true),
    report: /detected memory leaks/,
  },
  ThreadSanitizer: {
    variant: 'threads',
    source: main('pthread_t other; pthread_create(&other, 0, add, 0); usleep(50000); add(0); pthread_join(other, 0);'),
    instrument: withThreadSanitizer,
    report: /data race/,
  },
  valgrind: { variant: 'debug', source: USE_AFTER_FREE, instrument: withValgrind, report: /Invalid write/ },
} satisfies Record<string, Test>;

export type Instrument = keyof typeof INSTRUMENTS;

export async function works(sandbox: Sandbox, name: Instrument): Promise<boolean> {
  const { variant, source, instrument, report } = INSTRUMENTS[name];
  try {
    const { output } = await gcc(sandbox, [...VARIANT_FLAGS[variant], 'probe.c'], new Map([['probe.c', source]]));
    if (!output) return false;
    const job = instrument({ command: ['./probe'], files: new Map([['probe', output]]), limits: COMPILER_LIMITS });
    for (let start = 1; start <= MOST_STARTS; start += 1) {
      const stderr = (await sandbox.run(job)).stderr.toString();
      if (!foundWrongLayout(stderr)) return report.test(stderr);
    }
  } catch (error) {
    if (!(error instanceof GraderFault)) throw error;
  }
  return false;
}
