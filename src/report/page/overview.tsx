import { mean, median } from 'simple-statistics';
import { groupBy } from '../../core/group.js';
import { duration } from '../../core/text.js';
import type { StudentView } from '../class/view.js';
import { address } from './address.js';
import { Bound } from './blind-sample.js';
import { needsLook } from './cases.js';
import { isFinal, knownScores } from './known-scores.js';
import { Mistakes } from './mistakes.js';
import { Card, count, Meter, rounded, StudentLink, signed, Table, Total } from './parts.js';
import { isEditable, state } from './store.js';

const MOST = { changes: 10, bars: 12 };

const linkTo = (student: StudentView) => <StudentLink student={student} />;

export function Overview() {
  const { title, students, models, cost, tokens, seconds, sample } = state.view;
  const { scores, max, basis } = knownScores(state.view);
  const cells = students.flatMap((student) => student.cells);
  const regraded = students.filter(({ earlier }) => earlier !== undefined);
  const compared = regraded.filter(isFinal);
  const changed = compared
    .filter(({ change }) => change)
    .sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  const flagged = students.filter(({ flags }) => flags.length > 0);
  const provisional = students.filter(({ isProvisional }) => isProvisional);
  const tiles = [
    [students.length.toLocaleString('en'), `submissions, ${provisional.length} provisional`],
    scores.length > 0
      ? [`${rounded(mean(scores))} / ${max}`, `on average${basis}; the median is ${rounded(median(scores))}`]
      : ['–', 'on average; nothing is graded yet'],
    [cells.filter(needsLook).length, 'pending or flagged'],
    [cells.filter(({ isDecided }) => isDecided).length, 'decided by staff'],
    [
      duration(seconds),
      `a submission${tokens > 0 ? `; ${cost === null ? count(tokens, 'token') : `$${cost.toFixed(2)}`} in all` : ''}`,
    ],
  ];
  return (
    <>
      <header class="row heading">
        <div>
          <h1>{title}</h1>
          <p class="quiet">
            {models.length > 0 && `Judged by ${models.join(', ')}. `}This page holds students' names and work.
          </p>
        </div>
        <a class="button primary" href={address('queue')}>
          {isEditable ? 'Review the most doubtful' : 'See the most doubtful'}
        </a>
      </header>
      <ul class="list tiles">
        {tiles.map(([figure, label]) => (
          <li key={label} class="card quiet">
            <b>{figure}</b> {label}
          </li>
        ))}
      </ul>
      {sample?.result && (
        <Card>
          <Bound sample={sample} />
        </Card>
      )}
      <div class="columns">
        <Card title="Grades">
          {scores.length === 0 ? (
            <p class="quiet">No item is graded for everybody yet.</p>
          ) : (
            <>
              {basis && <p class="quiet">These are the points{basis}.</p>}
              <Histogram scores={scores} max={max} />
            </>
          )}
        </Card>
        {regraded.length > 0 && (
          <Card title="Largest changes from Gradescope">
            {compared.length < regraded.length && (
              <p class="quiet">
                {regraded.length - compared.length} of {count(regraded.length, 'score')} cannot be compared until every
                item of theirs is graded.
              </p>
            )}
            <Table
              label="Changes"
              empty={
                compared.length === regraded.length
                  ? 'No score differs from an earlier one.'
                  : compared.length > 0
                    ? `The other ${compared.length === 1 ? 'one is' : `${compared.length} are`} as before.`
                    : ''
              }
              rows={changed.slice(0, MOST.changes)}
              columns={{
                Student: linkTo,
                Earlier: ({ earlier }) => earlier,
                Now: (student) => <Total student={student} />,
                Change: ({ change }) => signed(change),
              }}
            />
          </Card>
        )}
      </div>
      <Mistakes />
      <Card title="What the class missed">
        <ItemTable worstFirst />
      </Card>
      {flagged.length > 0 && (
        <Card title="Totals to look at">
          <Table
            label="Flagged totals"
            rows={flagged}
            columns={{ Student: linkTo, Why: ({ flags }) => flags.join(' ') }}
          />
        </Card>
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
  return (
    <Table
      label="Items"
      rows={summaries}
      columns={{
        Item: ({ item }) => <a href={address('item', item.id)}>{`${item.number} ${item.title}`}</a>,
        'Graded by': ({ item }) => (item.gradedBy === 'runs' ? 'tests' : item.gradedBy),
        'Mean credit': ({ share }) => (share === undefined ? '–' : <Meter share={share} />),
        'Fell short': ({ credits }) => `${credits.filter((credit) => credit < 1).length} of ${credits.length}`,
        'Pending or flagged': ({ cells }) => cells.filter(needsLook).length,
        Decided: !worstFirst && (({ cells }) => cells.filter(({ isDecided }) => isDecided).length),
        'To teach again': hasReading && (({ item }) => item.reading.join('; ')),
      }}
    />
  );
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
