/** compare.html: a comparison with plots, for a reader who is no statistician. */
import { plural } from '../core/text.js';
import { Html, html, page, table } from '../report/html.js';
import { boxPlots, scatter } from './charts.js';
import type { Comparison, Point } from './compare.js';
import { conclusionOf, notesOf, shown, tablesOf } from './present.js';

const TERMS = {
  n: 'How many submissions the row rests on.',
  'Pearson r':
    'Whether higher scores on one side go with higher scores on the other. 1 is a perfect match, and 0 is none.',
  Spearman: 'The same, for the order of the students alone.',
  MAE: 'The mean absolute error: how many points apart the two sides are, on average. "MAE of 10" is that on a scale of 10.',
  Bias: 'How many points more the first side gives than the second, on average.',
  Kappa:
    'Agreement beyond what chance would give. 1 is perfect, and 0 is no better than chance. The quadratic form weighs large differences more.',
  '95% interval': 'The range in brackets, in which the figure would probably lie for another class like this one.',
  Accuracy: 'The share of submissions on which an item has the same credit from both sides.',
  'Standard deviation': 'How far a score typically lies from the mean. The variance is its square.',
  Consistency: '1 if repeated runs give the same scores, and nearer 0 the more they differ.',
  Gap: 'How differently two sets of scores are spread, from 0 (alike) to 1 (no overlap). It is the Kolmogorov-Smirnov distance.',
  Copies: 'Submissions that differ only in spacing and comments, and so should score the same.',
};

export async function comparisonPage(comparison: Comparison): Promise<string> {
  const { runs, reference, human, points } = comparison;
  const sides = runs.map(({ name }, index) => ({ name, scoreOf: ({ scores }: Point) => scores[index] ?? 0 }));
  const others = sides.slice(human ? 0 : 1);
  if (human) sides.push({ name: 'human', scoreOf: (point) => point.reference });
  const plots = () => [
    ...others.map(({ name, scoreOf }) => {
      const places = points.map((point) => ({ name: point.name, x: point.reference, y: scoreOf(point) }));
      return scatter(places, [reference, name], runs[0]?.max ?? 0);
    }),
    boxPlots(sides.map(({ name, scoreOf }) => [`${name} (n = ${points.length})`, points.map(scoreOf)])),
  ];
  const drawn = points.length > 0 ? plots() : [];
  const gapOf = ({ scores, reference: score }: Point) => Math.max(...scores.map((each) => Math.abs(each - score)));
  const rows = points
    .toSorted((a, b) => gapOf(b) - gapOf(a))
    .map((point) => [point.name, ...sides.map(({ scoreOf }) => shown(scoreOf(point)))]);

  const body = html`${conclusionOf(comparison)
    .split('\n')
    .map((sentence) => html`<p class="claim">${sentence}</p>`)}
${notesOf(comparison).map((note) => html`<p class="quiet">${note}</p>`)}
<section><h2>Plots</h2><p>They show the ${plural(points.length, 'submission')} that all have graded. A point on the dashed line has the same score from both sides, and the farthest from it are named. A box holds the middle half of the scores.</p>
${(await Promise.all(drawn)).map((svg) => new Html(svg))}</section>
${tablesOf(comparison).map(({ title, headings, rows }) => html`<section><h2>${title}</h2>${table(headings, rows)}</section>`)}
<section><h2>Every point, the largest differences first</h2>${table(['Submission', ...sides.map(({ name }) => name)], rows)}</section>
<section><h2>What the terms mean</h2>${table(['Term', 'Meaning'], Object.entries(TERMS))}</section>`;
  return page(`Compared with ${reference}`, body);
}
