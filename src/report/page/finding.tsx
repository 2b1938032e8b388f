/** What was found on one item, and why staff might doubt it. */
import type { ComponentProps } from 'preact';
import type { Cell, Detail, ItemDetail, ItemView, LevelView, StudentView } from '../class/view.js';
import { masked } from './names.js';
import { levelName, Points, Tag } from './parts.js';

type FoldProps = ComponentProps<'details'> & { heading: string; cell: Cell; worth: number };

/** An item as one line with its points, which opens. */
export const ItemFold = ({ heading, cell, worth, children, ...details }: FoldProps) => (
  <details class={`item ${cell.credit === undefined ? 'pending' : cell.credit === 1 ? 'full' : 'short'}`} {...details}>
    <summary>
      {heading}{' '}
      <span class="points">
        <Points cell={cell} /> / {worth}
      </span>
    </summary>
    {children}
  </details>
);

export function Levels({ levels }: { levels: LevelView[] }) {
  if (!levels.some(({ when }) => when)) return null;
  return (
    <dl class="levels">
      {levels.flatMap(({ name, credit, when }) => [
        <dt key={name}>
          {name} ({Math.round(credit * 100)}%)
        </dt>,
        <dd key={`${name} when`}>{when}</dd>,
      ])}
    </dl>
  );
}

/** What the rubric asks, and what it takes for a right answer. */
export const Question = ({ item }: { item: ItemView }) => (
  <div class="ask">
    {item.asks.map((ask) => (
      <p key={ask}>{ask}</p>
    ))}
    {item.criteria.map(({ name, ask, levels = [] }) => (
      <div key={name}>
        <p>
          <b>{name}</b>: {ask}
        </p>
        <Levels levels={levels} />
      </div>
    ))}
    {item.reference && (
      <details open>
        <summary>The reference answer</summary>
        <p>{item.reference.trim()}</p>
      </details>
    )}
  </div>
);

/** Why staff should look. */
export function Causes({ student, cell }: { student: StudentView; cell: Cell }) {
  const waits = cell.state === 'pending' && !cell.flags ? ['This is pending until staff grade it.'] : [];
  const doubts = cell.isDecided ? [] : [...waits, ...(cell.doubts ?? [])];
  const causes = [...(cell.flags ?? []).map((flag) => ['short', flag]), ...doubts.map((doubt) => ['pending', doubt])];
  if (causes.length === 0) return null;
  return (
    <ul class="list causes" aria-label="Why to look">
      {causes.map(([kind, cause = '']) => (
        <li key={cause} class={kind}>
          {masked(cause, [student])}
        </li>
      ))}
    </ul>
  );
}

interface FindingProps {
  student: StudentView;
  item: ItemView;
  cell: Cell;
  detail: ItemDetail;
}

export function Finding({ student, item, cell, detail }: FindingProps) {
  const found = (
    <>
      {cell.judged !== undefined && (
        <p class="verdict">
          The model says{' '}
          <Tag kind={cell.judged === 1 ? 'full' : cell.judged === 0 ? 'short' : 'pending'}>
            {levelName(item, cell.judged)}
          </Tag>{' '}
          {detail.sure !== undefined && <span class="quiet">{Math.round(detail.sure * 100)}% sure</span>}{' '}
          {detail.votes && <span class="quiet">Votes: {detail.votes.join(', ')}</span>}
        </p>
      )}
      {detail.reason && <p>{detail.reason}</p>}
      {detail.criteria.length > 0 && (
        <ul class="list">
          {detail.criteria.map(({ name, pass, verdict, message }) => (
            <li key={name}>
              <Tag kind={pass ? 'full' : 'short'}>{verdict ?? (pass ? 'right' : 'wrong')}</Tag> <b>{name}</b> {message}
            </li>
          ))}
        </ul>
      )}
      {detail.feedback && (
        <details open={cell.judged === undefined}>
          <summary>The autograder's feedback</summary>
          <pre>{detail.feedback}</pre>
        </details>
      )}
      {detail.prompt && (
        <details>
          <summary>Prompt, passages and replies</summary>
          {detail.passages.length > 0 && <p>Passages shown: {detail.passages.join('; ')}</p>}
          {[detail.prompt, ...detail.replies].map((text) => (
            <pre key={text}>{text}</pre>
          ))}
        </details>
      )}
    </>
  );
  if (!cell.isDecided) return found;
  return (
    <>
      <p class="verdict">
        Staff say <Tag kind="staff">{levelName(item, cell.credit ?? 0)}</Tag>
      </p>
      {cell.comment && <blockquote>{masked(cell.comment, [student])}</blockquote>}
      {!cell.isOverridden
        ? found
        : (detail.feedback || detail.verdict) && (
            <details>
              <summary>What staff overruled</summary>
              {found}
            </details>
          )}
    </>
  );
}

export function Repair({ student, edits }: { student: StudentView; edits: Detail['repair'] }) {
  if (!edits) return null;
  return (
    <div>
      <h3>The change that makes the visible tests pass</h3>
      {edits.map(({ file, line, before, after }) => (
        <pre key={`${file}:${line}`} class="diff">
          {masked(file, [student])}, line {line}
          {'\n'}
          <del class="short">- {before}</del>
          {'\n'}
          <ins class="full">+ {after}</ins>
        </pre>
      ))}
    </div>
  );
}
