/** A case's input, what a program printed, and the student's own lines. */
import type { Signal } from '../../assignment/kinds/io-steps.js';
import { TRANSCRIPT_LINES, type Transcript } from '../../checks/dialogue.js';
import type { Excerpt, Input } from '../../checks/shown.js';
import { type Block, listing, prose } from '../../core/finding.js';
import { type Location, placeOf } from '../../core/measurement.js';
import { excerpt, plural } from '../../core/text.js';
import { END_OF_INPUT, SIGNAL_KEYS } from '../../sandbox/run.js';
import type { Beside } from './words.js';

export const textOf = ({ text, moreLines }: Excerpt): string =>
  moreLines ? `${text}\n… ${plural(moreLines, 'more line')}` : text;

export const listed = (label: string, part: Excerpt | undefined): Block[] =>
  part ? [listing(label, textOf(part))] : [];

export const remark = (text: string | false | undefined): Block[] => (text ? [prose(text)] : []);

export function quoteSource(at: Location | undefined, { source }: Beside, { withLineBefore = false } = {}): Block[] {
  if (!at || source[placeOf(at)] === undefined) return [];
  const numbered = (withLineBefore ? [at.line - 1, at.line] : [at.line]).flatMap((line) => {
    const text = source[placeOf({ ...at, line })];
    return text === undefined ? [] : `${String(line).padStart(4)} | ${text}`;
  });
  return [listing(at.file, excerpt(numbered.join('\n')))];
}

export const KEY_NAMES: Record<Signal, string> = { INT: 'Ctrl-C', TSTP: 'Ctrl-Z', QUIT: 'Ctrl-\\' };

const KEYS = new Map([
  [END_OF_INPUT, 'end of input'],
  ...Object.entries(SIGNAL_KEYS).map(([signal, key]) => [key, KEY_NAMES[signal as Signal]] as const),
]);

const typedText = (typed: string) => [...typed].map((key) => KEYS.get(key) ?? key).join('');

export function showInput({ args, env, stdin, files, typed, transcript }: Input): Block[] {
  const blocks = [
    ...listed('Arguments', args),
    ...listed('Environment', env),
    ...listed('Input', stdin),
    ...files.flatMap(([name, content]) => listed(`The file ${name}`, content)),
    ...listed('What we typed', typed && { ...typed, text: typedText(typed.text) }),
    ...(transcript ? [showTranscript(transcript)] : []),
  ];
  return blocks.length > 0 ? blocks : [prose('The input is empty.')];
}

/** As it looked on a terminal. */
function showTranscript({ turns, earlierLines }: Transcript): Block {
  const texts = turns.map(
    ({ typed, printed, endsLine }) =>
      `${typed === undefined ? '' : `‹${typedText(typed)}›\n`}${textOf(printed)}${endsLine ? '\n' : ''}`,
  );
  const lines = texts.join('').trimEnd().split('\n');
  const earlier = earlierLines + lines.length - TRANSCRIPT_LINES;
  const shown = [...(earlier > 0 ? [`… ${plural(earlier, 'earlier line')}`] : []), ...lines.slice(-TRANSCRIPT_LINES)];
  return listing('What happened (we typed the text between ‹ and ›)', shown.join('\n') || '(nothing was printed)');
}
