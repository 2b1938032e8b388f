/** Sets human grades beside a run's. */
import { mean } from 'simple-statistics';
import { bareName } from '../assignment/overrides.js';
import { UsageError } from '../core/errors.js';
import type { Row, RowItem } from '../report/class/student.js';
import { type HumanRow, numberIn } from './human.js';
import { average, cohensKappa, type Pair } from './statistics.js';

export interface Match {
  row: Row;
  human: HumanRow;
  /** The graders' mean, on the run's scale. */
  reference: number;
}

/** A spreadsheet drops leading zeros. */
const plain = (id: string) => bareName(id).replace(/^0+(?=\d+$)/, '');

export function match(rows: readonly Row[], humans: readonly HumanRow[]) {
  const byName = new Map(rows.flatMap((row) => [[plain(row.name), row]] as const));
  for (const row of rows) byName.set(row.name, row);
  const byPerson = new Map(
    rows.flatMap((row) =>
      row.people.flatMap(({ id = '', email = '' }) =>
        [id, email].filter(Boolean).map((key) => [plain(key), row] as const),
      ),
    ),
  );
  const matches = new Map<Row, Match>();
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
    const reference = mean(given) * (human.max ? row.max / human.max : 1);
    // The members of a group each have a row.
    if ((matches.get(row)?.reference ?? reference) !== reference)
      throw new UsageError(`The human grades give ${row.name} two different scores.`);
    matches.set(row, { row, human, reference });
  }
  return {
    matches: [...matches.values()],
    /** Human rows without a submission, and submissions without a human grade. */
    unmatched: { human: strays, run: rows.filter((row) => !matches.has(row)).map(({ name }) => name) },
  };
}

const WORDS = { yes: 1, true: 1, pass: 1, met: 1, no: 0, false: 0, fail: 0, unmet: 0 };

/** The worst first. A cell holds points, a share, or a verdict's name. */
export function itemAgreements(matches: readonly Match[]) {
  const agreements = (matches[0]?.row.items ?? []).flatMap(({ id, title, max }) => {
    const cases = matches.flatMap(({ row, human }) => {
      const item = row.items.find((each) => each.id === id);
      const cell = human.cells.get(id.toLowerCase()) ?? human.cells.get(title.toLowerCase());
      return item?.credit !== undefined && cell ? { name: row.name, item, cell } : [];
    });
    const creditOf = reader(cases, max);
    const judged = cases.flatMap(({ name, item: { credit = 0 }, cell }) => {
      const theirs = creditOf(cell);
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

function reader(cases: readonly { item: RowItem; cell: string }[], max: number): (cell: string) => number | undefined {
  const verdicts = new Map([
    ...Object.entries(WORDS),
    ...cases.map(({ item }) => [item.judgment?.verdict.toLowerCase() ?? '', item.credit ?? 0] as const),
  ]);
  const highest = cases.reduce((most, { cell }) => Math.max(most, numberIn(cell) ?? 0), 0);
  const isShare = max === 0 || (highest <= 1 && (max > 1 || highest > max));
  return (cell) => {
    const value = numberIn(cell);
    return value === undefined ? verdicts.get(cell.toLowerCase()) : isShare ? value : value / max;
  };
}
