/** Holds what a program printed, between the lines that were typed to it, against a case's steps. */
import type { Expectation, Step } from '../assignment/kinds/io-steps.js';
import type { Files } from '../core/files.js';
import { type Block, listing } from '../core/finding.js';
import { excerpt, plural, shorten } from '../core/text.js';
import type { Run } from '../sandbox/run.js';
import { outputAsText } from './output/compare.js';
import { checkOutput } from './output/expectation.js';
import { withSourceLettersInUtf8 } from './output/legacy-text.js';
import { endOfMatch } from './output/search.js';
import type { Failure } from './tally.js';

const TRANSCRIPT_LINES = 30;

const inputsOf = (steps: readonly Step[]) => steps.filter((step) => step.kind === 'send' || step.kind === 'eof');
const nameOf = (step: Step) => (step.kind === 'send' ? step.line : 'end of input');

/** What was printed before the first input, and after each. */
function turnsOf({ stdout, typedAt = [] }: Run): Buffer[] {
  return [0, ...typedAt].map((start, index) => stdout.subarray(start, typedAt[index]));
}

/** `turn` counts the inputs that came before it. */
type WrongStep = Failure & { turn: number };

/** The first step that went wrong. A crash or a time-out that cut the dialogue short is left to the caller. */
export function checkSteps(steps: readonly Step[], run: Run, sources: Files<Buffer>): WrongStep | undefined {
  const turns = turnsOf(run);
  const asText = (bytes: Buffer) => outputAsText(withSourceLettersInUtf8(bytes, sources));
  const hasEnded = run.ending.kind === 'exit';
  const wasCutShort = !hasEnded && run.ending.kind !== 'waiting';
  let [turn, offset, when] = [0, 0, 'At the start,'];

  for (const [index, step] of steps.entries()) {
    const isLastTurn = turn === turns.length - 1;
    if (isLastTurn && wasCutShort) return undefined;
    const fail = (summary: string, blocks: Block[] = []): WrongStep => ({
      summary: `${when} ${summary}`,
      details: () => blocks,
      turn,
    });
    if (step.kind !== 'expect') {
      if (isLastTurn && hasEnded) return fail('the program should have waited for input, but it ended.');
      if (step.kind === 'waits') continue;
      when =
        step.kind === 'eof' ? 'After the input ended,' : `After ${JSON.stringify(shorten(step.line, 40))} was typed,`;
      [turn, offset] = [turn + 1, 0];
      continue;
    }

    const rest = asText(turns[turn] ?? Buffer.alloc(0)).slice(offset);
    const end = endOfMatch(asText(step.text), rest, step.comparison);
    const mustBeAll = step.comparison.mode === 'exact' && steps[index + 1]?.kind !== 'expect';
    if (end !== undefined && !(mustBeAll && end < rest.length)) {
      offset += end;
      continue;
    }
    const difference = mustBeAll && checkOutput('The output', step.text, Buffer.from(rest), step, sources);
    if (difference) return { ...difference, summary: `${when} t${difference.summary.slice(1)}`, turn };
    const then = isLastTurn && hasEnded ? 'ended' : 'waited for input';
    const failure = fail(`the program ${then} without printing what was expected.${slip(step, rest)}`, [
      expected(step),
    ]);
    return { ...failure, fact: `Expected ${JSON.stringify(shorten(step.text.toString(), 80))}.` };
  }
  return undefined;
}

function expected({ text, show, comparison }: Expectation): Block {
  const label = comparison.mode === 'regex' && !show ? 'Expected to match this pattern' : 'Expected';
  return listing(label, excerpt(show ?? text.toString()));
}

function slip({ text, comparison }: Expectation, output: string): string {
  const appears = (looser: Partial<typeof comparison>) =>
    endOfMatch(text.toString(), output, { ...comparison, ...looser }) !== undefined;
  if (appears({ ignoreCase: true })) return ' Only the letter case differs.';
  return comparison.mode === 'lines' && appears({ mode: 'tokens' }) ? ' Only the spacing differs.' : '';
}

/** As it looked on a terminal, up to the end of a turn. Of a long one the end matters most. */
export function transcript(steps: readonly Step[], run: Run, lastTurn = Number.POSITIVE_INFINITY): Block {
  const typed = ['', ...inputsOf(steps).map((step) => `‹${nameOf(step)}›\n`)];
  const lines = turnsOf(run)
    .slice(0, lastTurn + 1)
    .map((output, index) => {
      const text = output.toString();
      return typed[index] + excerpt(text, TRANSCRIPT_LINES / 2) + (text.endsWith('\n') ? '\n' : '');
    })
    .join('')
    .trimEnd()
    .split('\n');
  const earlier = lines.length - TRANSCRIPT_LINES;
  const shown = [...(earlier > 0 ? [`… ${plural(earlier, 'earlier line')}`] : []), ...lines.slice(-TRANSCRIPT_LINES)];
  return listing('What happened (we typed the text between ‹ and ›)', shown.join('\n') || '(nothing was printed)');
}

export function typedLines(steps: readonly Step[]): string {
  return inputsOf(steps).map(nameOf).join('\n');
}
