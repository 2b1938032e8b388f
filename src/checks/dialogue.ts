/** Holds what a program printed, between the lines that were typed to it, against a case's steps. */
import type { Expectation, Signal, Step } from '../assignment/kinds/io-steps.js';
import type { Files } from '../core/files.js';
import { shorten } from '../core/text.js';
import { END_OF_INPUT, type Run, SIGNAL_KEYS } from '../sandbox/run.js';
import { endingSignal } from '../toolchain/case.js';
import type { CaseRun } from '../toolchain/run-case.js';
import type { FailedCase } from './measured.js';
import { outputAsText } from './output/compare.js';
import type { Slip } from './output/diff.js';
import { ESCAPE, withoutEscapes } from './output/escapes.js';
import { checkOutput, expectedOf } from './output/expectation.js';
import { withSourceLettersInUtf8 } from './output/legacy-text.js';
import { endOfMatch } from './output/search.js';
import { type Excerpt, excerptOf } from './shown.js';

/** A point in a dialogue. */
export type Moment = { atStart: true } | { afterTyping: string } | { afterEndOfInput: true } | { afterSignal: Signal };

export type StepFault =
  | { kind: 'ended-without-waiting-for-input'; when: Moment }
  | { kind: 'ended-before-signal'; when: Moment; signal: Signal }
  | { kind: 'ended-by-signal'; signal: Signal }
  | { kind: 'not-printed'; when: Moment; expected: string; ended: boolean; slip?: Slip; beforeSignal?: Signal };

/** The last turns of a dialogue, since the end matters most. */
export interface Transcript {
  earlierLines: number;
  turns: { typed?: string; printed: Excerpt; endsLine: boolean }[];
}

export const TRANSCRIPT_LINES = 30;

const typedIn = (steps: readonly Step[]) =>
  steps.flatMap((step) => {
    if (step.kind === 'signal') return SIGNAL_KEYS[step.signal];
    return step.kind === 'send' ? step.line : step.kind === 'eof' ? END_OF_INPUT : [];
  });

function momentAfter(step: Extract<Step, { kind: 'send' | 'eof' | 'signal' }>): Moment {
  if (step.kind === 'signal') return { afterSignal: step.signal };
  return step.kind === 'eof' ? { afterEndOfInput: true } : { afterTyping: shorten(step.line, 40) };
}

export const typedLines = (steps: readonly Step[]): string => typedIn(steps).join('\n');

/** What was printed before the first input, and after each. */
export function turnsOf({ stdout, typedAt = [] }: Run): Buffer[] {
  return [0, ...typedAt].map((start, index) => stdout.subarray(start, typedAt[index]));
}

/** `turn` counts the inputs that came before it. What it `expected` is the first of its turn, or comes after others. */
type WrongStep = FailedCase & { turn: number; expected?: Expectation & { isFirst: boolean } };

/** The first step that went wrong. A crash or a time-out that cut the dialogue short is left to the caller. */
export function checkSteps(steps: readonly Step[], ran: CaseRun, sources: Files<Buffer>): WrongStep | undefined {
  const { run } = ran;
  const turns = turnsOf(run);
  const fatal = endingSignal(run, steps);
  const asText = (bytes: Buffer) => outputAsText(withSourceLettersInUtf8(bytes, sources));
  const hasEnded = run.ending.kind === 'exit' || (fatal !== undefined && ran.reachedEnd());
  const wasCutShort = !hasEnded && run.ending.kind !== 'waiting';
  let [turn, offset] = [0, 0];
  let when: Moment = { atStart: true };

  for (const [index, step] of steps.entries()) {
    const isLastTurn = turn === turns.length - 1;
    if (isLastTurn && wasCutShort) break;
    const ended = isLastTurn && hasEnded;
    if (step.kind !== 'expect') {
      if (ended && step.kind === 'signal')
        return { fault: { kind: 'ended-before-signal', when, signal: step.signal }, turn };
      if (ended) return { fault: { kind: 'ended-without-waiting-for-input', when }, turn };
      if (step.kind === 'waits') continue;
      when = momentAfter(step);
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
    const difference = mustBeAll && checkOutput({ when }, step.text, Buffer.from(rest), step, sources);
    const wrong = { turn, expected: { ...step, isFirst: offset === 0 } };
    if (difference) return { ...difference, ...wrong };
    const expected = step.text.toString();
    const next = steps.slice(index).find(({ kind }) => kind !== 'expect');
    const beforeSignal = next?.kind === 'signal' ? next.signal : undefined;
    return {
      fault: {
        kind: 'not-printed',
        when,
        expected: shorten(expected, 80),
        ended,
        slip: slipIn(step, rest),
        beforeSignal,
      },
      examine: () => expectedOf(expected, step),
      ...wrong,
    };
  }
  return fatal && wasCutShort ? { fault: { kind: 'ended-by-signal', signal: fatal }, turn } : undefined;
}

function slipIn({ text, comparison }: Expectation, output: string): Slip | undefined {
  const appears = (looser: Partial<typeof comparison>) =>
    endOfMatch(text.toString(), output, { ...comparison, ...looser }) !== undefined;
  if (appears({ ignoreCase: true })) return 'letter-case';
  return comparison.mode === 'lines' && appears({ mode: 'tokens' }) ? 'spacing' : undefined;
}

/** Up to the end of a turn. */
export function transcript(steps: readonly Step[], run: Run, lastTurn = Number.POSITIVE_INFINITY): Transcript {
  const typed = [undefined, ...typedIn(steps)];
  const escapesCount = steps.some(
    (step) => step.kind === 'expect' && (step.comparison.mode === 'exact' || step.text.includes(ESCAPE)),
  );
  const turns = turnsOf(run)
    .slice(0, lastTurn + 1)
    .map((output) => (escapesCount ? output.toString() : withoutEscapes(output.toString())))
    .map((output, index) => ({
      typed: typed[index],
      printed: excerptOf(output, TRANSCRIPT_LINES / 2),
      endsLine: output.endsWith('\n'),
    }));
  // Each turn takes a line at least, so those before these could never be shown.
  const earlier = turns.splice(0, turns.length - TRANSCRIPT_LINES - 1);
  const lineEnds = earlier.map(
    ({ typed, printed, endsLine }) =>
      (typed?.split('\n').length ?? 0) + printed.text.split('\n').length - 1 + +!!printed.moreLines + +endsLine,
  );
  return { earlierLines: lineEnds.reduce((sum, count) => sum + count, 0), turns };
}
