/** The one fault most worth fixing, which a student reads first. */

import { type Assignment, type Item, isVisible, programsOf } from '../assignment/assignment.js';
import type { Fault } from '../checks/kinds.js';
import { type Block, listing, prose } from '../core/finding.js';
import { groupBy } from '../core/group.js';
import { failedCases, type MeasuredCase, type Measurement } from '../core/measurement.js';
import type { Repair } from '../core/repair.js';
import { plural } from '../core/text.js';
import type { Grade } from '../policy/finalize.js';
import { goalOf, repairOf } from '../policy/repair.js';
import { type ScoredItem, scoredItems } from '../policy/score.js';
import {
  type DistinctFault,
  distinctFaults,
  isFromCompiler,
  type Occurrence,
  placeIn,
  pointsOf,
  readItems,
} from './distinct-faults.js';
import { faultsOfCase, inputOf, nameCases, sayFailed, tellCase } from './measured/cases.js';
import { explainDiagnostics } from './measured/compiler.js';
import { inFull, isStopped, tellFault } from './measured/faults.js';
import { measuredFeedback } from './measured/index.js';
import { traceBlocks } from './measured/traces.js';
import { sentences } from './measured/words.js';
import { repairNotice } from './repair.js';

export const START_HERE = 'Start here';

interface Start {
  fault: DistinctFault;
  /** A repair that the student may be told of, and the items that it makes pass. */
  repaired?: { repair: Repair; items: Item[] };
}

export function startOf(assignment: Assignment, grade: Grade): Start | undefined {
  const faults = distinctFaults(assignment, grade).filter(({ occurrences }) => pointsOf(occurrences) > 0);
  for (const program of assignment.repair?.show === 'none' ? [] : programsOf(assignment)) {
    const [repair, items] = [repairOf(assignment, grade.record, program), goalOf(assignment, program)];
    const fault = faults.find(({ occurrences }) => occurrences.some(({ scored }) => items.includes(scored.item)));
    if (repair?.outcome === 'passes' && repair.edits.length > 0 && fault) return { fault, repaired: { repair, items } };
  }
  return faults[0] && { fault: faults[0] };
}

function noticeOfRepairs(assignment: Assignment, grade: Grade): Block[] {
  const visible = scoredItems(grade).filter(({ item }) => isVisible(item));
  return repairNotice(grade.repairs, assignment.repair?.show ?? 'none', visible);
}

/** Nothing, where "Start here" tells of them. */
export const otherRepairs = (assignment: Assignment, grade: Grade): Block[] =>
  startOf(assignment, grade)?.repaired ? [] : noticeOfRepairs(assignment, grade);

export function startHere(assignment: Assignment, grade: Grade): Block[] {
  const start = startOf(assignment, grade);
  if (!start) return [];
  const [first, ...rest] = [
    ...(start.repaired ? noticeOfRepairs(assignment, grade) : []),
    ...explain(start.fault.example, grade),
  ];
  return [prose(`${START_HERE}: ${first?.text}`), ...rest, listing('This costs you', costsOf(start, grade).join('\n'))];
}

const TRIED = 'Your program goes wrong on an input that we tried.';

const PERHAPS_LATER =
  'The fault above is the first that a closer check of that case found. A program can run on past such a fault, so a later one may be what stopped it.';

/** These spoil no memory, and a build without a sanitizer mostly survives them. */
const mayRunOn = (fault: Fault) =>
  fault.kind === 'overflow' || fault.kind === 'undefined-behaviour' || ('access' in fault && fault.access === 'read');

const hasNamedCases = ({ headline }: Measurement) => headline.kind === 'cases-run';

/** What went wrong and where comes first, and then the case that shows it. */
function explain({ failed, fault, trace, why, measured, scored }: Occurrence, { record }: Grade): Block[] {
  const around = { traced: trace && traceBlocks(trace, record.sources), why };
  const source = measured.source ?? {};
  if (isFromCompiler(fault)) {
    const lead = fault.kind === 'error' ? 'Your code does not compile.' : 'The compiler warns about your code.';
    return [prose(lead), ...explainDiagnostics([fault], { source })];
  }
  if (!failed) {
    const [headline] = measuredFeedback({ state: 'graded', fraction: 0, measured }, scored.item);
    const lead = sentences(`Item ${titleOf(scored)}.`, headline?.text);
    return [prose(lead), ...inFull(tellFault(fault, { ...measured.shown, source }))];
  }
  const name = hasNamedCases(measured) ? nameCases([failed], measured, scored.item) : 'a run with an input of ours';
  if (!placeIn(fault)) {
    const [brief, ...details] = tellCase(failed, measured, around);
    return [hasNamedCases(measured) ? sayFailed(name, brief) : prose(sentences(TRIED, brief)), ...details];
  }
  const itself = inFull(tellFault(fault, { source, ...around }));
  const { fault: own, cause } = faultsOfCase(failed, measured);
  if (!cause) return [...itself, prose(`That happened in ${name}.`), ...inputOf(failed)];
  const hasCrashed = own && isStopped(own) && own.end.kind === 'crashed';
  const [brief, ...details] = tellCase(failed, measured, { cause: undefined, why: '' });
  return [
    ...itself,
    prose(sentences(`That happened in ${name}.`, brief, hasCrashed && mayRunOn(fault) && PERHAPS_LATER)),
    ...details,
  ];
}

/** A line for each item. */
function costsOf({ fault, repaired }: Start, grade: Grade): string[] {
  const occurrences = groupBy(fault.occurrences, ({ scored }) => scored);
  return readItems(grade).flatMap((scored) => {
    const { measured, fraction } = scored.finding;
    const own = occurrences.get(scored) ?? [];
    const isRepaired = repaired?.items.includes(scored.item) ?? false;
    if (!measured || fraction === 1 || (own.length === 0 && !isRepaired)) return [];
    const casesThat = (isAlike: boolean) =>
      own.flatMap((each): MeasuredCase | [] => (each.failed && Boolean(each.isAlike) === isAlike ? each.failed : []));
    const [cases, alike] = isRepaired ? [failedCases(measured), []] : [casesThat(false), casesThat(true)];
    if (!hasNamedCases(measured) || cases.length + alike.length === 0) return titleOf(scored);
    const parts = [
      cases.length > 0 && nameCases(cases, measured, scored.item),
      alike.length > 0 &&
        `perhaps ${cases.length > 0 ? `${alike.length} more` : plural(alike.length, 'case')} that fail${alike.length > 1 ? '' : 's'} in the same way`,
    ];
    return `${titleOf(scored)}: ${parts.filter(Boolean).join(', and ')}`;
  });
}

const titleOf = ({ number, item }: ScoredItem) => `${number} ${item.title}`;
