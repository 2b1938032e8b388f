/** Fails the image's build, where an instructor will see it, for what would otherwise fail on deadline night. */

import { sandboxFor } from '../api/sandbox.js';
import type { Setup } from '../api/setup.js';
import { searchesTextbook, textbookFor } from '../api/textbook.js';
import { isJudged, itemsOf } from '../assignment/assignment.js';
import { missingSetting } from '../model/open-chat.js';
import { prepareToolchain } from '../toolchain/prepare.js';

export async function selfTest(setup: Setup): Promise<void> {
  const { assignment, settings, progress } = setup;
  const items = itemsOf(assignment);
  const { signal } = new AbortController();
  const sandbox = sandboxFor(setup, [], false, signal);
  try {
    await prepareToolchain(sandbox, assignment);
  } finally {
    await sandbox.close();
  }
  if (searchesTextbook(assignment)) await textbookFor(setup, signal).retriever();
  const missing = items.some(isJudged) && missingSetting(settings.model);
  if (missing) progress.note(`Warning: judged items will be pending. ${missing}`);
  console.log('The self-test passed.');
}
