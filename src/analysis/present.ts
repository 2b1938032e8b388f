/** A comparison as tables, for the terminal and for a page with plots. */
import { listOf, plural } from '../core/text.js';
import { toCents } from '../policy/score.js';
import { printable } from '../report/render.js';
import type { Comparison } from './compare.js';
import type { Agreement, Figure } from './statistics.js';

/** `columns` gives, by its heading, what each shows of a row. */
export function tableOf<Row>(title: string, rows: readonly Row[], columns: Record<string, (row: Row) => string>) {
  const cells = Object.values(columns);
  return { title, headings: Object.keys(columns), rows: rows.map((row) => cells.map((cell) => cell(row))) };
}
type Table = ReturnType<typeof tableOf>;

export const shown = (figure: Figure | undefined, digits = 2): string => figure?.toFixed(digits) ?? '–';
const percent = (figure: Figure) => (figure === null ? '–' : `${Math.round(figure * 100)}%`);

/** A column of one figure. */
const figure =
  <Key extends string>(key: Key, digits?: number) =>
  (row: Partial<Record<Key, Figure>>) =>
    shown(row[key], digits);

const withInterval = (measure: keyof Agreement['intervals']) => (row: Agreement) => {
  const interval = row[measure] !== null && row.intervals[measure];
  return shown(row[measure]) + (interval ? ` [${interval.map((end) => shown(end)).join(', ')}]` : '');
};

export function tablesOf({ reference, runs, between, stability, human }: Comparison): Table[] {
  const pairs = [
    ...(human ? runs.map((run) => ({ ...run, names: [run.name, 'human'] })) : []),
    ...(human?.agreement ? [{ ...human.agreement, names: ['human', 'human'] }] : []),
    ...between,
  ];
  const spreads = [
    ...runs.map(({ name, distribution, ks }) => ({ name, ...distribution, ks })),
    ...(human ? [{ name: 'human', ...human.distribution, ks: null }] : []),
  ];
  const tables = [
    tableOf('Agreement, with 95% intervals', pairs, {
      '': ({ names }) => names.join(' vs '),
      n: figure('n', 0),
      'Pearson r': withInterval('pearson'),
      Spearman: withInterval('spearman'),
      MAE: withInterval('mae'),
      'MAE of 10': figure('mae10'),
      Bias: withInterval('bias'),
      'Quadratic kappa': withInterval('kappa'),
    }),
    ...runs.map(({ name, items }) =>
      tableOf(`Items of ${name}, the worst first`, items, {
        Item: ({ id }) => id,
        n: figure('n', 0),
        Accuracy: ({ accuracy }) => percent(accuracy),
        Kappa: figure('kappa'),
        Disputed: ({ disputed }) => listOf(disputed),
      }),
    ),
    tableOf('Stability across these runs, on a scale of 0 to 10', stability ? [stability] : [], {
      'Mean squared difference': figure('msd', 3),
      Variance: figure('variance', 3),
      'Standard deviation': figure('sd', 3),
      Consistency: figure('consistency', 3),
    }),
    tableOf('Scores', spreads, {
      '': ({ name }) => name,
      n: figure('n', 0),
      Lowest: figure('min'),
      'Lower quarter': figure('q1'),
      Median: figure('median'),
      'Upper quarter': figure('q3'),
      Highest: figure('max'),
      Mean: figure('mean'),
      'Standard deviation': figure('sd'),
      [`Gap to ${reference}`]: figure('ks'),
    }),
    tableOf('For a submission', runs, {
      '': ({ name }) => name,
      Model: ({ model }) => model ?? '–',
      Seconds: figure('seconds'),
      Dollars: figure('cost', 4),
      'With feedback': ({ feedbackShare }) => percent(feedbackShare),
      'With evidence': ({ evidenceShare }) => percent(evidenceShare),
      'Variance among copies': ({ twins }) => shown(twins.variance),
      'Gain since first upload': figure('gain'),
    }),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

/** Runs of one roster all lack the same matches, so those notes then name no run. */
export function notesOf({ runs, reference }: Comparison, shareRoster = false): string[] {
  return runs.flatMap(({ name, pending, corrected, unmatched: { human, run } }) => {
    const lead = shareRoster ? '' : `${name}: `;
    return [
      ...(pending > 0
        ? [
            `${name}: left out ${plural(pending, 'submission')} with an item that is pending, or that only staff have decided.`,
          ]
        : []),
      ...(corrected > 0 ? [`${name}: staff's corrections of ${plural(corrected, 'submission')} are not counted.`] : []),
      ...(human.length > 0 ? [`${lead}no submission matches the rows ${listOf(human, 50)}.`] : []),
      ...(run.length > 0 ? [`${lead}there is no ${reference} grade for ${listOf(run, 50)}.`] : []),
    ];
  });
}

export function tableText({ title, headings, rows }: Table): string {
  const lines = [headings, ...rows];
  const widths = headings.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const padded = (cells: string[]) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return printable([title, ...lines.map((cells) => `  ${padded(cells).join('  ')}`.trimEnd())].join('\n'));
}

const SIGNIFICANCE = 0.05;

/** What a reader must know before the finding. */
export function warningsOf({ leftOut, human }: Comparison): string[] {
  const [items, beyond] = [listOf(leftOut), human?.beyond ?? []];
  const [highest] = beyond;
  return [
    highest &&
      `Warning: the human grades put ${plural(beyond.length, 'submission')} above the maximum. ${highest.name} has ${toCents(highest.score)} of ${highest.max}. If the sheet is on another scale, give it a column "Max Points".`,
    leftOut.length > 0 && `Most submissions have no grade yet for ${items}, so the scores here are of the other items.`,
    human?.inseparable &&
      `Left out ${plural(human.inseparable, 'human total')}, since a total includes ${items}. Finish the grading with \`rubricate review\` or \`regrade\`, or give the sheet a column for each such item, under its id.`,
  ].flatMap((warning) => warning || []);
}

export const conclusionOf = (comparison: Comparison): string =>
  [...warningsOf(comparison), findingOf(comparison)].filter(Boolean).join('\n');

function findingOf({ nearest, reference, runs, human, points, between: [pair] }: Comparison): string {
  const target = human ? 'the human grades' : reference;
  const difference = (name = '', from = '', { mae, n }: Agreement) =>
    `${name} differs from ${from} by ${shown(mae)} points on average, over ${plural(n, 'submission')}.`;
  if (points.length === 0) {
    const none = `No submission has a whole grade from every side${human ? ', so nothing is compared with the human grades' : ''}. The notes below say who was left out.`;
    return pair?.n ? `${none} ${difference(pair.names[0], pair.names[1], pair)}` : none;
  }
  const only = runs[human ? 0 : 1];
  if (!nearest) return only ? difference(only.name, target, only) : '';
  const { names, mae, n, chance } = nearest;
  const [[best, next], [least, more]] = [names, mae.map((each) => shown(each))];
  const over = `over the same ${plural(n, 'submission')}`;
  if (least === more)
    return `${best} and ${next} are equally near to ${target}, at ${least} points on average ${over}. These data cannot tell them apart.`;
  const odds = `chance alone would give such a gap ${chance < 0.01 ? 'less than 1%' : percent(chance)} of the time`;
  const certainty = `These data ${chance < SIGNIFICANCE ? 'can' : 'cannot'} tell them apart: ${odds}.`;
  return `${best} is nearer to ${target} than ${next}: it is off by ${least} points on average, against ${more}, ${over}. ${certainty}`;
}
