/** What the instructor's own rubric is out of, read by code alone. */
import { toCents } from '../../policy/score.js';
import type { Line } from './source.js';

const NUMBER = String.raw`(?<![\w.,])\d+(?:[.,]\d+)?`;
const UNIT = String.raw`(?:%|(?:points?|pts?|marks?)\b)`;
/** "5 points", "[5]", "/5" or a cell with only a number. */
const FIGURE = new RegExp(
  String.raw`(?<![-−+]\s?)(${NUMBER})\s*${UNIT}|(?<=\d\s?[-–]\s?)(${NUMBER})\s*${UNIT}|(?<!\w)[([](${NUMBER})[)\]]|(?:^|[\s_])/\s?(\d+(?:[.,]\d+)?)`,
  'gi',
);
const POINTS_HEADING =
  /^(max\w*\.?|total|possible)?\s*(points?|pts|marks?|weight\w*|score|value|worth|max\w*|out of)\b\D*$/i;
const TOTAL = new RegExp(
  String.raw`^\W*(?:\w+\W+){0,2}?(?:total|(?:maximum|final) (?:score|points|marks?|grade))\b[^\d.]{0,30}(${NUMBER})|(${NUMBER})\s*${UNIT}?\s*(?:in )?total\b|\b(?:graded|marked|scored|is) out of (${NUMBER})`,
  'i',
);
const NOT_IN_TOTAL = /\b(bonus|extra[- ]credit|penalt|deduct|subtract|late\b)/i;

const toNumber = (text: string) => Number(text.replace(',', '.'));
const plain = (text: string) => text.normalize('NFKC').replace(/[*`]/g, '').trim();
export const numbersIn = (text: string): number[] =>
  [...plain(text).matchAll(/\d+(?:[.,]\d+)?/g)].map(([each]) => toNumber(each));
/** As in "passes 80% of the tests". */
const SHARE_IN_SENTENCE = /(?<=[a-z] )\d+%(?= [a-z])/g;
const figuresIn = (text: string) =>
  [...plain(text).replace(SHARE_IN_SENTENCE, '').matchAll(FIGURE)].map((match) => toNumber(match.slice(1).join('')));
/** "4", "3-4" or "4 - Exemplary". */
const BARE_FIGURE = /^\d+([.,]\d+)?( ?[-–] ?\d+)?(?=$| ?[-–:=] \D{1,25}$)/;
const figuresInCell = (cell: string) => (BARE_FIGURE.test(plain(cell)) ? numbersIn(cell) : figuresIn(cell));
const sum = (numbers: readonly number[]) => toCents(numbers.reduce((a, b) => a + b, 0));

/** For each line, the most that it awards. In a table, that is under "Points", or else it is the best level's. */
function worthsOf(lines: readonly Line[]): number[][] {
  let head: string[] | undefined;
  return lines.map(({ text, cells, isJoined }) => {
    if (!cells) {
      head = undefined;
      // A PDF's table has its scale, from 0 up, in a line of its own.
      if (isJoined && figuresIn(text).length > 2 && figuresIn(text)[0] === 0) return [];
      // A number deep in a sentence is seldom its worth.
      return isJoined ? figuresIn(text) : figuresIn(text.length < 200 ? text : text.slice(0, 80)).slice(0, 1);
    }
    const isPointsHeading = (cell: string) => POINTS_HEADING.test(plain(cell));
    const own = cells.flatMap(figuresInCell);
    const namesLevels =
      cells.filter((cell) => figuresInCell(cell).length > 0).length > 1 && cells.every(({ length }) => length < 30);
    const isHead = (own.length === 0 && cells.some(isPointsHeading)) || (!head && namesLevels);
    if (isHead) head = cells;
    if (isHead) return [];
    // Word's reader leaves out the empty cells at the start of a row.
    const under = (head ?? []).flatMap((heading, at, all) =>
      isPointsHeading(heading) ? figuresInCell(cells[at - Math.max(0, all.length - cells.length)] ?? '') : [],
    );
    const ofLevels = cells.filter(Boolean).length > 2 ? (head ?? []).flatMap(figuresInCell) : [];
    const figures = [under, own, ofLevels].find(({ length }) => length > 0);
    return figures ? [Math.max(...figures)] : [];
  });
}

/** Those of the lines that are no part of another line's points. */
function outermost(lines: readonly Line[]): number[] {
  const worths = worthsOf(lines);
  let within = Number.POSITIVE_INFINITY;
  return lines.flatMap(({ text, depth, cells }, at) => {
    if (depth > within) return [];
    const [worth, isLeftOut] = [worths[at] ?? [], NOT_IN_TOTAL.test((cells?.[0] ?? text).slice(0, 60))];
    within = worth.length > 0 || isLeftOut ? depth : Number.POSITIVE_INFINITY;
    return isLeftOut || /^\W*sub-?total/i.test(text) ? [] : worth;
  });
}

/** A run such as 4, 2, 0 is the levels of one thing, whose own line may have the 4 too. */
function withoutLevels(worths: readonly number[]): number[] {
  const kept: number[] = [];
  for (const worth of worths) {
    if (worth > 0) kept.push(worth);
    else {
      while (kept.length > 1 && (kept.at(-2) as number) > (kept.at(-1) as number)) kept.pop();
      if (kept.length > 1 && kept.at(-2) === kept.at(-1)) kept.pop();
    }
  }
  return kept;
}

/** Where the layout shows no outline, the numbers may: 30, 20, 10, 15, 5, 10 is two groups, of 30 and of 15. */
function groupsIn(worths: readonly number[]): number[] | undefined {
  const [first, ...rest] = worths;
  if (first === undefined) return [];
  const size = rest.findIndex((_, at) => sum(rest.slice(0, at + 1)) === first) + 1;
  const others = size > 1 ? groupsIn(rest.slice(size)) : undefined;
  return others && [first, ...others];
}

export interface Total {
  points: number;
  /** The line that states it, if one does. */
  line?: number;
  /** The sum of all the totals that are stated, for a rubric whose parts each have one. */
  ofParts?: number;
}

export function totalOf(lines: readonly Line[]): Total | undefined {
  const stated = lines.flatMap(({ text }, line) => {
    const match = TOTAL.exec(plain(text));
    return match && text.length < 200 ? { points: toNumber(match.slice(1).join('')), line } : [];
  });
  const [largest] = stated.toSorted((a, b) => b.points - a.points);
  const worths = withoutLevels(outermost(lines.filter((_, at) => !stated.some(({ line }) => line === at))));
  const groups = groupsIn(worths);
  const added = sum(groups && groups.length > 1 ? groups : worths);
  const ofParts = sum(stated.map(({ points }) => points));
  if (largest?.points && (ofParts !== added || ofParts === largest.points)) return { ...largest, ofParts };
  return added > 0 ? { points: added } : undefined;
}
