/** report.html: a whole run on one page that needs nothing else. */

import { gzipSync } from 'node:zlib';
import { mean, median } from 'simple-statistics';
import { duration, plural } from '../../core/text.js';
import { toCents } from '../../policy/score.js';
import { creditIn, isOpen } from '../audit.js';
import { asset, type Content, Html, html, page, table } from '../html.js';
import { printable, render } from '../render.js';
import { histogram } from './charts.js';
import type { Detail } from './detail.js';
import type { Row, Student } from './student.js';

const LARGEST_CHANGES = 15;

const peopleOf = ({ people, name }: Pick<Row, 'people' | 'name'>) =>
  people.flatMap((person) => person.name ?? []).join(', ') || name;
const signed = (change?: number) => (change === undefined ? '' : change > 0 ? `+${change}` : `${change}`);

/** In pieces, because the students are read one at a time. They come in the order of `rows`. */
export async function* classPage(
  title: string,
  rows: readonly Row[],
  students: AsyncIterable<Student>,
): AsyncGenerator<string> {
  yield page(title, await overview(rows));
  const written = new Set<string>();
  // Compressed, and so opened only on a click; and as base64, which no text can break out of.
  const data = (id: string, value: unknown) =>
    `<script type="text/plain" id="${id}">${gzipSync(JSON.stringify(value)).toString('base64')}</script>\n`;
  let index = 0;
  for await (const student of students) {
    yield data(`student-${index++}`, detailOf(student));
    for (const [name, text] of Object.entries(student.audit.blocks)) {
      if (!written.has(name) && /^\w+$/.test(name)) yield data(`block-${name}`, printable(text));
      written.add(name);
    }
  }
  yield html`<dialog aria-labelledby="student"></dialog><script>${asset('page.js')}</script></body></html>\n`.markup;
}

async function overview(rows: readonly Row[]): Promise<Html> {
  const scores = rows.filter(({ isPending }) => !isPending).map(({ score }) => score);
  const max = rows[0]?.max ?? 0;
  const positions = new Map(rows.map((row, index) => [row, index]));
  const link = (row: Row) => html`<button type="button" data-student="${positions.get(row)}">${peopleOf(row)}</button>`;
  const flagged = rows.filter(({ review }) => review.length > 0);
  const changed = rows.filter(({ change }) => change).sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  const sum = (value: (row: Row) => number) => rows.reduce((all, row) => all + value(row), 0);
  const tiles: [Content, string][] = [
    [rows.length, `submissions, ${rows.length - scores.length} provisional`],
    [
      scores.length > 0 ? `${toCents(mean(scores))} / ${max}` : '–',
      scores.length > 0 ? `mean; the median is ${toCents(median(scores))}` : 'mean',
    ],
    [flagged.length, 'to review'],
    [
      rows.some(({ cost }) => cost !== null) ? `$${sum(({ cost }) => cost ?? 0).toFixed(2)}` : '–',
      `cost, for ${sum(({ tokens }) => tokens).toLocaleString('en')} tokens`,
    ],
    [duration(sum(({ seconds }) => seconds) / Math.max(1, rows.length)), 'for a submission'],
  ];
  const models = [...new Set(rows.map(({ model }) => model))].filter(Boolean);
  const reasons = (row: Row) =>
    [...new Set(row.review.map(({ reason }) => reason))].map(
      (reason) =>
        html`<p><b>${row.review
          .filter((flag) => flag.reason === reason)
          .map(({ id }) => id)
          .join(', ')}:</b> ${reason}</p>`,
    );

  return html`<p class="quiet">${models.length > 0 ? `Model: ${models.join(', ')}. ` : ''}Provisional scores are left out of the figures. This page holds students' names and work.</p>
<ul class="tiles">${tiles.map(([figure, label]) => html`<li><b>${figure}</b> ${label}</li>`)}</ul>
<div class="columns">
<section><h2>Grades</h2>${scores.length > 0 && new Html(await histogram(scores, max))}</section>
<section><h2>Largest changes</h2>${table(
    ['Student', 'Earlier', 'Now', 'Change'],
    changed.slice(0, LARGEST_CHANGES).map((row) => [link(row), row.earlier, row.score, signed(row.change)]),
    'No score differs from an earlier one.',
  )}</section>
</div>
<section><h2>What the class missed</h2>${table(['Item', 'Criterion', 'Mean credit', 'Fell short', 'To teach again'], missedItems(rows))}</section>
<section><h2>Review queue</h2>${table(
    ['Student', 'Score', 'Why'],
    flagged.map((row) => [link(row), row.score, reasons(row)]),
    'Nothing needs review.',
  )}</section>
<section id="all"><h2>All students</h2><label>Find <input type="search" placeholder="name, id or submission"></label>
${table(
  ['Student', 'Id', 'Submission', 'Score', 'Change', 'Standing'],
  rows.map((row) => [
    link(row),
    row.people.map(({ id }) => id).join(', '),
    row.name,
    row.score,
    signed(row.change),
    row.isPending ? 'provisional' : row.review.length > 0 && 'to review',
  ]),
)}</section>`;
}

