import { posix } from 'node:path';
import type { Files } from '../core/files.js';
import type { Job } from './run.js';

const searched = new WeakMap<Buffer, Map<string, boolean>>();

/** Whether any of the files holds a word, such as the name of a function that a program imports. */
export function mentions(files: Files, word: string): boolean {
  for (const content of files.values()) if (holds(content, word)) return true;
  return false;
}

/** Its command, or the `program` that valgrind or a script is given. Any other file may be mere input. */
export const programsIn = ({ command: [first = ''], files }: Job): Buffer[] =>
  [posix.normalize(first), 'program'].map((path) => files.get(path)).filter((content) => Buffer.isBuffer(content));

/** One program serves many runs, so the answer is kept. */
function holds(content: string | Buffer, word: string): boolean {
  if (typeof content === 'string') return content.includes(word);
  const answers = searched.get(content) ?? new Map<string, boolean>();
  const answer = answers.get(word) ?? content.includes(word);
  searched.set(content, answers.set(word, answer));
  return answer;
}
