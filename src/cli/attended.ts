import { chatFor } from '../api/chat.js';
import { sandboxFor } from '../api/sandbox.js';
import type { Setup } from '../api/setup.js';
import { textbookFor } from '../api/textbook.js';
import type { Remark } from '../authoring/trial.js';
import { deadlineIn } from '../core/deadline.js';
import { combinedMemory } from '../pipeline/answers.js';
import type { Services } from '../pipeline/grading.js';
import { printable } from '../report/render.js';
import { interruption } from './exit.js';

/** An author waits for as long as it takes, but a request that stalls must still end. */
const DEFAULT_DEADLINE = 3600;

/** For commands that try the instructor's own files. Nothing comes from a cache, since that would prove nothing. */
export async function withServices<Result>(
  setup: Setup,
  unconfined: boolean,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { statedDeadline, deadlineSeconds } = setup.settings;
  const deadline = deadlineIn(statedDeadline ? deadlineSeconds : DEFAULT_DEADLINE, interruption());
  const sandbox = sandboxFor(setup, [], unconfined, deadline.signal);
  const { retriever } = textbookFor(setup, deadline.signal);
  try {
    return await work({
      sandbox,
      retriever,
      deadline,
      chat: chatFor(setup, setup.assignment.model),
      memory: combinedMemory([]),
    });
  } finally {
    await sandbox.close();
  }
}

const MARKS = { ok: '✓', warning: 'Warning:', fault: '✗' };

export const remarksText = (remarks: readonly Remark[]): string =>
  printable(remarks.map(({ level, text }) => `${MARKS[level]} ${text.replace(/\n(?=.)/g, '\n    ')}`).join('\n'));
