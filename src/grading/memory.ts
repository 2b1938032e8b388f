/** Where the model's answers are kept, so that the same work gets the same grade and is paid for once. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { z } from 'zod';
import { writeJsonAtomically } from '../core/files.js';
import { StoredExchange, StoredJudgment } from '../core/stored.js';
import type { Memory } from '../judge/judge.js';

const Entry = z.object({ version: z.literal(1), judgment: StoredJudgment, exchanges: z.array(StoredExchange) });

/** A cache that cannot be read or written costs a call, and never a grade. */
export function memoryIn(folder: string): Memory {
  const pathOf = (key: string) => join(folder, `${key}.json`);
  return {
    recall: (key) =>
      fs
        .readJson(pathOf(key))
        .then(Entry.parse)
        .catch(() => undefined),
    keep: (key, answer) => writeJsonAtomically(pathOf(key), { version: 1, ...answer }).catch(() => undefined),
  };
}

/** Recalls from the first that knows, and keeps in all. */
export function combinedMemory(memories: readonly Memory[]): Memory {
  return {
    recall: async (key) => (await Promise.all(memories.map((memory) => memory.recall(key)))).find(Boolean),
    async keep(key, answer) {
      await Promise.all(memories.map((memory) => memory.keep(key, answer)));
    },
  };
}
