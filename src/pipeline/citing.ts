/** Sends a student to the textbook from an item that no model judges. */
import { type Item, isMeasured } from '../assignment/assignment.js';
import { topicsOf } from '../checks/measured.js';
import { untilAborted } from '../core/deadline.js';
import type { Graded } from '../core/finding.js';
import { citationOf, type Passage } from '../textbook/passage.js';
import type { Assessment, Services } from './assessment.js';

/** One mistake often shows as several faults, and the first are the nearest to it. */
const MOST_FAULTS = 2;

async function passagesFor(item: Item, finding: Graded, services: Services): Promise<Passage[]> {
  if (item.read) return finding.fraction < 1 && item.read.length > 0 ? (await services.retriever()).forItem(item) : [];
  const found = await Promise.all(topicsOf(finding).map(async (fault) => (await services.retriever()).forFault(fault)));
  return found.flatMap((passage) => passage ?? []).slice(0, MOST_FAULTS);
}

export async function citeTextbook({ assignment, services, record, items, add }: Assessment): Promise<void> {
  for (const item of items.filter(isMeasured)) {
    const finding = record.findings.get(item.id);
    if (finding?.state !== 'graded') continue;
    // The grade stands without a citation, and `check` reports what is wrong with the textbook.
    const passages = assignment.textbook
      ? await untilAborted(passagesFor(item, finding, services), services.deadline.signal).catch(() => [])
      : [];
    // A reused finding may cite a textbook that has changed since.
    if (passages.length > 0 || finding.reading) add({ ...finding, reading: passages.map(citationOf) });
  }
}
