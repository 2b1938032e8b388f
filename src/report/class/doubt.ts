/** How far each verdict is to be doubted, and why. This only orders the queue: it changes no grade. */
import { type Assignment, type Item, isWritten, itemsOf } from '../../assignment/assignment.js';
import { groupBy } from '../../core/group.js';
import { percent, plural } from '../../core/text.js';
import type { Row, RowItem } from './student.js';

export interface Doubt {
  /** From 0 to 1. */
  degree: number;
  reasons: string[];
}

/** What each sign adds. A verdict with no `sure` counts as fairly sure. */
const DEGREES = { unstated: 0.2, againstTests: 0.4, againstSimilar: 0.6, againstRun: 0.7 };
/** Below this, the model's own doubt is worth saying. */
const UNSURE = 0.7;

/** `other` is another run of the class. */
export function doubtsIn(assignment: Assignment, rows: readonly Row[], other?: { name: string; rows: readonly Row[] }) {
  const idsOf = (test: (item: Item) => boolean) => itemsOf(assignment).flatMap((item) => (test(item) ? item.id : []));
  const testIds = idsOf(({ subject }) => subject === 'cases' || subject === 'behaviour');
  const writtenIds = idsOf(isWritten);
  const judged = rows.flatMap(({ items }) => items).filter(({ judged }) => judged !== undefined);
  const groupOf = ({ id, similar }: RowItem) => `${id} ${similar}`;
  const creditsByGroup = new Map(
    [...groupBy(judged, groupOf)].map(([key, alike]) => [key, groupBy(alike, (item) => item.judged)]),
  );
  const otherRows = new Map(other?.rows.map((row) => [row.name, row]));

  return (row: Row, item: RowItem): Doubt => {
    const { judged: credit, judgment } = item;
    if (credit === undefined || !judgment) return { degree: 0, reasons: [] };
    const { verdict, sure, votes = [] } = judgment;
    const signs: [degree: number, reason?: string][] = [
      sure === undefined
        ? [DEGREES.unstated]
        : [1 - sure, sure < UNSURE ? `The model was ${percent(sure)} sure.` : undefined],
      [votes.filter((vote) => vote !== verdict).length / (votes.length || 1)],
    ];

    const tests = row.items.filter(({ id, credit }) => testIds.includes(id) && credit !== undefined);
    const passed = tests.reduce((sum, { credit = 0 }) => sum + credit, 0) / tests.length;
    if (!writtenIds.includes(item.id) && Math.abs(passed - credit) > 0.75) {
      const reason =
        credit > passed ? 'The verdict is good, but most tests fail.' : 'The verdict is poor, but the tests pass.';
      signs.push([DEGREES.againstTests, reason]);
    }

    const alike = [...(creditsByGroup.get(groupOf(item)) ?? [])];
    const count = (isSame: boolean) =>
      alike.reduce((sum, [theirs, some]) => sum + ((theirs === credit) === isSame ? some.length : 0), 0);
    if (count(false) > 0) {
      const share = count(false) / (count(false) + count(true) - 1);
      signs.push([
        DEGREES.againstSimilar * share,
        `${plural(count(false), 'nearly identical submission')} got another verdict.`,
      ]);
    }

    const theirs = otherRows.get(row.name)?.items.find(({ id }) => id === item.id)?.judged;
    if (theirs !== undefined && Math.abs(theirs - credit) > 0.005)
      signs.push([DEGREES.againstRun, `${other?.name} gives it ${percent(theirs)}.`]);
    return {
      degree: 1 - signs.reduce((trust, [degree]) => trust * (1 - degree), 1),
      reasons: signs.flatMap(([, reason]) => reason ?? []),
    };
  };
}