/** The worst first. */
function missedItems(rows: readonly Row[]): Content[][] {
  const all = rows.flatMap(({ items }) => items).filter(({ credit }) => credit !== undefined);
  const summaries = [...new Map(all.map((item) => [item.id, item])).values()].map(({ id, title, criterion }) => {
    const own = all.filter((item) => item.id === id);
    const missed = own.filter(({ credit = 0 }) => credit < 1);
    const cited = new Map<string, number>();
    for (const citation of missed.flatMap(({ reading }) => reading))
      cited.set(citation, (cited.get(citation) ?? 0) + 1);
    const reading = [...cited]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 2)
      .map(([citation]) => html`<p>${citation}</p>`);
    return {
      title,
      criterion,
      reading,
      credit: mean(own.map(({ credit = 0 }) => credit)),
      missed: `${missed.length} of ${own.length}`,
    };
  });
  return summaries
    .sort((a, b) => a.credit - b.credit)
    .map(({ title, criterion, credit, missed, reading }) => [
      title,
      criterion,
      html`<meter value="${credit}" aria-hidden="true"></meter> ${Math.round(credit * 100)}%`,
      missed,
      reading,
    ]);
}

function detailOf(student: Student): Detail {
  const { audit, sources, name } = student;
  const items = audit.findings.map((entry): Detail['items'][number] => {
    const judgment = entry.state === 'graded' && !entry.override ? entry.judgment : undefined;
    const exchanges = audit.exchanges.filter((exchange) => exchange.items.includes(entry.id));
    const remarks = [
      ...audit.review.filter(({ id }) => id === entry.id).map(({ reason }) => `Review: ${reason}`),
      ...(entry.override ? [`Overruled by staff: ${entry.override.note}`] : []),
      ...(judgment
        ? [
            `Verdict: ${judgment.verdict}${judgment.votes ? ` (${plural(judgment.votes.length, 'vote')})` : ''}. ${judgment.reason}`,
          ]
        : []),
      ...(judgment?.answer?.criteria ?? []).flatMap(({ name, quote }) =>
        quote ? `Evidence for ${name}: ${quote}` : [],
      ),
    ];
    return {
      heading: `${entry.number} ${entry.title}: ${isOpen(entry) ? 'pending' : entry.score} / ${entry.max_score}`,
      standing: isOpen(entry) ? 'pending' : creditIn(entry) === 1 ? 'full' : 'short',
      remarks: remarks.map(printable),
      feedback: entry.override ? (entry.override.feedback ?? '') : render(entry.feedback, 'text'),
      evidence: judgment?.evidence ?? [],
      passages: exchanges[0]?.passages.map(({ citation }) => citation) ?? [],
      prompt: exchanges[0] ? [exchanges[0].system, ...exchanges[0].parts] : [],
      replies: exchanges.flatMap(({ attempts }) => attempts.flatMap(({ reply }) => (reply ? printable(reply) : []))),
    };
  });
  return {
    heading: printable(`${peopleOf(student)}: ${audit.score} / ${audit.max_score}`),
    notes: [name, ...audit.notes, ...(audit.summary?.feedback ?? []).map(({ text }) => text)].map(printable),
    files: sources.map(([path, text]) => ({ path, lines: printable(text).trimEnd().split('\n', 20_000) })),
    items,
  };
}
