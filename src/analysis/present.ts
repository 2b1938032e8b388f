/** A comparison as tables, for the terminal and for a page with plots. */
import { listOf, plural } from '../core/text.js';
import { printable } from '../report/render.js';
import type { Comparison } from './compare.js';
import type { Agreement, Distribution, Figure } from './statistics.js';

export interface Table {
  title: string;
  headings: string[];
  rows: string[][];
}

export const shown = (figure: Figure | undefined, digits = 2): string => figure?.toFixed(digits) ?? '–';
const percent = (figure: Figure) => (figure === null ? '–' : `${Math.round(figure * 100)}%`);

function agreementRow(name: string, figures: Agreement): string[] {
  const cell = (measure: keyof Agreement['intervals']) => {
    const interval = figures.intervals[measure];
    return (
      shown(figures[measure]) +
      (interval && figures[measure] !== null ? ` [${interval.map((end) => shown(end)).join(', ')}]` : '')
    );
  };
  return [
    name,
    `${figures.n}`,
    cell('pearson'),
    cell('spearman'),
    cell('mae'),
    shown(figures.mae10),
    cell('bias'),
    cell('kappa'),
  ];
}

export function tablesOf({ reference, runs, between, stability, human }: Comparison): Table[] {
  const spreadRow = (name: string, figures: Distribution, ks?: Figure) => [
    name,
    ...Object.values(figures).map((figure, index) => shown(figure, index === 0 ? 0 : 2)),
    shown(ks),
  ];
  const tables: Table[] = [
    {
      title: 'Agreement, with 95% intervals',
      headings: ['', 'n', 'Pearson r', 'Spearman', 'MAE', 'MAE of 10', 'Bias', 'Quadratic kappa'],
      rows: [
        ...(human ? runs.map((run) => agreementRow(`${run.name} vs human`, run)) : []),
        ...(human?.agreement ? [agreementRow('human vs human', human.agreement)] : []),
        ...between.map((pair) => agreementRow(pair.names.join(' vs '), pair)),
      ],
    },
    ...runs.map(({ name, items }) => ({
      title: `Items of ${name}, the worst first`,
      headings: ['Item', 'n', 'Accuracy', 'Kappa', 'Disputed'],
      rows: items.map(({ id, n, accuracy, kappa, disputed }) => [
        id,
        `${n}`,
        percent(accuracy),
        shown(kappa),
        listOf(disputed),
      ]),
    })),
    {
      title: 'Stability across these runs, on a scale of 0 to 10',
      headings: ['Mean squared difference', 'Variance', 'Standard deviation', 'Consistency'],
      rows: stability ? [Object.values(stability).map((figure) => shown(figure, 3))] : [],
    },
    {
      title: 'Scores of the submissions that all have graded',
      headings: [
        '',
        'n',
        'Lowest',
        'Lower quarter',
        'Median',
        'Upper quarter',
        'Highest',
        'Mean',
        'Standard deviation',
        `Gap to ${reference}`,
      ],
      rows: [
        ...runs.map((run) => spreadRow(run.name, run.distribution, run.ks)),
        ...(human ? [spreadRow('human', human.distribution)] : []),
      ],
    },
    {
      title: 'For a submission',
      headings: [
        '',
        'Model',
        'Seconds',
        'Dollars',
        'With feedback',
        'With evidence',
        'Variance among copies',
        'Gain since first upload',
      ],
      rows: runs.map((run) => [
        run.name,
        run.model ?? '–',
        shown(run.seconds),
        shown(run.cost, 4),
        percent(run.feedbackShare),
        percent(run.evidenceShare),
        shown(run.twins.variance),
        shown(run.gain),
      ]),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

export function notesOf({ runs, reference }: Comparison): string[] {
  return runs.flatMap(({ name, pending, unmatched }) => [
    ...(pending > 0 ? [`${name}: left out ${plural(pending, 'submission')} with pending items.`] : []),
    ...(unmatched.human.length > 0 ? [`${name}: no submission matches the rows ${listOf(unmatched.human, 50)}.`] : []),
    ...(unmatched.run.length > 0 ? [`${name}: there is no ${reference} grade for ${listOf(unmatched.run, 50)}.`] : []),
  ]);
}

export function tableText({ title, headings, rows }: Table): string {
  const lines = [headings, ...rows];
  const widths = headings.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  return printable(
    [
      title,
      ...lines.map((cells) =>
        `  ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd(),
      ),
    ].join('\n'),
  );
}

const SIGNIFICANCE = 0.05;

/** The finding, in a sentence or two. */
export function conclusionOf({ nearest, reference, runs }: Comparison): string {
  const target = reference === 'human' ? 'the human grades' : reference;
  const only = runs.find(({ name }) => name !== reference || reference === 'human');
  if (!nearest)
    return only?.mae == null
      ? ''
      : `${only.name} differs from ${target} by ${shown(only.mae)} points on average, over ${plural(only.n, 'submission')}.`;
  const {
    names: [best, next],
    mae: [least, more],
    n,
    chance,
  } = nearest;
  const over = `over the same ${plural(n, 'submission')}`;
  if (shown(least) === shown(more))
    return `${best} and ${next} are equally near to ${target}, at ${shown(least)} points on average ${over}. These data cannot tell them apart.`;
  const odds = `chance alone would give such a gap ${chance < 0.01 ? 'less than 1%' : percent(chance)} of the time`;
  const certainty =
    chance < SIGNIFICANCE ? `These data can tell them apart: ${odds}.` : `These data cannot tell them apart: ${odds}.`;
  return `${best} is nearer to ${target} than ${next}: it is off by ${shown(least)} points on average, against ${shown(more)}, ${over}. ${certainty}`;
}
