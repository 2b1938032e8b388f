/** Shows a difference so that it cannot be missed, even where it is invisible. */
import { diffArrays } from 'diff';
import type { Comparison } from '../../assignment/assignment.js';
import { type Block, listing } from '../../core/finding.js';
import { escapeCharacter, plural } from '../../core/text.js';
import { type Difference, differenceWithin, type Side } from './compare.js';

const LINES_BEFORE = 2;
const LINES_AFTER = 8;
const WIDTH = 100;
const SYMBOLS = new Map([
  [' ', ['·', 'a space']],
  ['\t', ['→', 'a tab']],
  ['\r', ['␍', 'a carriage return']],
  ['\n', ['⏎', 'a newline']],
]);

export function showDifference(difference: Difference, comparison: Comparison, subject: string): Block {
  const { expected, actual } = difference;
  const characterAt = ({ lines, at }: Side) => lines[at.line]?.[at.column] ?? '';
  const [wanted, got] = [characterAt(expected), characterAt(actual)];
  const isSpacing = /\s/.test(wanted + got);
  // A Cyrillic "а" looks just like a Latin one.
  const mayLookAlike = /[^\0-\x7f]/.test(wanted + got);
  const legend = new Set<string>();
  const reveal = (text: string, isChanged: boolean) =>
    text.replace(/[^\p{L}\p{N}\p{P}\p{S}]/gu, (character) => {
      const [symbol, meaning] = SYMBOLS.get(character) ?? [];
      if (!symbol) return escapeCharacter(character);
      if (!(isChanged && isSpacing) && /[ \n]/.test(character)) return character.replace('\n', '');
      legend.add(`${symbol} is ${meaning}`);
      return symbol;
    });

  const from = Math.max(0, actual.at.column - WIDTH / 2);
  const row = (mark: string, line: string, start = 0) =>
    `${mark} ${start > 0 ? '…' : ''}${reveal(line.slice(start, start + WIDTH), mark !== ' ')}${line.length > start + WIDTH ? '…' : ''}`;
  const window = ({ lines, at }: Side) => lines.slice(at.line, at.line + LINES_AFTER);
  const comparator = (left: string, right: string) =>
    !differenceWithin(left.slice(0, 2000), right.slice(0, 2000), comparison);
  const [firstWanted, ...laterWanted] = window(expected);
  const [firstGot, ...laterGot] = window(actual);
  // Where a whole line is missing or extra, the rest still lines up.
  const isMissing = firstGot === undefined || (laterWanted[0] === firstGot && laterWanted[0] !== laterGot[0]);
  const isExtra =
    !isMissing && (firstWanted === undefined || (laterGot[0] === firstWanted && laterWanted[0] !== laterGot[0]));

  const rows = actual.lines
    .slice(Math.max(0, actual.at.line - LINES_BEFORE), actual.at.line)
    .map((line) => row(' ', line));
  if (isMissing) {
    rows.push(row('-', firstWanted ?? ''), '  ^ first difference: this line is missing here');
  } else if (isExtra) {
    rows.push(row('+', firstGot), '  ^ first difference: this line is extra');
  } else {
    const indent = [...row('+', firstGot.slice(0, actual.at.column), from)].length;
    const codes =
      mayLookAlike && wanted && got ? `: ${escapeCharacter(got)} in place of ${escapeCharacter(wanted)}` : '';
    const wantedFrom = Math.max(0, expected.at.column - WIDTH / 2);
    rows.push(
      row('-', firstWanted ?? '', wantedFrom),
      row('+', firstGot, from),
      `${' '.repeat(indent)}^ first difference${codes}`,
    );
  }
  const rest = diffArrays(isExtra ? window(expected) : laterWanted, isMissing ? window(actual) : laterGot, {
    comparator,
  });
  const isCut = [expected, actual].some(({ lines, at }) => lines.length > at.line + LINES_AFTER);
  // What differs at the edge of a cut window may only be the cut.
  const settled = isCut && rest.some(isShared) ? rest.slice(0, rest.findLastIndex(isShared) + 1) : rest;
  for (const change of settled) {
    rows.push(...change.value.map((line) => row(change.added ? '+' : change.removed ? '-' : ' ', line)));
  }
  if (isCut) rows.push(`… (${plural(expected.lines.length, 'line')} expected, ${actual.lines.length} in yours)`);
  return listing(`${subject} (${['- expected', '+ yours', ...legend].join(', ')})`, rows.join('\n'));
}

const isShared = (change: { added: boolean; removed: boolean }) => !change.added && !change.removed;

/** For where the expected text is not shown beside the student's: a difference in spacing, in words. */
export function describeSpacing({ expected, actual }: Difference): string | undefined {
  const rest = ({ lines, at }: Side) => lines[at.line]?.slice(at.column) ?? '';
  const [wanted, got] = [rest(expected), rest(actual)];
  const [wantedName, gotName] = [wanted, got].map((text) => SYMBOLS.get(text[0] ?? '')?.[1]);
  if (!wantedName && !gotName) return undefined;
  const atEnd = wanted.trim() === '' && got.trim() === '';
  const where = atEnd ? 'at its end' : `at character ${actual.at.column + 1}`;
  const line = `Your line ${actual.at.line + 1}`;
  const [gotSpace, wantedSpace] = [got, wanted].map((text) => text.length - text.trimStart().length);
  if (gotSpace === wantedSpace) return `${line} has ${gotName} ${where}, in place of ${wantedName}.`;
  return Number(gotSpace) > Number(wantedSpace)
    ? `${line} has ${gotName} too many ${where}.`
    : `${line} lacks ${wantedName} ${where}.`;
}

/** Names the slip where a looser reading would have passed. */
export function nearMiss(expected: string, actual: string): string | undefined {
  const squeezed = (text: string) => text.replace(/\s+/g, '');
  if (expected === `${actual}\n`) return 'Only the newline at the very end is missing.';
  if (squeezed(expected) === squeezed(actual)) return 'Only the spacing differs.';
  if (expected.trimEnd().toLowerCase() === actual.trimEnd().toLowerCase()) return 'Only the letter case differs.';
  if (squeezed(expected).toLowerCase() === squeezed(actual).toLowerCase())
    return 'Only spacing and letter case differ.';
  const sorted = (text: string) => text.trimEnd().split('\n').sort().join('\n');
  if (sorted(expected) === sorted(actual)) return 'The lines are right, but in another order.';
  // A beginner's commonest slip is a prompt such as "Enter a number".
  const extra = actual.trimEnd().slice(0, -expected.trim().length);
  if (expected.trim() && actual.trimEnd().endsWith(expected.trim()) && /\p{L}{2}.*[\s:]$/su.test(extra)) {
    return 'It ends as expected, but has extra text before that, such as a prompt. Print only what the assignment asks for.';
  }
  return undefined;
}
