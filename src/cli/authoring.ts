import { chatFor } from '../api/chat.js';
import { type OpenServices, withServices } from '../api/services.js';
import type { Setup } from '../api/settings.js';
import type { Remark } from '../authoring/trial.js';
import { deadlineIn } from '../core/deadline.js';
import type { Services } from '../pipeline/assessment.js';
import { printable } from '../report/render.js';
import { interruption } from './exit.js';

/** An author waits for as long as it takes, but a request that stalls must still end. */
const DEFAULT_DEADLINE = 3600;

/** For commands that try the instructor's own files. Nothing comes from a cache, since that would prove nothing. */
export function withTrialServices<Result>(
  setup: Setup,
  sandbox: boolean,
  work: (services: Services & OpenServices) => Promise<Result>,
) {
  const { statedDeadline, deadlineSeconds } = setup.settings;
  return withServices(setup, { sandbox, signal: interruption() }, (services) => {
    const deadline = deadlineIn(statedDeadline ? deadlineSeconds : DEFAULT_DEADLINE, services.signal);
    return work({ ...services, deadline, chat: chatFor(setup, setup.assignment.model) });
  });
}

const MARKS = { ok: '✓', warning: 'Warning:', fault: '✗' };

export const remarksText = (remarks: readonly Remark[]): string =>
  printable(remarks.map(({ level, text }) => `${MARKS[level]} ${text.replace(/\n(?=.)/g, '\n    ')}`).join('\n'));
