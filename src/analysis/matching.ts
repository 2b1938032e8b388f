/** Sets human grades beside a run's. */
import { mean } from 'simple-statistics';
import { bareName } from '../assignment/overrides.js';
import { UsageError } from '../core/errors.js';
import { type HumanRow, numberIn } from './human.js';
import { maximumWithout, type OwnItem, type OwnRow } from './runs.js';
import { average, cohensKappa, type Pair } from './statistics.js';

export interface Match {
  row: OwnRow;
  human: HumanRow;
  /** The graders' mean, on the run's scale. */
  total: number;
  /** That, less the items that are left out. It is unknown if the sheet lacks their points. */
  reference?: number;
}

/** A spreadsheet drops leading zeros. */
const plain = (id: string) => bareName(id).replace(/^0+(?=\d+$)/, '');

const cellOf = ({ cells }: HumanRow, { id, title }: OwnItem) =>
  cells.get(id.toLowerCase()) ?? cells.get(title.toLowerCase());

export function match(rows: readonly OwnRow[], humans: readonly HumanRow[], leftOut: readonly string[]) {
  const items = rows[0]?.items ?? [];
  const [whole, rest] = [maximumWithout(items, []), maximumWithout(items, leftOut)];
  // A sheet that is out of just the other items' points does not hold those that are left out.
  const isOfRest = ({ max }: HumanRow) => max === rest && rest !== whole;
  const parts = items
    .filter(({ id }) => leftOut.includes(id))
    .map((item) => {
      const creditOf = reader(
        humans.map((human) => ({ item, cell: cellOf(human, item) ?? '' })),
        item.max,
      );
      return (human: HumanRow) =>
        item.max > 0 ? item.max * (creditOf(cellOf(human, item) ?? '') ?? Number.NaN) : Number.NaN;
    });
  const byName = new Map(rows.flatMap((row) => [[plain(row.name), row]] as const));
  for (const row of rows) byName.set(row.name, row);
  const byPerson = new Map(
    rows.flatMap((row) =>
      row.people.flatMap(({ id = '', email = '' }) =>
        [id, email].filter(Boolean).map((key) => [plain(key), row] as const),
      ),
    ),
  );
  const matches = new Map<OwnRow, Match>();
  const strays: string[] = [];
  for (const human of humans) {
    const given = human.scores.filter((score) => score !== undefined);
    if (given.length === 0) continue;
    const { submission, email, sid } = human;
    const named =
      byName.get(submission) ?? byName.get(plain(submission)) ?? byName.get(plain(submission.replace(/\.\w+$/, '')));
    // A grade for another of the student's submissions is a grade for other work.
    const row = submission ? named : (byPerson.get(plain(email)) ?? byPerson.get(plain(sid)));
    if (!row) {
      strays.push(human.label);
      continue;
    }
    const total = mean(given) * (human.max && !isOfRest(human) ? whole / human.max : 1);
    const reference = isOfRest(human) ? total : parts.reduce((left, pointsOf) => left - pointsOf(human), total);
    // The members of a group each have a row.
    if ((matches.get(row)?.total ?? total) !== total)
      throw new UsageError(`The human grades give ${row.name} two different scores.`);
    matches.set(row, { row, human, total, reference: Number.isNaN(reference) ? undefined : reference });
  }
  return {
    matches: [...matches.values()],
    /** Scores that the run's scale does not have, the highest first. */
    beyond: [...matches.values()]
      .filter(({ total }) => total > whole + 0.005)
      .map(({ row, total }) => ({ name: row.name, score: total, max: whole }))
      .sort((a, b) => b.score - a.score),
    /** Human rows without a submission, and submissions without a human grade. */
    unmatched: { human: strays, run: rows.filter((row) => !matches.has(row)).map(({ name }) => name) },
  };
}

const WORDS = { yes: 1, true: 1, pass: 1, met: 1, no: 0, false: 0, fail: 0, unmet: 0 };

/** The worst first. A cell holds points, a share, or a verdict's name. */
export function itemAgreements(matches: readonly Match[]) {
  const agreements = (matches[0]?.row.items ?? []).flatMap((first) => {
    const { id, max } = first;
    const cases = matches.flatMap(({ row, human }) => {
      const item = row.items.find((each) => each.id === id);
      const cell = cellOf(human, first);
      return item?.credit !== undefined && cell ? { name: row.name, item, cell } : [];
    });
    const creditOf = reader(cases, max);
    const judged = cases.flatMap(({ name, item: { credit = 0, judgment }, cell }) => {
      // One verdict on written answers stands for many credits.
      const theirs = cell.toLowerCase() === judgment?.verdict.toLowerCase() ? credit : creditOf(cell);
      // Points are rounded, and shares are not.
      return theirs === undefined
        ? []
        : { name, pair: [credit, Math.abs(theirs - credit) < 0.015 ? credit : theirs] as Pair };
    });
    if (judged.length === 0) return [];
    const disputed = judged.filter(({ pair: [ours, theirs] }) => ours !== theirs).map(({ name }) => name);
    const accuracy = average(judged.map(({ pair: [ours, theirs] }) => Number(ours === theirs)));
    return { id, n: judged.length, accuracy, kappa: cohensKappa(judged.map(({ pair }) => pair)), disputed };
  });
  return agreements.sort((a, b) => (a.accuracy ?? 0) - (b.accuracy ?? 0));
}

function reader(cases: readonly { item: OwnItem; cell: string }[], max: number): (cell: string) => number | undefined {
  const verdicts = new Map([
    ...Object.entries(WORDS),
    ...cases.flatMap(({ item: { judgment, credit = 0 } }) =>
      judgment && !judgment.answer ? [[judgment.verdict.toLowerCase(), credit] as const] : [],
    ),
  ]);
  const highest = cases.reduce((most, { cell }) => Math.max(most, numberIn(cell) ?? 0), 0);
  const isShare = max === 0 || (highest <= 1 && (max > 1 || highest > max));
  return (cell) => {
    const value = numberIn(cell);
    return value === undefined ? verdicts.get(cell.toLowerCase()) : isShare ? value : value / max;
  };
}
