import { stretchesOf } from '../core/c-text.js';
import type { Project } from '../toolchain/project.js';
import { sourcesOf } from './edit.js';

const PRINTS_OR_READS = /(printf|puts|scanf|putchar)\s*\([\w\s,]*$|(<<|include)\s*$/;

/** What a program may look for in its input: its literals, apart from messages and formats. */
export function keywordsOf(project: Project): string {
  const stretches = [...sourcesOf(project).values()].flatMap(stretchesOf);
  return stretches
    .filter(
      ({ kind }, index) => kind === 'literal' && !PRINTS_OR_READS.test(stretches[index - 1]?.text.slice(-80) ?? ''),
    )
    .map(({ text }) => text.slice(1, -1).replace(/\\(?:(\W)|\w)/g, (_, mark = ' ') => mark))
    .join(' ');
}
