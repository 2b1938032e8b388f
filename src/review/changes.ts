/** Who changed what, and at which version, so that nobody overwrites a change that they have not seen. */
import { percent, shorten } from '../core/text.js';
import { TOTAL } from '../policy/overrides.js';
import type { Refusal, Request } from '../report/class/review-api.js';
import type { Row, RowItem } from '../report/class/student.js';

type Seen = Request<'decide'>['seen'];

export class StaleView extends Error {
  constructor(readonly changes: Refusal['changes']) {
    super('Nothing was saved: this has changed since you saw it.');
  }
}

/** All that a decision rests on, or would overwrite, by item. */
function statesIn({ work, items, adjustments = [] }: Row): Map<string, string> {
  const states = items.map(({ id, credit, judged, criteria, comment, isDecided, hasConflict, identical }) => {
    const state = [work, identical, credit, judged, criteria, comment, isDecided, hasConflict];
    return [id, JSON.stringify(state)] as const;
  });
  return new Map([...states, [TOTAL, JSON.stringify([work, adjustments])]]);
}

export class Changes {
  /** By submission and item. A change with no tab came from a file. */
  private readonly made = new Map<string, { version: number; tab?: string }[]>();

  note(before: Row | undefined, after: Row, version: number, tab?: string): void {
    if (!before) return;
    const earlier = statesIn(before);
    for (const [subject, state] of statesIn(after)) {
      const key = `${subject} ${after.name}`;
      if (state !== earlier.get(subject)) this.made.set(key, [...(this.made.get(key) ?? []), { version, tab }]);
    }
  }

  isUnseen(name: string, subject: string, seen: Seen): boolean {
    const made = this.made.get(`${subject} ${name}`) ?? [];
    return seen !== undefined && made.some(({ version, tab }) => version > seen.version && tab !== seen.tab);
  }
}

/** `by` is whoever made the decision that counts. */
export function itemNow({ credit, isDecided, comment, hasConflict }: RowItem, by = 'Somebody else'): string {
  if (credit === undefined) return 'It is now pending.';
  if (hasConflict) return `Several decisions on it conflict, and ${percent(credit)} counts for now.`;
  if (!isDecided) return `It now has ${percent(credit)} from the autograder, and no decision.`;
  return `${by} gave it ${percent(credit)}${comment ? `, with the feedback "${shorten(comment, 200)}"` : ''}.`;
}

export function totalNow({ adjustments = [] }: Row): string {
  const each = adjustments.map(
    ({ adjust, note, by = 'Somebody' }) => `${by} adjusted the total by ${adjust}, for "${shorten(note, 200)}".`,
  );
  return each.join(' ') || 'The total now has no adjustment.';
}
