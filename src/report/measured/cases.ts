/** One failed case in words, alone or with those that share its fault. */
import type { Item } from '../../assignment/assignment.js';
import type { Fault, StandIn, Subject } from '../../checks/kinds.js';
import { type Block, prose } from '../../core/finding.js';
import { type MeasuredCase, type Measurement, unpack } from '../../core/measurement.js';
import { listOf } from '../../core/text.js';
import { isRunFault, isStopped, tellFault } from './faults.js';
import { remark, showInput } from './listings.js';
import { type Beside, capitalised, type Told, type Words, wordsFor } from './words.js';

export const NOUNS: Record<Subject, string> = {
  cases: 'case',
  tests: 'test',
  memory: 'memory check',
  threads: 'thread check',
};

const STAND_INS: Words<StandIn, string> = {
  'hidden-test': 'a hidden test',
  'unnamed-test': 'a test',
  'numbered-test': ({ number }) => `test ${number}`,
  'end-of-tests': 'the run as a whole',
};

/** Such as `cases "a" and "b"`. A name is quoted, since it may be a number or a sentence. */
export function nameCases(cases: readonly MeasuredCase[], { headline }: Measurement, item?: Item, most = 8): string {
  const reruns = item && 'workloads' in item && item.workloads.length > 1 ? item.workloads : [];
  const named = cases.filter(({ name, standIn }) => name || !standIn);
  const names = named.map(({ name, item: from }) => {
    const label = reruns.find(({ id }) => id === from)?.label;
    // A case that the rubric leaves unnamed is called "case 2".
    const shown = /^case (\d+)$/.exec(name)?.[1] ?? `"${name}"`;
    return label ? `${shown} (${label})` : shown;
  });
  const standIns = cases.flatMap(({ name, standIn }) =>
    !name && standIn ? (wordsFor(STAND_INS, standIn, undefined) ?? 'a test') : [],
  );
  const noun = NOUNS[headline.values.of as Subject] ?? 'case';
  return `${named.length > 0 ? `${noun}${named.length > 1 ? 's' : ''} ` : ''}${listOf([...names, ...standIns], most)}`;
}

export const sayFailed = (names: string, brief = ''): Block => prose(`${capitalised(names)} failed. ${brief}`.trim());

export function faultsOfCase({ fault, cause }: MeasuredCase, { faults }: Measurement) {
  const [own, behind] = [fault, cause].map((index = -1) => faults[index] && unpack<Fault>(faults[index]));
  return { fault: own, cause: behind };
}

export const inputOf = ({ shown }: MeasuredCase): Block[] => {
  const { input } = (shown ?? {}) as Pick<Beside, 'input'>;
  return input ? showInput(input) : [];
};

/** `around` is what the finding itself does not hold. */
export function tellCase(failed: MeasuredCase, measured: Measurement, around: Partial<Beside> = {}): Told {
  const { fault, cause } = faultsOfCase(failed, measured);
  if (!fault) return [''];
  const [brief, ...details] = tellFault(fault, { ...failed.shown, cause, source: measured.source ?? {}, ...around });
  if (!failed.shown) return [brief];
  // Those two kinds find their own place for the explanation.
  if (!isStopped(fault) && !isRunFault(fault)) details.push(...(around.traced ?? []), ...remark(around.why));
  // The input of a case that is run again has been seen already, so there the fault's line comes first.
  return failed.item ? [brief, ...details, ...inputOf(failed)] : [brief, ...inputOf(failed), ...details];
}

/** A difference in output or a failed check is worth showing for each case. A crash at a known line is not. */
export function hasOwnEvidence(fault: Fault): boolean {
  if (fault.kind === 'wrong-exit-status') return fault.and !== undefined;
  return !isStopped(fault) && !isRunFault(fault) && !/^(could-not-be-checked|file-does-not-compile)$/.test(fault.kind);
}
