/** An item's similar answers, one group at a time. Staff tick those that deserve the same, and decide them at once. */
import { useEffect, useMemo, useState } from 'preact/hooks';
import { groupBy } from '../../core/group.js';
import type { ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { type Case, casesOn, cellOf, isSettled, regrouped, studentOf } from './cases.js';
import { Decision } from './decision.js';
import { Causes, Question } from './finding.js';
import { useKeys } from './keys.js';
import { Button, Card, count, levelName, Neighbours, Scroller, Tag, useDetail } from './parts.js';
import { Source } from './source.js';
import { go, send, state } from './store.js';

/** As many as can be read before a key decides them. A larger group goes on in the next. */
const MOST_TOGETHER = 12;

export function Similar({ item, student }: { item: ItemView; student?: StudentView }) {
  const [found, setFound] = useState<string[][]>();
  useEffect(() => void send('similar', { item: item.id }).then((reply) => setFound(reply?.groups)), [state.loads]);
  const groups = useMemo(() => {
    const byWork = groupBy(casesOn(item), (each) => cellOf(each).identical);
    return (found ?? [])
      .map((group) => group.flatMap((identical) => byWork.get(identical) ?? []))
      .filter((cases) => cases.length > 1)
      .flatMap((cases) =>
        [...groupBy(cases.keys(), (index) => Math.floor(index / MOST_TOGETHER)).values()].map((some) =>
          some.map((index) => cases[index] as Case),
        ),
      );
  }, [found, state.loads]);
  const row = student ? state.view.students.indexOf(student) : -1;
  const wanted = groups.findIndex((cases) => cases.some(({ rows }) => rows.includes(row)));
  const position = Math.max(0, wanted);
  const addressOf = (cases?: Case[]) => cases?.[0] && address('similar', item.id, studentOf(cases[0]));
  const [current, next] = [groups[position], addressOf(groups[position + 1])];
  const oneByOne = address('item', item.id);
  return (
    <div>
      <header class="row heading">
        <div>
          <p class="quiet" role="status">
            Similar answers{current && ` · group ${position + 1} of ${groups.length}`}
            {current && student && wanted < 0 && ` · no answer is like that of ${labelOf(student)}`}
          </p>
          <h1>
            {item.number} {item.title} <span class="quiet">{count(item.worth, 'point')}</span>
          </h1>
        </div>
        <nav aria-label="Groups" class="row">
          <a class="button" href={oneByOne}>
            One by one
          </a>
          <Neighbours previous={addressOf(groups[position - 1])} next={next} />
        </nav>
      </header>
      {current ? (
        <Group key={current[0]?.rows[0]} item={item} cases={regrouped(current)} after={next ?? oneByOne} />
      ) : (
        <p class="card">
          {found ? 'No two answers to this item are similar, apart from identical ones.' : 'Comparing the answers…'}
        </p>
      )}
    </div>
  );
}

function Group({ item, cases, after }: { item: ItemView; cases: Case[]; after: string }) {
  const [rows, setRows] = useState<number[]>([]);
  const isTicked = (each: Case) => each.rows.some((row) => rows.includes(row));
  const tick = (some: Case[]) => setRows(some.flatMap((each) => each.rows));
  const [ticked, open] = [cases.filter(isTicked), cases.filter((each) => !isSettled(cellOf(each)))];
  const tickAll = () => tick(ticked.length > 0 ? [] : open);
  useKeys({ x: tickAll });
  function onward() {
    tick([]);
    if (cases.every((each) => isSettled(cellOf(each)))) go(after);
  }
  return (
    <div class="panes several">
      <ul class="list">
        {cases.map((each) => (
          <Answer
            key={each.rows[0]}
            answer={each}
            isTicked={isTicked(each)}
            toggle={() => tick(isTicked(each) ? ticked.filter((other) => other !== each) : [...ticked, each])}
          />
        ))}
      </ul>
      <div>
        <Card label="The question">
          <Question item={item} />
          <p class="quiet">Similar words can say opposite things, so read each answer before you tick it.</p>
          <div class="row">
            <Button disabled={ticked.length + open.length === 0} onClick={tickAll}>
              <kbd>x</kbd> {ticked.length > 0 ? 'Tick none' : 'Tick all that are undecided'}
            </Button>
            <p role="status">{count(ticked.flatMap((each) => each.rows).length, 'submission')} ticked</p>
          </div>
        </Card>
        <Decision cases={ticked} home={cases[0]} onward={onward} />
      </div>
    </div>
  );
}

function Answer({ answer, isTicked, toggle }: { answer: Case; isTicked: boolean; toggle(): void }) {
  const [student, cell, { item, rows }] = [studentOf(answer), cellOf(answer), answer];
  const detail = useDetail(student);
  const own = detail?.items[item.id];
  const sources = detail?.sources.filter(({ path }) => own?.files.includes(path)) ?? [];
  const kind = cell.isDecided ? 'staff' : cell.credit === 1 ? 'full' : cell.credit === 0 ? 'short' : 'pending';
  return (
    <li class="card answer">
      <div class="row">
        <label class="inline">
          <input type="checkbox" checked={isTicked} onChange={toggle} /> <b>{labelOf(student)}</b>
          {rows.length > 1 && ` and ${count(rows.length - 1, 'identical submission')}`}
        </label>
        <Tag kind={kind}>
          {cell.credit === undefined
            ? 'pending'
            : `${levelName(item, cell.credit)}${cell.isDecided ? ', by staff' : ''}`}
        </Tag>
        <a href={address('item', item.id, student)}>Open</a>
      </div>
      <Causes student={student} cell={cell} />
      <Scroller label={`The work of ${labelOf(student)}, number ${(rows[0] ?? 0) + 1}`}>
        {own && sources.map((source) => <Source key={source.path} student={student} source={source} marks={own} />)}
      </Scroller>
    </li>
  );
}
