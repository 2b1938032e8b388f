import { mean, median } from 'simple-statistics';
import { groupBy } from '../../core/group.js';
import { duration } from '../../core/text.js';
import { address } from './address.js';
import { Bound } from './blind-sample.js';
import { needsLook } from './cases.js';
import { count, Meter, rounded, StudentLink, signed, Table, Total } from './parts.js';
import { isEditable, state } from './store.js';

const MOST = { changes: 10, names: 4, bars: 12 };

export function Overview() {
  const { title, students, max, models, cost, tokens, seconds, sample } = state.view;
  const scores = students.filter(({ isProvisional }) => !isProvisional).map(({ score }) => score);
  const cells = students.flatMap((student) => student.cells);
  const changed = students
    .filter(({ change }) => change)
    .sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  const flagged = students.filter(({ flags }) => flags.length > 0);
  const slips = [
    ...groupBy(
      students.filter(({ slip }) => slip),
      ({ slip }) => slip,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const tiles = [
    [students.length.toLocaleString('en'), `submissions, ${students.length - scores.length} provisional`],
    scores.length > 0
      ? [`${rounded(mean(scores))} / ${max}`, `on average; the median is ${rounded(median(scores))}`]
      : ['–', 'on average'],
    [cells.filter(needsLook).length, 'pending or flagged'],
    [cells.filter(({ isDecided }) => isDecided).length, 'decided by staff'],
    [
      duration(seconds),
      `a submission${tokens > 0 ? `; ${cost === null ? count(tokens, 'token') : `$${cost.toFixed(2)}`} in all` : ''}`,
    ],
  ];
  return (
    <>
      <header class="heading">
        <div>
          <h1>{title}</h1>
          <p class="quiet">
            {models.length > 0 && `Judged by ${models.join(', ')}. `}Provisional scores are left out of the figures.
            This page holds students' names and work.
          </p>
        </div>
        <a class="button primary" href={address('queue')}>
          {isEditable ? 'Review the most doubtful' : 'See the most doubtful'}
        </a>
      </header>
      <ul class="tiles">
        {tiles.map(([figure, label]) => (
          <li key={label}>
            <b>{figure}</b> {label}
          </li>
        ))}
      </ul>
      {sample?.result && (
        <div class="card">
          <Bound sample={sample} />
        </div>
      )}
      <div class="columns">
        <section class="card">
          <h2>Grades</h2>
          {scores.length === 0 && (
            <p class="quiet">Every score is provisional, and counts only the items graded so far.</p>
          )}
          <Histogram scores={scores.length > 0 ? scores : students.map(({ score }) => score)} max={max} />
        </section>
        {students.some(({ earlier }) => earlier !== undefined) && (
          <section class="card">
            <h2>Largest changes from Gradescope</h2>
            <Table
              label="Changes"
              headings={['Student', 'Earlier', 'Now', 'Change']}
              empty="No score differs from an earlier one."
              rows={changed
                .slice(0, MOST.changes)
                .map((student) => [
                  <StudentLink key="who" student={student} />,
                  student.earlier,
                  <Total key="now" student={student} />,
                  signed(student.change),
                ])}
            />
          </section>
        )}
        {slips.length > 0 && (
          <section class="card">
            <h2>Near misses, by the slip</h2>
            <Table
              label="Slips"
              headings={['Slip', 'Students', 'Who']}
              rows={slips.map(([slip, some]) => [
                slip,
                some.length,
                <span key="who" class="names">
                  {some.slice(0, MOST.names).map((student) => (
                    <StudentLink key={student.name} student={student} />
                  ))}
                  {some.length > MOST.names && (
                    <a href={`${address('students')}?${new URLSearchParams({ find: slip ?? '' })}`}>
                      all {some.length}
                    </a>
                  )}
                </span>,
              ])}
            />
          </section>
        )}
      </div>
      <section class="card">
        <h2>What the class missed</h2>
        <ItemTable worstFirst />
      </section>
      {flagged.length > 0 && (
        <section class="card">
          <h2>Totals to look at</h2>
          <Table
            label="Flagged totals"
            headings={['Student', 'Why']}
            rows={flagged.map((student) => [<StudentLink key="who" student={student} />, student.flags.join(' ')])}
          />
        </section>
      )}
    </>
  );
}

export function Items() {
  return (
    <>
      <h1>Items</h1>
      <div class="card">
        <ItemTable />
      </div>
    </>
  );
}

function ItemTable({ worstFirst = false }) {
  const { items, students } = state.view;
  const summaries = items.map((item, column) => {
    const cells = students.flatMap((student) => student.cells[column] ?? []);
    const credits = cells.flatMap(({ credit }) => credit ?? []);
    return { item, cells, credits, share: credits.length > 0 ? mean(credits) : undefined };
  });
  if (worstFirst) summaries.sort((a, b) => (a.share ?? 2) - (b.share ?? 2));
  const hasReading = worstFirst && items.some(({ reading }) => reading.length > 0);
  const rows = summaries.map(({ item, cells, credits, share }) => [
    <a key="item" href={address('item', item.id)}>
      {item.number} {item.title}
    </a>,
    item.gradedBy === 'runs' ? 'tests' : item.gradedBy,
    share === undefined ? '–' : <Meter key="share" share={share} />,
    `${credits.filter((credit) => credit < 1).length} of ${credits.length}`,
    cells.filter(needsLook).length,
    ...(worstFirst ? [] : [cells.filter(({ isDecided }) => isDecided).length]),
    ...(hasReading ? [item.reading.join('; ')] : []),
  ]);
  const headings = [
    'Item',
    'Graded by',
    'Mean credit',
    'Fell short',
    'Pending or flagged',
    ...(worstFirst ? [] : ['Decided']),
    ...(hasReading ? ['To teach again'] : []),
  ];
  return <Table label="Items" headings={headings} rows={rows} />;
}

function Histogram({ scores, max }: { scores: number[]; max: number }) {
  const top = scores.reduce((most, score) => Math.max(most, score), max) || 1;
  const power = 10 ** Math.floor(Math.log10(top / MOST.bars));
  const step = [1, 2, 5, 10].map((times) => times * power).find((each) => top / each <= MOST.bars) ?? 1;
  const bins = groupBy(scores, (score) => Math.floor(score / step + 1e-9));
  const sizes = Array.from({ length: Math.floor(top / step) + 1 }, (_, index) => bins.get(index)?.length ?? 0);
  const description = sizes
    .map((size, index) => `from ${rounded(index * step)}: ${count(size, 'submission')}`)
    .join('; ');
  return (
    <div class="histogram" role="img" aria-label={`Scores ${description}`}>
      {sizes.map((size, index) => (
        <div key={index}>
          <span>{size || ''}</span>
          <div style={{ height: `${(size / Math.max(1, ...sizes)) * 10}rem` }} />
          <span class="quiet">{rounded(index * step)}</span>
        </div>
      ))}
    </div>
  );
}
