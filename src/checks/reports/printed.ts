/** What a script printed. */
import { excerpt } from '../../core/text.js';
import type { Run } from '../../sandbox/run.js';
import { type Excerpt, excerptOf, type Shown } from '../shown.js';

/** The last lines are those that tell what went wrong. */
const lastLines = (output: Buffer, count: number) =>
  excerpt(output.toString().trimEnd().split('\n').slice(-count).join('\n'), count, 300);

export const messageIn = (text: string): Shown =>
  text.trim() ? { message: excerptOf(text.replaceAll('\r\n', '\n'), 40, 400) } : {};

export const endOfOutput = (stdout: Buffer): Shown =>
  stdout.length > 0 ? { stdout: { text: lastLines(stdout, 20) } } : {};

/** A build's errors come first, and a driver's result comes last. */
export function bothEnds(text: string): Excerpt {
  const lines = text.trimEnd().split(/\r?\n/);
  const kept = lines.length > 40 ? [...lines.slice(0, 15), '…', ...lines.slice(-24)] : lines;
  return excerptOf(kept.join('\n'), 40, 400);
}

/** For staff. */
export const stderrOf = ({ stderr }: Run): string =>
  stderr.length > 0 ? ` Its standard error ends:\n${lastLines(stderr, 8)}` : '';

/** For staff. */
export const outputOf = ({ stdout }: Run): string =>
  stdout.length > 0 ? ` Its output ends:\n${lastLines(stdout, 8)}\n` : '';
