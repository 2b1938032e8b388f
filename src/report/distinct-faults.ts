/** The faults behind a submission's failed cases, each once, however many cases and items it shows in. */
import { type Assignment, type Item, isVisible } from '../assignment/assignment.js';
import type { CompilerFault } from '../checks/compile.js';
import type { Fault } from '../checks/kinds.js';
import type { Graded } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import {
  failedCases,
  faultsOfItem,
  type Location,
  type MeasuredCase,
  type Measurement,
  placeOf,
  type StoredFault,
  unpack,
} from '../core/measurement.js';
import type { SubmissionRecord } from '../core/record.js';
import type { Trace } from '../core/trace.js';
import type { Grade } from '../policy/finalize.js';
import { isConfirmed, type ScoredItem, scoredItems } from '../policy/score.js';
import { faultsOfCase } from './measured/cases.js';
import { causeOf } from './measured/causes.js';
import { isRunFault, isStopped } from './measured/faults.js';
import type { Additions } from './measured/index.js';
import { traceBlocks, tracesOf } from './measured/traces.js';

/** One sign of a fault: a failed case, or a fault of a whole item. */
export interface Sign {
  subject: MeasuredCase | StoredFault;
  /** The same, where it is a case. */
  failed?: MeasuredCase;
  /** What lay behind it, as far back as is known. */
  fault: Fault;
  at?: Location;
  trace?: Trace;
  why?: string;
}

export interface Occurrence extends Sign {
  scored: ScoredItem;
  measured: Measurement;
  points: number;
  /** No run shows this fault in the case. It only fails as do others that have it. */
  isAlike?: boolean;
}

export interface DistinctFault {
  /** The occurrence that shows it best. */
  example: Occurrence;
  occurrences: Occurrence[];
}

export const placeIn = (fault: Fault): Location | undefined => ('at' in fault ? fault.at : undefined);
export const isFromCompiler = (fault: Fault): fault is CompilerFault =>
  fault.kind === 'error' || fault.kind === 'warning';

function signsIn(assignment: Assignment, record: SubmissionRecord, { id }: Item, measured: Measurement): Sign[] {
  const traces = tracesOf(assignment, record, id);
  const causes = record.causes.filter((cause) => cause.id === id);
  const ofCases = measured.cases.flatMap((failed, index): Sign[] => {
    const { fault: own, cause } = faultsOfCase(failed, measured);
    const fault = cause ?? own;
    // A script may hide some of its own tests, and there is no starting from one of those.
    if (!fault || failed.standIn?.kind === 'hidden-test') return [];
    const trace = traces.find((each) => each.case === index);
    const inSource = causes.find((each) => each.case === index);
    const at = placeIn(fault) ?? trace?.at;
    const why = causeOf(fault, inSource);
    return [{ subject: failed, failed, fault, at, trace, why }];
  });
  return [
    ...faultsOfItem(measured).map((stored) => ({ subject: stored, fault: unpack<Fault>(stored), at: stored.at })),
    ...ofCases,
  ];
}

/** An item's values and causes, for where its feedback must stand alone. */
export function selfContained(
  assignment: Assignment,
  record: SubmissionRecord,
  item: Item,
  { measured }: Graded,
): Additions {
  const signs = new Map(measured && signsIn(assignment, record, item, measured).map((sign) => [sign.subject, sign]));
  return (subject) => {
    const { trace, why } = signs.get(subject) ?? {};
    return { traced: trace && traceBlocks(trace, record.sources), why };
  };
}

/** The visible items whose findings the student reads. Staff's decision takes the place of any other. */
export function readItems(grade: Grade): (ScoredItem & { finding: Graded })[] {
  return scoredItems(grade).filter((scored): scored is ScoredItem & { finding: Graded } => {
    const { item, finding, override } = scored;
    const stands = !override || (isConfirmed(scored) && !override.feedback);
    return isVisible(item) && stands && finding.state === 'graded' && !finding.notices?.length;
  });
}

function occurrencesIn(
  assignment: Assignment,
  { record }: Grade,
  scored: ScoredItem & { finding: Graded },
): Occurrence[] {
  const { measured, fraction } = scored.finding;
  if (!measured) return [];
  const signs = signsIn(assignment, record, scored.item, measured);
  const lost = scored.worth * (1 - fraction);
  const perCase = lost / failedCases(measured).length;
  // Later errors often only follow from the first, which therefore bears the loss.
  const first = signs.find(({ fault }) => fault.kind === 'error') ?? signs[0];
  // Beside cases, a file's error costs something only where a test lacked what the file defines.
  const isToBlame = measured.cases.length === 0 || signs.some(({ fault }) => fault.kind === 'not-defined');
  return signs.map((sign) => ({
    ...sign,
    scored,
    measured,
    points: sign.failed ? perCase : sign === first && isToBlame ? lost : 0,
  }));
}

