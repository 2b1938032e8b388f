import { type Assignment, isWritten } from '../../assignment/assignment.js';
import { groupBy } from '../../core/group.js';
import { maximumOf, score, scoredItems } from '../../policy/score.js';
import { doubtsIn } from './doubt.js';
import { levelsOf } from './levels.js';
import { mistakesView } from './mistakes.js';
import type { Row } from './student.js';
import type { Cell, ClassView, ItemView, StudentView } from './view.js';

/** Pending items lead, and then flagged ones, whatever points are at stake on the rest. */
const TIERS = { pending: 2e6, flagged: 1e6 };

/** `viewOf` serves again for a student whose row has changed. */
export function classView(assignment: Assignment, rows: readonly Row[], other?: Parameters<typeof doubtsIn>[2]) {
  const items = itemViews(assignment, rows);
  const doubtOn = doubtsIn(assignment, rows, other);

  function cellOf(row: Row, { id, worth }: ItemView): Cell {
    const item = row.items.find((each) => each.id === id);
    if (!item) return { score: 0, state: 'pending', priority: 0, identical: row.name };
    const { id: _, title, criterion, max, judgment, isAskable, isStale, similar, ...cell } = item;
    const { degree, reasons } = doubtOn(row, item);
    const priority =
      cell.state === 'pending' ? TIERS.pending + worth : (cell.flags ? TIERS.flagged : 0) + worth * degree;
    return { ...cell, doubts: reasons.length > 0 ? reasons : undefined, priority: Number(priority.toFixed(4)) };
  }

  function viewOf(row: Row): StudentView {
    const { name, people, score, earlier, change, isProvisional, isOverridden, flags, slip, comments } = row;
    const cells = items.map((item) => cellOf(row, item));
    return {
      name,
      people,
      score,
      earlier,
      change,
      isProvisional,
      isOverridden,
      flags,
      slip,
      comments,
      cells,
      hasTotalConflict: row.hasTotalConflict,
    };
  }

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
    mistakes: mistakesView(assignment, rows),
  };
  return { view, viewOf };
}

function itemViews({ criteria }: Assignment, rows: readonly Row[]): ItemView[] {
  const missed = groupBy(
    rows.flatMap(({ items }) => items).filter(({ credit = 1, isDecided }) => credit < 1 && !isDecided),
    ({ id }) => id,
  );
  return scoredItems(score(criteria)).map(({ item, number, worth, max }) => {
    const passages = missed.get(item.id)?.flatMap(({ judgment }) => judgment?.passages ?? []);
    const cited = groupBy(passages ?? [], ({ citation }) => citation);
    return {
      id: item.id,
      number,
      title: item.title,
      sharedFile: item.shared?.file,
      criterion: criteria.find(({ items }) => items.includes(item))?.name ?? '',
      worth,
      max,
      gradedBy: item.gradedBy,
      asks: isWritten(item) ? item.asks.slice(0, 1) : (item.asks ?? []),
      criteria: isWritten(item) ? item.criteria : [],
      reference: isWritten(item) ? item.reference : undefined,
      levels: levelsOf(item),
      reading: [...cited]
        .sort(([, a], [, b]) => b.length - a.length)
        .slice(0, 2)
        .map(([citation]) => citation),
    };
  });
}
