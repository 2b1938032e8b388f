/** A comparison as tables, for the terminal and for a page with plots. */
import { listOf, plural } from '../core/text.js';
import { boxPlots, scatter } from '../report/class/charts.js';
import { Html, html, page, table } from '../report/html.js';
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
    ...Object.values(figures).map((figure) => shown(figure)),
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
      headings: ['Mean squared difference', 'Variance', 'Its root', 'Consistency'],
      rows: stability ? [Object.values(stability).map((figure) => shown(figure, 3))] : [],
    },
    {
      title: 'Scores',
      headings: ['', 'Min', 'Q1', 'Median', 'Q3', 'Max', 'Mean', 'SD', `KS to ${reference}`],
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
        'Variance among twins',
        'Gain from first',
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

export async function comparisonPage(comparison: Comparison): Promise<string> {
  const { runs, reference } = comparison;
  const drawn = runs.filter(({ pairs }) => pairs.length > 0);
  const others = drawn.filter(({ name }) => name !== reference || reference === 'human');
  const plots = await Promise.all(
    others.map(({ name, pairs, max }) =>
      scatter(
        pairs.map(([ours, theirs]) => [theirs, ours]),
        [reference, name],
        max,
      ),
    ),
  );
  const groups = drawn.map(({ name, pairs }) => [name, pairs.map(([score]) => score)] as const);
  if (comparison.human && drawn[0]) groups.push(['human', drawn[0].pairs.map(([, score]) => score)]);
  const body = html`${notesOf(comparison).map((note) => html`<p class="quiet">${note}</p>`)}
<section><h2>Plots</h2>${plots.map((svg) => new Html(svg))}${groups.length > 0 && new Html(await boxPlots(groups))}</section>
${tablesOf(comparison).map(({ title, headings, rows }) => html`<section><h2>${title}</h2>${table(headings, rows)}</section>`)}`;
  return page(`Compared with ${reference}`, body);
}
