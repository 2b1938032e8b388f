/** Shows the author what each item will cite, before a student is sent there. */
import { type Assignment, type Item, isForStaff, isMeasured, itemsOf } from '../assignment/assignment.js';
import { GraderFault, UsageError } from '../core/errors.js';
import { FaultKind } from '../core/finding.js';
import type { Services } from '../pipeline/assessment.js';
import { citationOf, quoted } from '../textbook/passage.js';
import { needsTextbook, queryOfItem } from '../textbook/queries.js';
import type { Retriever } from '../textbook/retriever.js';
import { fault, ok, type Remark, warning } from './trial.js';

const NEAREST_SECTIONS = 3;

export async function checkCitations(assignment: Assignment, services: Services): Promise<Remark[]> {
  const items = itemsOf(assignment);
  if (!assignment.textbook) {
    return items
      .filter(({ read }) => read?.length)
      .map(({ id }) => fault(`"${id}" has "read", but the rubric names no textbook.`));
  }
  let retriever: Retriever;
  try {
    retriever = await services.retriever();
  } catch (error) {
    if (!(error instanceof GraderFault || error instanceof UsageError)) throw error;
    return [needsTextbook(assignment) ? fault(error.message) : warning(error.message)];
  }
  const citing = items.filter((item) => item.read?.length || queryOfItem(item));
  return [
    ...retriever.warnings().map(warning),
    ...(await Promise.all(citing.map((item) => describeItem(item, retriever)))),
    ...(items.some((item) => isMeasured(item) && !item.read) ? [await describeFaults(retriever)] : []),
  ];
}

async function describeItem(item: Item, retriever: Retriever): Promise<Remark> {
  if (isForStaff(item)) return warning(`"${item.id}" has "read", but only staff write its feedback.`);
  const citations = (await retriever.forItem(item)).map(citationOf);
  const restated = retriever.restated(item);
  const searched = restated ? `\nIt was looked up as “${restated}”` : '';
  if (citations.length > 0) return ok(`"${item.id}" cites ${quoted(citations)}.${searched}`);
  const nearest = (await retriever.nearest(item, NEAREST_SECTIONS)).map((pin) => JSON.stringify(pin));
  const cure =
    nearest.length > 0
      ? `These sections are the nearest. Add those that fit to the item:\nread: [${nearest.join(', ')}]`
      : 'If it does, name the section with "read".';
  return ok(`"${item.id}" cites nothing, since the textbook seems not to cover it. ${cure}${searched}`);
}

async function describeFaults(retriever: Retriever): Promise<Remark> {
  const lines: string[] = [];
  for (const kind of FaultKind.options) {
    const passage = await retriever.forFault(kind);
    if (passage) lines.push(`${kind}: ${citationOf(passage)}`);
  }
  return ok(
    lines.length > 0
      ? ['A fault that the compiler or a test finds cites:', ...lines].join('\n')
      : 'Faults that the compiler or a test finds cite nothing, since the textbook seems not to cover them.',
  );
}
