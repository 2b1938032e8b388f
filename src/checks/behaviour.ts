/** What a program did on a case that it failed, in a form that is the same for every program that did the same. */
import type { Comparison, IoCase } from '../assignment/assignment.js';
import type { Files } from '../core/files.js';
import { hashOf } from '../core/hash.js';
import type { CaseBehaviour } from '../core/measurement.js';
import { VARIES } from '../core/text.js';
import type { CaseRun } from '../toolchain/run-case.js';
import { turnsOf } from './dialogue.js';
import type { Fault } from './kinds.js';
import { outputAsText, significantLines } from './output/compare.js';
import { withSourceLettersInUtf8 } from './output/legacy-text.js';

const behaviour = (facts: unknown, shows: CaseBehaviour['shows']): CaseBehaviour => ({
  digest: hashOf(facts).slice(0, 12),
  shows,
});

/** What the case's comparison lets pass makes no difference here either. */
function asCompared(text: string, { mode, ignoreCase }: Comparison): string {
  const folded = ignoreCase ? text.toLowerCase() : text;
  if (mode === 'tokens') return folded.trim().replace(/\s+/g, ' ');
  return mode === 'lines' ? significantLines(folded).join('\n') : folded;
}

/** `wrongTurn` is where a dialogue went wrong. What follows that was never looked at. */
export function behaviourOfRun(
  ioCase: IoCase,
  ran: CaseRun,
  sources: Files<Buffer>,
  wrongTurn?: number,
): CaseBehaviour {
  const { run } = ran;
  const asText = (bytes?: Buffer) =>
    bytes ? asCompared(outputAsText(withSourceLettersInUtf8(bytes, sources)), ioCase.comparison) : '';
  if (wrongTurn !== undefined) {
    const turns = turnsOf(run).map(asText);
    return behaviour(turns.slice(0, wrongTurn + 1), turns[wrongTurn]?.trim() ? 'values' : 'nothing');
  }
  // How much a stopped program had printed depends on its buffer and on the machine's speed.
  if (ran.isStoppedBySanitizer || run.ending.kind !== 'exit') return behaviour(run.ending, 'nothing');
  const isStdoutRead = ioCase.stdout || ioCase.checker || ioCase.steps;
  const files = [...ioCase.outputs.keys()].map((name) => run.files.get(name));
  const texts = [isStdoutRead && run.stdout, ioCase.stderr && run.stderr, ...files].map(asText);
  return behaviour([run.ending, texts], texts.some((text) => text.trim()) ? 'values' : 'nothing');
}

/** A plain `assert` tells which check failed, and not what the code gave. */
export function behaviourOfTest(fault: Fault): CaseBehaviour {
  if (fault.kind === 'assertion-false') return behaviour(fault, 'place');
  if (fault.kind !== 'check-failed') return behaviour([fault.kind, 'end' in fault && fault.end.kind], 'nothing');
  const said = `${fault.message} ${fault.detail}`.replace(VARIES, '').trim();
  return behaviour(said, said ? 'values' : 'nothing');
}
