import type { Assignment } from '../../assignment/assignment.js';
import { groupBy } from '../../core/group.js';
import { TOTAL } from '../../policy/overrides.js';
import { maximumOf, score, scoredItems } from '../../policy/score.js';
import { printable } from '../render.js';
import { doubtsIn } from './doubt.js';
import { levelsOf } from './levels.js';
import type { Row } from './student.js';
import type { Cell, ClassView, ItemView, StudentView } from './view.js';

/** Pending items lead, and then flagged ones, whatever points are at stake on the rest. */
const TIERS = { pending: 2e6, flagged: 1e6 };

/** `viewOf` serves again for a student whose row has changed. */
export function classView(assignment: Assignment, rows: readonly Row[], other?: Parameters<typeof doubtsIn>[2]) {
  const items = itemViews(assignment, rows);
  const doubtOn = doubtsIn(assignment, rows, other);

  function cellOf(row: Row, { id, worth, gradedBy }: ItemView): Cell {
    const item = row.items.find((each) => each.id === id);
    if (!item) return { score: 0, state: 'pending', priority: 0, identical: row.name };
    // That it is pending says all there is to say of an item for staff.
    const flags =
      gradedBy === 'staff' ? reasonsFor(row, id).slice(Number(item.state === 'pending')) : reasonsFor(row, id);
    const { degree, reasons } = doubtOn(row, item);
    const tier = item.state === 'pending' ? TIERS.pending : flags.length > 0 ? TIERS.flagged : 0;
    return {
      score: item.score,
      credit: item.credit,
      state: item.state,
      judged: item.judged,
      ...(item.isDecided && { isDecided: true, isOverridden: item.isOverridden, comment: item.comment }),
      ...(flags.length > 0 && { flags }),
      ...(reasons.length > 0 && { doubts: reasons }),
      priority: Number((tier + worth * (item.state === 'pending' ? 1 : degree)).toFixed(4)),
      identical: item.identical,
    };
  }

  const viewOf = (row: Row): StudentView => ({
    name: row.name,
    people: row.people,
    score: row.score,
    earlier: row.earlier,
    change: row.change,
    isProvisional: row.isPending,
    isOverridden: row.isOverridden,
    flags: reasonsFor(row, TOTAL),
    slip: row.slip,
    cells: items.map((item) => cellOf(row, item)),
  });

  const sum = (value: (row: Row) => number) => rows.reduce((all, row) => all + value(row), 0);
  const view: ClassView = {
    title: assignment.title ?? 'Regrade',
    max: maximumOf(assignment.criteria),
    models: [...new Set(rows.map(({ model }) => model))].filter(Boolean),
    cost: rows.some(({ cost }) => cost !== null) ? sum(({ cost }) => cost ?? 0) : null,
    tokens: sum(({ tokens }) => tokens),
    seconds: sum(({ seconds }) => seconds) / Math.max(1, rows.length),
    items,
    students: rows.map(viewOf),
  };
  return { view, viewOf };
}

const reasonsFor = ({ review }: Row, wanted: string) =>
  review.flatMap(({ id, reason }) => (id === wanted ? printable(reason) : []));

function itemViews({ criteria }: Assignment, rows: readonly Row[]): ItemView[] {
  const missed = groupBy(
    rows.flatMap(({ items }) => items).filter(({ credit = 1 }) => credit < 1),
    ({ id }) => id,
  );
  return scoredItems(score(criteria)).map(({ item, number, worth }) => {
    const cited = groupBy(missed.get(item.id)?.flatMap(({ reading }) => reading) ?? [], (citation) => citation);
    return {
      id: item.id,
      number,
      title: item.title,
      criterion: criteria.find(({ items }) => items.includes(item))?.name ?? '',
      worth,
      gradedBy: item.gradedBy,
      asks: item.asks ?? [],
      levels: levelsOf(item),
      reading: [...cited]
        .sort(([, a], [, b]) => b.length - a.length)
        .slice(0, 2)
        .map(([citation]) => citation),
    };
  });
}
