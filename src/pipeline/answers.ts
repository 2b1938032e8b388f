/** Where the model's answers are kept, so that the same work gets the same grade and is paid for once. */

import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { Exchange } from '../core/exchange.js';
import { writeJsonAtomically } from '../core/files.js';
import { Judgment } from '../core/finding.js';
import type { Memory } from '../judge/judge.js';
import { type Audit, exchangesOf } from './audit.js';

/** Beside the rubric. */
export const ANSWERS_FOLDER = '.rubricate/answers';

const Entry = z.object({ version: z.literal(1), judgment: Judgment, exchanges: z.array(Exchange) });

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

/** What an earlier run of the same submission was told. */
export function memoryOf(audit: Audit | undefined): Memory {
  return {
    async recall(key) {
      const finding = [...(audit?.findings ?? []), audit?.summary].find((each) => each?.key === key);
      if (!audit || finding?.state !== 'graded' || !finding.judgment) return undefined;
      return { judgment: finding.judgment, exchanges: exchangesOf(audit, finding.id) };
    },
    async keep() {},
  };
}

export function asOwn(memory: Memory): Memory {
  return { ...memory, recall: (key) => memory.recall(key).then((answer) => answer && { ...answer, isOwn: true }) };
}

/** For when every question is to be asked afresh, and still not lost. */
export const writeOnly = (memory: Memory): Memory => ({ ...memory, recall: async () => undefined });

/** Recalls from the first that knows, and keeps in all. */
export function combinedMemory(memories: readonly Memory[]): Memory {
  return {
    async recall(key) {
      for (const memory of memories) {
        const answer = await memory.recall(key);
        if (answer) return answer;
      }
      return undefined;
    },
    async keep(key, answer) {
      await Promise.all(memories.map((memory) => memory.keep(key, answer)));
    },
  };
}
