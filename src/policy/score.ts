/** Turns findings into points. It counts in hundredths, so that every sum is exact. */
import type { Criterion, Item } from '../assignment/assignment.js';
import { verdictOn } from '../assignment/criterion-verdicts.js';
import type { Override } from '../assignment/overrides.js';
import { type Finding, judgmentIn, pending } from '../core/finding.js';
import type { KeptItem } from '../core/record.js';
import type { Regained } from '../core/repair.js';

interface Points {
  score: number;
  /** 0 for a bonus or a penalty, which lie outside the maximum. */
  max: number;
}

/** What an item's credit rests on. */
export interface Decided {
  finding: Finding;
  /** Staff's decision, which takes the finding's place in the score. */
  override?: Override;
  /** Where the finding is an earlier submission's. */
  kept?: KeptItem;
  regained?: Regained;
}

export interface ScoredItem extends Points, Decided {
  item: Item;
  /** Such as "2.1". */
  number: string;
  /** What is at stake, for a bonus or a penalty too. */
  worth: number;
}

export interface ScoredCriterion extends Points {
  criterion: Criterion;
  items: ScoredItem[];
}

export interface Scores extends Points {
  criteria: ScoredCriterion[];
}

const cents = (points: number) => Math.round(points * 100);
export const toCents = (points: number): number => cents(points) / 100;

const undecided = ({ id }: Item): Decided => ({ finding: { ...pending(''), id, key: '' } });

export function total(parts: readonly Points[]): Points {
  const sum = (side: keyof Points) => parts.reduce((all, part) => all + cents(part[side]), 0) / 100;
  return { score: sum('score'), max: sum('max') };
}

export function score(criteria: readonly Criterion[], decide = undecided): Scores {
  const scored = criteria.map((criterion, index) => {
    const shares = share(
      cents(criterion.points),
      criterion.items.map(({ weight }) => weight),
    );
    const items = criterion.items.map((item, position): ScoredItem => {
      const decided = decide(item);
      const worth = shares[position] ?? 0;
      return {
        item,
        ...decided,
        number: `${index + 1}.${position + 1}`,
        worth: worth / 100,
        score: earned(criterion.type, worth, decided) / 100,
        max: criterion.type === 'normal' ? worth / 100 : 0,
      };
    });
    return { criterion, items, ...total(items) };
  });
  const sum = total(scored);
  return { criteria: scored, score: Math.max(0, sum.score), max: sum.max };
}

function earned(type: Criterion['type'], worth: number, decided: Decided): number {
  if (!decided.override && decided.finding.state === 'pending') return 0;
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

export const maximumOf = (criteria: readonly Criterion[]): number => score(criteria).max;

export const scoredItems = (grade: Scores): ScoredItem[] => grade.criteria.flatMap(({ items }) => items);

type Credited = { finding: Finding; override?: Pick<Override, 'credit' | 'criteria'>; regained?: Regained };

export const stateOf = ({ finding, override, regained }: Credited): Finding['state'] =>
  override ? 'graded' : regained?.pending ? 'pending' : finding.state;
export const creditOf = ({ finding, override, regained }: Credited): number =>
  override?.credit ?? (finding.state === 'graded' ? finding.fraction + (regained?.credit ?? 0) : 0);

/** An item that waits for the due date, for staff or for the student has a notice to say so. Any other is our fault. */
export const isFailure = (decided: Credited): boolean =>
  stateOf(decided) === 'pending' && (!decided.finding.notices?.length || decided.regained !== undefined);

export const isSameCredit = (a?: number, b?: number): boolean =>
  a !== undefined && b !== undefined && Math.abs(a - b) < 0.005;

/** Staff gave the credit and the verdicts that were found, so what was said about it still holds. */
export const isConfirmed = ({ finding, override, regained }: Credited): boolean =>
  finding.state !== 'pending' &&
  isSameCredit(creditOf({ finding, regained }), override?.credit) &&
  (judgmentIn(finding)?.answer?.criteria ?? []).every(
    (result) => (override?.criteria?.[result.name] ?? verdictOn(result)) === verdictOn(result),
  );
