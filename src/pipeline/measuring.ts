/** The first phase: the items that need no model. */
import {
  type Assignment,
  type Item,
  isMeasured,
  isVisible,
  itemsOf,
  type MeasuredKind,
} from '../assignment/assignment.js';
import { measure } from '../checks/measure.js';
import { verdict } from '../checks/tally.js';
import { untilAborted } from '../core/deadline.js';
import { causeOfFailure } from '../core/errors.js';
import { type Finding, type Outcome, pending } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { VERSION } from '../core/installation.js';
import type { Selection } from '../submission/select.js';
import { gate } from './gates.js';
import type { Grading, Services } from './grading.js';
import type { Intake } from './intake.js';

const itemHashes = new WeakMap<Item, string>();

/** What an item is worth, and who sees it, changes no finding. */
export function keyOf(item: Item, { files, problems }: Selection): string {
  const itemHash =
    itemHashes.get(item) ??
    hashOf([VERSION, { ...item, weight: 0, title: '', hint: '', visibility: '', requires: [] }]);
  itemHashes.set(item, itemHash);
  return hashOf([itemHash, files, problems]);
}

/** One item after another, the visible ones first, so that a deadline costs as few as it can. */
export async function measureAll(
  assignment: Assignment,
  intake: Intake,
  services: Services,
  grading: Grading,
): Promise<void> {
  const items = itemsOf(assignment).filter(isMeasured);

  async function settle(item: Item<MeasuredKind>): Promise<void> {
    if (grading.findings.has(item.id)) return;
    for (const required of items.filter(({ id }) => item.requires.some((entry) => entry.id === id)))
      await settle(required);
    const selection = intake.selectionFor(item);
    const key = keyOf(item, selection);
    const outcome =
      gate(assignment, item, selection, grading.findings) ??
      services.earlier?.find((earlier) => earlier.key === key && earlier.state === 'graded') ??
      (await tryMeasuring(item, intake, services.deadline.signal));
    const finding: Finding = { ...outcome, id: item.id, key };
    grading.findings.set(item.id, finding);
    services.onProgress?.(grading);
  }

  for (const item of [...items.filter(isVisible), ...items]) await settle(item);
}

async function tryMeasuring(item: Item<MeasuredKind>, intake: Intake, signal: AbortSignal): Promise<Outcome> {
  const { problems } = intake.selectionFor(item);
  if (item.kind === 'compile' && problems.length > 0) return verdict(false, problems.join(' '));
  try {
    return await untilAborted(measure(item, intake.project(item.program)), signal);
  } catch (error) {
    return pending(causeOfFailure(error, signal));
  }
}