/** Equal for two signs of one fault. */
function keyOf({ fault, at, trace }: Sign): string {
  const { name, declaredAt } = (!placeIn(fault) && trace?.neverSet) || {};
  if (declaredAt) return `never-set ${name} ${placeOf(declaredAt)}`;
  // One line's fault has other values in each case, and another name under each instrument.
  if (at && isRunFault(fault)) return `${fault.kind === 'leak' ? 'leak' : 'fault'} ${placeOf(at)}`;
  if (at && trace && !placeIn(fault)) return `${trace.event.kind} ${placeOf(at)}`;
  return 'slip' in fault && fault.slip ? fault.slip : JSON.stringify(fault);
}

const sortOf = (fault?: Fault) =>
  fault?.kind === 'output-differs' ? (fault.slip ?? fault.kind) : JSON.stringify(fault);

/** The same for a case and for each time that another item runs it again. */
const caseOf = ({ scored, failed }: Occurrence) => JSON.stringify([failed?.item ?? scored.item.id, failed?.name]);

/** Only an item's first few cases are looked into, so the others take their fault from a run that was. */
function keysOf(all: readonly Occurrence[]): Map<Occurrence, { key: string; isAlike?: boolean }> {
  const ofCases = all.filter(({ failed }) => failed);
  const likenessOf = ({ scored, failed, measured }: Occurrence) =>
    `${scored.item.id} ${failed && sortOf(faultsOfCase(failed, measured).fault)}`;
  const runs = groupBy(ofCases, caseOf);
  const located = groupBy(
    ofCases.filter(({ at }) => at),
    likenessOf,
  );

  function resolve(each: Occurrence): { key: string; isAlike?: boolean } {
    const { failed, fault, at } = each;
    if (!failed || at) return { key: keyOf(each) };
    const others = runs.get(caseOf(each))?.filter((other) => other.scored !== each.scored) ?? [];
    const original = fault.kind === 'could-not-be-checked' && others.find((other) => !other.failed?.item);
    if (original) return resolve(original);
    const hasCrashed = isStopped(fault) && (fault.end.kind === 'crashed' || fault.end.kind === 'by-sanitizer');
    const rerun = hasCrashed && others.find((other) => other.at && other.fault.kind !== 'leak');
    if (rerun) return { key: keyOf(rerun) };
    // They are few, unless each has a line of its own, and then none is asked about here.
    const [key, other] = new Set(located.get(likenessOf(each))?.map(keyOf));
    return key && !other ? { key, isAlike: true } : { key: keyOf(each) };
  }
  return new Map(all.map((each) => [each, resolve(each)]));
}

const found = new WeakMap<Grade, DistinctFault[]>();

/** Of the visible items alone, the one most worth fixing first: an error that stops the build, or else the costliest. */
export function distinctFaults(assignment: Assignment, grade: Grade): DistinctFault[] {
  const known = found.get(grade);
  if (known) return known;
  const keys = keysOf(readItems(grade).flatMap((scored) => occurrencesIn(assignment, grade, scored)));
  const faults = [...groupBy(keys, ([, { key }]) => key).values()].map((group): DistinctFault => {
    const occurrences = group.map(([each, { isAlike }]) => ({ ...each, isAlike }));
    const telling = ({ at, trace, failed }: Occurrence) =>
      4 * Number(Boolean(at)) + 2 * Number(Boolean(trace)) + Number(!failed || Boolean(failed.shown));
    return { occurrences, example: occurrences.reduce((best, each) => (telling(each) > telling(best) ? each : best)) };
  });
  const runs = groupBy(keys.keys(), caseOf);
  // A case with wrong output proves little while it also misuses memory, so that fault comes first.
  const isUndefined = ({ fault }: Occurrence) => isRunFault(fault) && fault.kind !== 'leak';
  const atStake = ({ occurrences }: DistinctFault) => {
    const spoiled = occurrences.filter(isUndefined).flatMap((each) => runs.get(caseOf(each)) ?? []);
    return pointsOf([...new Map([...occurrences, ...spoiled].map((each) => [each.subject, each])).values()]);
  };
  const ranked = faults.map((fault) => {
    const cents = Math.round(atStake(fault) * 100);
    const { example } = fault;
    return { fault, cents, stops: Number(cents > 0 && example.fault.kind === 'error'), hasLine: Number(!!example.at) };
  });
  ranked.sort((a, b) => b.stops - a.stops || b.cents - a.cents || b.hasLine - a.hasLine);
  const inOrder = ranked.map(({ fault }) => fault);
  found.set(grade, inOrder);
  return inOrder;
}

export const pointsOf = (occurrences: readonly Occurrence[]): number =>
  occurrences.reduce((sum, { points }) => sum + points, 0);
