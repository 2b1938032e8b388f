/** Looks in the student's source for the cause of each fault that has a line. No grade or key depends on it. */
import { type Item, isMeasured } from '../assignment/assignment.js';
import type { Fault } from '../checks/kinds.js';
import { causeInSource, mayHaveCause, type Symptom } from '../checks/source-causes.js';
import { unpack } from '../core/measurement.js';
import type { SubmissionRecord } from '../core/record.js';
import { sourcesOf } from '../mutation/edit.js';
import { withOutlines } from '../mutation/outline.js';
import type { Assessment } from './assessment.js';

/** Parsing cannot be interrupted, and no first-year program comes near this. */
const LARGEST_FILE = 200_000;

/** By the index of the case. Only the cases that are told in full need one. */
function symptomsIn({ findings, traced = [] }: SubmissionRecord, { id }: Item): [number, Symptom][] {
  const finding = findings.get(id);
  const { cases = [], faults = [] } = (finding?.state === 'graded' && finding.measured) || {};
  return cases.flatMap(({ fault, cause, shown }, index): [number, Symptom][] => {
    const stored = shown && faults[cause ?? fault ?? -1];
    const trace = traced.find((each) => each.id === id)?.traces.find((each) => each.case === index);
    // The debugger's own run may have met a fault that the case's run did not show.
    const found = trace?.event.kind === 'fault' ? (trace.event.found as Fault | undefined) : undefined;
    const seen = stored?.at
      ? { at: stored.at }
      : trace && { at: trace.at, event: found ? undefined : trace.event.kind };
    const symptom = stored && seen && { fault: found ?? unpack<Fault>(stored), ...seen };
    return symptom && mayHaveCause(symptom) ? [[index, symptom]] : [];
  });
}

export async function findCauses({ items, record, intake }: Assessment): Promise<void> {
  for (const item of items.filter(isMeasured)) {
    const symptoms = symptomsIn(record, item);
    if (symptoms.length === 0) continue;
    const project = intake.project(item.program);
    const files = symptoms.flatMap(([, { at, fault }]) => [at.file, 'allocatedAt' in fault && fault.allocatedAt?.file]);
    const sources = [...sourcesOf(project)].filter(
      ([path, text]) => files.includes(path) && text.length <= LARGEST_FILE,
    );
    const causes = await withOutlines(project, new Map(sources), (outlines) =>
      symptoms.flatMap(([index, symptom]) => {
        const found = causeInSource(symptom, outlines);
        if (!found) return [];
        const { kind, ...values } = found;
        return { id: item.id, case: index, kind, values };
      }),
    )
      // A zip for a course in C has no parser for C++, and the grade stands without a cause.
      .catch(() => []);
    record.causes.push(...causes);
  }
}
