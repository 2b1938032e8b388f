/** Fails the image's build, where an instructor will see it, for what would otherwise fail on deadline night. */

import { sandboxFor } from '../api/sandbox.js';
import type { Setup } from '../api/setup.js';
import { searchesTextbook, textbookFor } from '../api/textbook.js';
import { isJudged, itemsOf, programsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { missingSetting } from '../model/open-chat.js';
import { exitedWith } from '../sandbox/run.js';
import { readStructure } from '../toolchain/analysis/structure.js';
import { describeAll } from '../toolchain/diagnostics.js';
import { COMPILER_LIMITS, gcc } from '../toolchain/toolchain.js';

const PROBE = '#include <stdio.h>\nint main(void) { return puts("ready") < 0; }\n';

export async function selfTest(setup: Setup): Promise<void> {
  const { assignment, settings, progress } = setup;
  const items = itemsOf(assignment);
  const { signal } = new AbortController();
  const sandbox = sandboxFor(setup, [], false, signal);
  try {
    for (const { flags, libs } of programsOf(assignment)) {
      // Flags may name the course's own files, which the probe does not have.
      const general = flags.filter((flag) => /^-(std|W|f|O|ansi|pedantic)/.test(flag));
      const built = await gcc(
        sandbox,
        [...general, '-w', 'probe.c', ...libs.map((name) => `-l${name}`)],
        new Map([['probe.c', PROBE]]),
      );
      if (!built.output) throw new GraderFault(`gcc cannot build a trivial program: ${describeAll(built.diagnostics)}`);
      const run = await sandbox.run({
        command: ['./probe'],
        files: new Map([['probe', built.output]]),
        limits: COMPILER_LIMITS,
      });
      if (!exitedWith(run, 0)) throw new GraderFault(`A trivial program fails in the sandbox: ${run.stderr}`);
    }
  } finally {
    await sandbox.close();
  }
  if (items.some(({ kind }) => kind === 'rule')) await readStructure([]);
  if (searchesTextbook(assignment)) {
    const retriever = await textbookFor(setup, signal).retriever();
    if (assignment.textbook?.embedder.provider === 'local') await retriever.search('function', 1);
  }
  const missing = items.some(isJudged) && missingSetting(settings.model);
  if (missing) progress.note(`Warning: judged items will be pending. ${missing}`);
  console.log('The self-test passed.');
}
