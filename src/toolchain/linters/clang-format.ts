/** Asks clang-format what it would change, and gathers that into runs of whole lines. */
import type { Linter } from '../../assignment/kinds/lint.js';
import { editSource } from '../../core/c-text.js';
import { isCFile } from '../../core/files.js';
import { decodeText } from '../../documents/decode.js';
import { exitedWith } from '../../sandbox/run.js';
import type { Project } from '../project.js';
import { failure, Lines, type LintFinding, runLinter, type Unseen } from './linter.js';

/** Text is in Latin-1 here, so that an offset is the tool's. */
interface Change {
  start: number;
  end: number;
  text: string;
}

const ARGUMENTS = ['--style=file', '--fallback-style=none', '--output-replacements-xml'];
const REPLACEMENT = /<replacement offset='(\d+)' length='(\d+)'>([^<]*)</g;
const ESCAPES: Record<string, string> = { '&#10;': '\n', '&#13;': '', '&lt;': '<', '&amp;': '&' };

/** Each byte keeps its place, so the changes apply to the file as it was written. */
const withoutSwitches = (source: string) => source.replace(/(?<=clang-format )off/g, 'ofF');

/** The tool guesses the language of a `.h` file, and a name such as CGPoint makes that Objective-C. */
const nameForTool = (path: string) => path.replace(/\.h$/, '.h.hpp');

export async function findLayoutFaults(linter: Linter, { sandbox, own }: Project): Promise<LintFinding[]> {
  const sources = [...own].filter(([path, content]) => isCFile(path) && content.length > 0);
  if (sources.length === 0) return [];
  const files = new Map(sources.map(([path, content]) => [nameForTool(path), editSource(content, withoutSwitches)]));
  const run = await runLinter(
    sandbox,
    linter,
    [...ARGUMENTS, ...sources.map(([path]) => `./${nameForTool(path)}`)],
    files,
  );
  const reports = run.stdout.toString('latin1').split('</replacements>').slice(0, -1);
  if (!exitedWith(run, 0) || reports.length !== sources.length) throw failure(linter, run);
  return sources.flatMap(([file, content], index) => {
    const source = content.toString('latin1');
    const changes = [...(reports[index] as string).matchAll(REPLACEMENT)].flatMap(
      ([, offset, length, escaped = '']) => {
        const text = escaped.replace(/&#?\w+;/g, (escaping) => ESCAPES[escaping] ?? escaping);
        return narrowed(source, { start: Number(offset), end: Number(offset) + Number(length), text }) ?? [];
      },
    );
    return findingsIn(file, source, new Lines(content), changes);
  });
}

/** The tool replaces all the space between two tokens, which may begin on a line that is right. */
function narrowed(source: string, { start, end, text }: Change): Change | undefined {
  const old = source.slice(start, end);
  if (old === text) return undefined;
  let [front, back] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (front < shorter && old[front] === text[front]) front += 1;
  while (front + back < shorter && old.at(-1 - back) === text.at(-1 - back)) back += 1;
  return { start: start + front, end: end - back, text: text.slice(front, text.length - back) };
}

function findingsIn(file: string, source: string, lines: Lines, changes: readonly Change[]): LintFinding[] {
  const runs: { first: number; last: number; changes: Change[] }[] = [];
  for (const change of changes) {
    const { start, end, text } = change;
    const dropsLines = text === '' && source[start - 1] === '\n' && source[end - 1] === '\n';
    const [first, last] = [lines.at(start), lines.at(dropsLines ? end - 1 : end)];
    const open = runs.at(-1);
    if (open && first <= open.last + 1) Object.assign(open, { last }).changes.push(change);
    else runs.push({ first, last, changes: [change] });
  }
  return runs.map(({ first, last, changes }) => {
    const pieces = changes.map(
      ({ start, text }, index) => source.slice(changes[index - 1]?.end ?? lines.startOf(first), start) + text,
    );
    const whole = pieces.join('') + source.slice(changes.at(-1)?.end, lines.startOf(last + 1));
    const [actual, expected] = [linesIn(source.slice(lines.startOf(first), lines.startOf(last + 1))), linesIn(whole)];
    return {
      kind: 'layout',
      at: { file, line: first },
      lines: actual.length,
      expected,
      unseen: unseenIn(actual, expected),
    };
  });
}

const linesIn = (text: string) => (text ? decodeText(Buffer.from(text, 'latin1')).replace(/\n$/, '').split('\n') : []);

/** A difference that a student could not see in the lines themselves. */
function unseenIn(actual: readonly string[], expected: readonly string[]): Unseen | undefined {
  const filled = (lines: readonly string[]) => lines.flatMap((line) => line.trimEnd() || []).join('\n');
  const hasTabs = (lines: readonly string[]) => lines.some((line) => /^ *\t/.test(line));
  if (filled(actual) === filled(expected)) {
    if (actual.length !== expected.length)
      return actual.length > expected.length ? 'extra-blank-lines' : 'missing-blank-line';
    return actual.join('') === expected.join('') ? 'missing-last-newline' : 'trailing-space';
  }
  if (hasTabs(actual) === hasTabs(expected)) return undefined;
  return hasTabs(actual) ? 'tabs-for-spaces' : 'spaces-for-tabs';
}
