/** What a script printed. */
import { excerpt } from '../../core/text.js';
import type { Run } from '../../sandbox/run.js';
import { excerptOf, type Shown } from '../shown.js';

/** The last lines are those that tell what went wrong. */
const lastLines = (output: Buffer, count: number) =>
  excerpt(output.toString().trimEnd().split('\n').slice(-count).join('\n'), count, 300);

export const messageIn = (text: string): Shown =>
  text.trim() ? { message: excerptOf(text.replaceAll('\r\n', '\n'), 40, 400) } : {};

export const endOfOutput = (stdout: Buffer): Shown =>
  stdout.length > 0 ? { stdout: { text: lastLines(stdout, 20) } } : {};

/** For staff. */
export const stderrOf = ({ stderr }: Run): string =>
  stderr.length > 0 ? ` Its standard error ends:\n${lastLines(stderr, 8)}` : '';
