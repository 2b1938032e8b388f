/** Shows what a script printed. */
import { type Block, listing } from '../../core/finding.js';
import { excerpt } from '../../core/text.js';
import type { Run } from '../../sandbox/run.js';

export const percent = (fraction: number) => `${Math.floor(fraction * 1000 + 1e-6) / 10}%`;
export const says = (message: string): Block[] =>
  message.trim() ? [listing('The check says', excerpt(message.replaceAll('\r\n', '\n'), 40, 400))] : [];

/** The last lines are those that tell what went wrong. */
export const endOf = (output: Buffer, lines = 8) =>
  excerpt(output.toString().trimEnd().split('\n').slice(-lines).join('\n'), lines, 300);
export const stderrOf = ({ stderr }: Run) => (stderr.length > 0 ? ` Its standard error ends:\n${endOf(stderr)}` : '');
export const printedSoFar = (stdout: Buffer): Block[] =>
  stdout.length > 0 ? [listing('The last lines that it printed', endOf(stdout, 20))] : [];
