/** Holds a draft to the instructor's own rubric: its total, each of its points, and its wording. */
import type { Assignment } from '../../assignment/assignment.js';
import { plural, shorten } from '../../core/text.js';
import { toCents } from '../../policy/score.js';
import { fault, ok, type Remark, warning } from '../trial.js';
import type { Draft } from './items.js';
import { numbersIn, totalOf } from './points.js';
import type { ProposedCriterion, ProposedItem } from './proposal.js';
import { Quotes } from './quotes.js';
import type { OwnRubric } from './source.js';

const ONLY_FIGURES = /^(?:\P{L}|points?|pts?|marks?)*$/iu;

export function checkTotal({ criteria, sharedFiles }: Assignment, { path, lines }: OwnRubric): Remark {
  const own = toCents(criteria.reduce((sum, { type, points }) => sum + (type === 'normal' ? points : 0), 0));
  const total = totalOf(lines);
  if (!total)
    return warning(
      `The draft has ${plural(own, 'point')}. No total could be read from ${path}, so check that yourself.`,
    );
  const theirs = total.line === undefined ? `those of ${path} add up to` : `${path} states a total of`;
  return [total.points, total.ofParts].includes(own)
    ? ok(`The points add up to ${own}, as in ${path}.`)
    : fault(
        `The draft's points${sharedFiles.length > 0 ? ', with those that it extends,' : ''} add up to ${own}, but ${theirs} ${total.points}.`,
      );
}

/** Whatever the draft has that the source does not, and the other way round. */
export function compare(
  criteria: readonly ProposedCriterion[],
  drafts: Map<ProposedItem, Draft>,
  source: OwnRubric,
  title = '',
) {
  const { path, lines } = source;
  const quotes = new Quotes(lines);
  const remarks: Remark[] = [];
  const reworded: string[] = [];
  let from = 0;
  const numbersOn = (some: readonly number[]) => some.flatMap((line) => numbersIn(lines[line]?.text ?? ''));
  const carry = (...texts: string[]) =>
    texts.flatMap((text) => {
      const found = quotes.carry(text, from);
      const hasOtherNumber = found?.length && numbersIn(text).some((number) => !numbersOn(found).includes(number));
      if (!found || hasOtherNumber) reworded.push(text);
      return found ?? [];
    });
  /** A table's headings may hold the points of its levels, and a PDF may set a number on a line by itself. */
  const numbersNear = (some: readonly number[]) =>
    numbersOn(
      some.flatMap((line) => {
        const head = lines.findLastIndex(({ cells }, at) => at <= line && cells && !lines[at - 1]?.cells);
        const bare = [line - 1, line + 1].filter((at) => ONLY_FIGURES.test(lines[at]?.text ?? ''));
        return [line, ...(lines[line]?.cells ? [head] : bare)];
      }),
    );
  const expect = (what: string, points: number, numbers: readonly number[]) => {
    if (!numbers.includes(Math.abs(points)))
      remarks.push(fault(`"${what}" has ${plural(Math.abs(points), 'point')} in the draft, and not in ${path}.`));
  };

  for (const criterion of criteria) {
    const places = carry(criterion.name);
    from = places[0] ?? from;
    for (const item of criterion.items) {
      const { id, hasLevels, obstacle } = drafts.get(item) as Draft;
      const own = [...carry(item.wording), ...(item.title === criterion.name ? places : carry(item.title))];
      for (const { name, wording, points } of hasLevels ? item.levels : []) {
        const place = [...carry(wording), ...carry(name)];
        if (criterion.type !== 'penalty' && points !== 0)
          expect(`${item.title}: ${name || wording}`, points, numbersNear([...own, ...place]));
        own.push(...place);
      }
      const isWhole = criterion.items.length === 1;
      if (item.points !== null && !isWhole) expect(item.title || item.wording, item.points, numbersNear(own));
      if (isWhole) places.push(...own);
      if (obstacle) remarks.push(warning(`"${id}" ${obstacle}.`));
      if (!hasLevels && item.levels.length > 1)
        remarks.push(warning(`A program decides "${id}", so its levels are not used.`));
    }
    const priced = criterion.items.length > 1 && criterion.items.every(({ points }) => points !== null);
    const sum = toCents(criterion.items.reduce((all, { points }) => all + Math.abs(points ?? 0), 0));
    if (!priced) expect(criterion.name, criterion.points, numbersNear(places));
    else if (sum !== Math.abs(criterion.points))
      remarks.push(
        fault(`"${criterion.name}" has ${plural(criterion.points, 'point')}, but its items add up to ${sum}.`),
      );
  }
  quotes.carry(title);
  const listing = (heading: string, texts: readonly string[]) =>
    texts.length > 0 ? warning([heading, ...texts.map((text) => `  ${shorten(text, 300)}`)].join('\n')) : [];
  const left = quotes.leftOver();
  return [
    remarks,
    listing(`These words are the model's, and not in ${path}:`, [...new Set(reworded)]),
    left.length > 0
      ? listing('Not carried over, or only in part:', left)
      : ok(`All of the wording of ${path} was carried over.`),
  ].flat();
}
