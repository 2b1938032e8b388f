/** Where the model's answers are kept, so that the same work gets the same grade and is paid for once. */

import { join } from 'node:path';
import fs from 'fs-extra';
import * as z from 'zod';
import { Exchange } from '../core/exchange.js';
import { writeJsonAtomically } from '../core/files.js';
import { Judgment } from '../core/finding.js';
import type { AnswerStore } from '../judge/judge.js';

/** Beside the rubric. */
export const ANSWERS_FOLDER = '.rubricate/answers';

const Entry = z.object({ version: z.literal(1), judgment: Judgment, exchanges: z.array(Exchange) });

/** A cache that cannot be read or written costs a call, and never a grade. */
export function storeIn(folder: string, isFromThisRun = false): AnswerStore {
  const pathOf = (key: string) => join(folder, `${key}.json`);
  return {
    async recall(key) {
      if (!fs.existsSync(pathOf(key))) return undefined;
      return fs
        .readJson(pathOf(key))
        .then((data) => ({ ...Entry.parse(data), isFromThisRun }))
        .catch(() => undefined);
    },
    keep: (key, answer) => writeJsonAtomically(pathOf(key), { version: 1, ...answer }).catch(() => undefined),
  };
}

/** For when every question is to be asked afresh, and still not lost. */
export const writeOnly = (store: AnswerStore): AnswerStore => ({ ...store, recall: async () => undefined });
