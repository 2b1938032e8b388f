/** Turns findings into points. It counts in hundredths, so that every sum is exact. */
import type { Criterion, Item } from '../assignment/assignment.js';
import { type Finding, pending } from '../core/finding.js';

interface Points {
  score: number;
  /** 0 for a bonus or a penalty, which lie outside the maximum. */
  max: number;
}

export interface Ruling {
  credit: number;
  note: string;
}

export interface ScoredItem extends Points {
  item: Item;
  /** Such as "2.1". */
  number: string;
  finding: Finding;
  /** What is at stake, for a bonus or a penalty too. */
  worth: number;
  /** Staff's decision, which takes the finding's place in the score. */
  ruling?: Ruling;
}

export interface ScoredCriterion extends Points {
  criterion: Criterion;
  items: ScoredItem[];
}

export interface Lateness {
  days: number;
  /** Of the score, taken off. */
  share: number;
  /** Staff's note, where they waived it. */
  waived?: string;
}

export interface Grade extends Points {
  lateness?: Lateness;
  criteria: ScoredCriterion[];
}

const cents = (points: number) => Math.round(points * 100);

export function total(parts: readonly Points[]): Points {
  const sum = (side: keyof Points) => parts.reduce((all, part) => all + cents(part[side]), 0) / 100;
  return { score: sum('score'), max: sum('max') };
}

export function score(
  criteria: readonly Criterion[],
  findings: ReadonlyMap<string, Finding>,
  rulings: ReadonlyMap<string, Ruling> = new Map(),
  lateness?: Lateness,
): Grade {
  const scored = criteria.map((criterion, index) => {
    const shares = share(
      cents(criterion.points),
      criterion.items.map(({ weight }) => weight),
    );
    const items = criterion.items.map((item, position): ScoredItem => {
      const finding = findings.get(item.id) ?? {
        ...pending('The run was stopped before this item was graded.'),
        id: item.id,
        key: '',
      };
      const worth = shares[position] ?? 0;
      const ruling = rulings.get(item.id);
      return {
        item,
        finding,
        ruling,
        number: `${index + 1}.${position + 1}`,
        worth: worth / 100,
        score: earned(criterion.type, worth, { finding, ruling }) / 100,
        max: criterion.type === 'normal' ? worth / 100 : 0,
      };
    });
    return { criterion, items, ...total(items) };
  });
  const sum = total(scored);
  return {
    criteria: scored,
    lateness,
    score: cents(Math.max(0, sum.score) * (1 - (lateness?.share ?? 0))) / 100,
    max: sum.max,
  };
}

function earned(type: Criterion['type'], worth: number, decided: Decided): number {
  if (stateOf(decided) === 'pending') return 0;
  const credit = Math.round(creditOf(decided) * worth);
  return type === 'penalty' ? credit - worth : credit;
}

/** By largest remainder. */
function share(whole: number, weights: readonly number[]): number[] {
  const sum = weights.reduce((all, weight) => all + weight, 0);
  const parts = weights
    .map((weight) => (sum > 0 ? whole * (weight / sum) : 0))
    .map((exact) => ({ exact, given: Math.floor(exact) }));
  const left = whole - parts.reduce((all, { given }) => all + given, 0);
  const neediest = parts.filter(({ exact }) => exact > 0).sort((a, b) => b.exact - b.given - (a.exact - a.given));
  for (const part of neediest.slice(0, left)) part.given += 1;
  return parts.map(({ given }) => given);
}

export const maximumOf = (criteria: readonly Criterion[]): number => score(criteria, new Map()).max;

export const scoredItems = (grade: Grade): ScoredItem[] => grade.criteria.flatMap(({ items }) => items);

type Decided = Pick<ScoredItem, 'finding' | 'ruling'>;

export const stateOf = ({ finding, ruling }: Decided): Finding['state'] => (ruling ? 'graded' : finding.state);
export const creditOf = ({ finding, ruling }: Decided): number =>
  ruling?.credit ?? (finding.state === 'graded' ? finding.fraction : 0);
