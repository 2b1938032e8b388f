/** Until the whole of a blind sample is graded, no view shows a verdict in it, or anything that follows from one. */
import { toCents } from '../policy/score.js';
import type { BlindSampleView, Cell, Detail, ItemView, StudentView } from '../report/class/view.js';

const hiddenFrom = (student: string, sample?: BlindSampleView) =>
  sample?.hidden?.flatMap(({ name, item }) => (name === student ? item : [])) ?? [];

/** `correctsCriteria` tells whether staff gave the cell's criteria themselves. */
export function blindView(
  student: StudentView,
  items: readonly ItemView[],
  sample: BlindSampleView | undefined,
  correctsCriteria: (item: string) => boolean,
): StudentView {
  const hidden = hiddenFrom(student.name, sample);
  if (hidden.length === 0) return student;
  const cells = student.cells.map((cell, index): Cell => {
    const id = items[index]?.id ?? '';
    if (!hidden.includes(id)) return cell;
    const { state, score, credit, isDecided, comment, hasConflict, identical } = cell;
    if (!isDecided) return { state: 'blind', score: 0, priority: 0, identical };
    const criteria = correctsCriteria(id) ? cell.criteria : undefined;
    return { state, score, credit, criteria, isDecided, comment, hasConflict, priority: 0, identical };
  });
  return {
    ...student,
    cells,
    isBlind: true,
    score: toCents(cells.reduce((sum, { score }) => sum + score, 0)),
    change: undefined,
    isOverridden: cells.some(({ isOverridden }) => isOverridden),
  };
}

export function blindDetail(detail: Detail, name: string, sample?: BlindSampleView): Detail {
  for (const id of hiddenFrom(name, sample)) {
    detail.comments = detail.comments.filter(({ items }) => !items.includes(id));
    const { files = [], section, originals = [], place } = detail.items[id] ?? {};
    detail.items[id] = {
      files,
      section,
      originals,
      place,
      quotes: [],
      criteria: [],
      evidence: [],
      flagged: [],
      feedback: '',
      advice: '',
      passages: [],
      prompt: '',
      replies: [],
    };
  }
  return detail;
}
