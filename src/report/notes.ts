import type { Assignment } from '../assignment/assignment.js';
import { type Block, type Finding, prose } from '../core/finding.js';
import { mistakesIn } from '../policy/mistakes.js';

/** They belong in the item's own output alone, which is as hidden as the item. */
export function noteBlocks(assignment: Assignment, finding: Finding): Block[] {
  const notes = new Set(mistakesIn(assignment, finding).map(({ say }) => say));
  return [...notes].map((say) => prose(`A note from the course staff: ${say}`));
}
