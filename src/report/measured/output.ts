/** Shows a difference in output so that it cannot be missed, even where it is invisible. */
import type { Moment, StepFault } from '../../checks/dialogue.js';
import type { Diff, Slip, Spacing } from '../../checks/output/diff.js';
import type { OutputFault, Stream } from '../../checks/output/expectation.js';
import type { Shown } from '../../checks/shown.js';
import { type Block, listing } from '../../core/finding.js';
import { escapeCharacter, plural } from '../../core/text.js';
import { KEY_NAMES, listed, remark, textOf } from './listings.js';
import { type Beside, sentences, type Told, type Words } from './words.js';

const SYMBOLS = new Map([
  [' ', ['·', 'a space']],
  ['\t', ['→', 'a tab']],
  ['\r', ['␍', 'a carriage return']],
  ['\n', ['⏎', 'a newline']],
]);

const SLIPS: Record<Slip, string> = {
  'final-newline': 'Only the newline at the very end is missing.',
  spacing: 'Only the spacing differs.',
  'trailing-space': 'Only a space at the end of a line is wrong.',
  'letter-case': 'Only the letter case differs.',
  'spacing-and-letter-case': 'Only spacing and letter case differ.',
  'line-order': 'The lines are right, but in another order.',
  'extra-prompt':
    'It ends as expected, but has extra text before that, such as a prompt. Print only what the assignment asks for.',
};

export const OUTPUT_FAULTS: Words<OutputFault | StepFault, Told, Beside> = {
  'output-empty': (fault, shown) => [`${subjectOf(fault)} is empty.`, ...sideBySide(shown)],
  'output-wrong': (fault, shown) => [`${subjectOf(fault)} is not as expected.`, ...sideBySide(shown)],
  'output-unlike-pattern': (fault, shown) => [
    `${subjectOf(fault)} does not have the expected form.`,
    ...sideBySide(shown),
  ],
  'output-differs': ({ line, slip, ...stream }, { diff }) => [
    sentences(`${subjectOf(stream)} differs at line ${line}.`, slip && SLIPS[slip]),
    ...(diff ? [showDiff(diff, nameOf(stream))] : []),
  ],
  'ended-without-waiting-for-input': ({ when }) => [
    `${momentOf(when)} the program should have waited for input, but it ended.`,
  ],
  'ended-before-signal': ({ when, signal }) => [
    `${momentOf(when)} the program should have kept running until ${KEY_NAMES[signal]} was typed, but it ended.`,
  ],
  'ended-by-signal': ({ signal }) => [
    `${KEY_NAMES[signal]} ${signal === 'TSTP' ? 'suspended' : 'ended'} the program itself, which should have handled SIG${signal}.`,
  ],
  'not-printed': ({ when, ended, slip, beforeSignal }, shown) => [
    sentences(
      beforeSignal && !ended
        ? `${momentOf(when)} the program did not print what was expected before ${KEY_NAMES[beforeSignal]} was typed.`
        : `${momentOf(when)} the program ${ended ? 'ended' : 'waited for input'} without printing what was expected.`,
      slip && SLIPS[slip],
    ),
    ...showExpected(shown),
  ],
};

function momentOf(when: Moment): string {
  if ('afterTyping' in when) return `After ${JSON.stringify(when.afterTyping)} was typed,`;
  if ('afterSignal' in when) return `After ${KEY_NAMES[when.afterSignal]} was typed,`;
  return 'atStart' in when ? 'At the start,' : 'After the input ended,';
}

const nameOf = ({ file, onStderr }: Stream) => (file ? `The file ${file}` : onStderr ? 'Standard error' : 'The output');
const subjectOf = (stream: Stream) => (stream.when ? `${momentOf(stream.when)} the output` : nameOf(stream));

const showExpected = ({ expected, isPattern }: Shown) =>
  listed(isPattern ? 'Expected to match this pattern' : 'Expected', expected);

export function sideBySide(shown: Shown): Block[] {
  const { slip, spacing, actual } = shown;
  return [
    ...remark(sentences(slip && SLIPS[slip], spacing && describeSpacing(spacing))),
    ...showExpected(shown),
    listing('Yours', actual ? textOf(actual) : '(nothing)'),
  ];
}

function describeSpacing({ line, column, has, lacks }: Spacing): string {
  const [got, wanted] = [has, lacks].map((space) => space && (SYMBOLS.get(space)?.[1] ?? escapeCharacter(space)));
  const where = column ? `at character ${column}` : 'at its end';
  if (got && wanted) return `Your line ${line} has ${got} ${where}, in place of ${wanted}.`;
  return got ? `Your line ${line} has ${got} too many ${where}.` : `Your line ${line} lacks ${wanted} ${where}.`;
}

export function showDiff(diff: Diff, subject: string): Block {
  const { expected, actual, lineCounts } = diff;
  const [wanted, got] = diff.characters;
  const isSpacing = /\s/.test(wanted + got);
  const legend = new Set<string>();
  const row = (mark: string, text = '') =>
    `${mark} ${text.replace(/[^\p{L}\p{N}\p{P}\p{S}]/gu, (character) => {
      const [symbol, meaning] = SYMBOLS.get(character) ?? [];
      if (!symbol) return escapeCharacter(character);
      if (!(mark !== ' ' && isSpacing) && /[ \n]/.test(character)) return character.replace('\n', '');
      legend.add(`${symbol} is ${meaning}`);
      return symbol;
    })}`;

  const rows = diff.above.map((line) => row(' ', line));
  if (actual === undefined) {
    rows.push(row('-', expected), '  ^ first difference: this line is missing here');
  } else if (expected === undefined) {
    rows.push(row('+', actual), '  ^ first difference: this line is extra');
  } else {
    const indent = ' '.repeat([...row('+', diff.lead)].length);
    // A Cyrillic "а" looks just like a Latin one.
    const mayLookAlike = wanted && got && /[^\0-\x7f]/.test(wanted + got);
    const codes = mayLookAlike ? `: ${escapeCharacter(got)} in place of ${escapeCharacter(wanted)}` : '';
    rows.push(row('-', expected), row('+', actual), `${indent}^ first difference${codes}`);
  }
  rows.push(...diff.below.map(([mark, line]) => row(mark, line)));
  if (lineCounts) rows.push(`… (${plural(lineCounts[0], 'line')} expected, ${lineCounts[1]} in yours)`);
  return listing(`${subject} (${['- expected', '+ yours', ...legend].join(', ')})`, rows.join('\n'));
}
