import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import type { Chat } from '../model/chat.js';
import { openChat } from '../model/open-chat.js';
import type { Setup } from './settings.js';

const DEFAULT_CONCURRENCY = 16;

export function chatFor(
  { settings, progress }: Omit<Setup, 'assignment'>,
  model: Partial<Assignment['model']> = {},
): Chat {
  const { params = {}, rate, concurrency = DEFAULT_CONCURRENCY } = model;
  return openChat({
    ...settings.model,
    params,
    concurrency,
    rate,
    modelsFolder: join(settings.cacheFolder, 'models'),
    hubUrl: settings.hubUrl,
    progress,
  });
}
