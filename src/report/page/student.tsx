/** One student's whole record. */
import { useMemo, useState } from 'preact/hooks';
import type { ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { needsLook } from './cases.js';
import { Decision } from './decision.js';
import { Causes, Finding, ItemFold, Question, Repair } from './finding.js';
import { History } from './history.js';
import { masked } from './names.js';
import { Card, Total, useDetail } from './parts.js';
import { isEditable, state } from './store.js';
import { Work } from './work.js';

export function Student({ student }: { student: StudentView }) {
  const detail = useDetail(student);
  const [chosen, setChosen] = useState<string>();
  const row = state.view.students.indexOf(student);
  const marks = useMemo(() => {
    const items = Object.entries(detail?.items ?? {}).flatMap(([id, item]) => (!chosen || id === chosen ? item : []));
    return {
      evidence: items.flatMap(({ evidence }) => evidence),
      flagged: items.flatMap(({ flagged }) => flagged),
      quotes: items.flatMap(({ quotes }) => quotes),
      place: chosen ? items[0]?.place : undefined,
    };
  }, [detail, chosen]);
  const identity = [student.name, ...student.people.flatMap(({ id, email }) => [id, email])].filter(Boolean);
  function fold(item: ItemView, column: number) {
    const [cell, own] = [student.cells[column], detail?.items[item.id]];
    if (!cell) return null;
    return (
      <ItemFold
        key={item.id}
        heading={`${item.number} ${item.title}`}
        cell={cell}
        worth={item.worth}
        open={needsLook(cell) || undefined}
        onToggle={(event) => setChosen(event.currentTarget.open ? item.id : undefined)}
      >
        {item.gradedBy !== 'runs' && <Question item={item} />}
        <Causes student={student} cell={cell} />
        {own && <Finding student={student} item={item} cell={cell} detail={own} />}
        {isEditable && cell.state !== 'blind' && (
          <Decision cases={[{ item, column, rows: [row] }]} advice={own?.advice} />
        )}
        <p>
          <a href={address('item', item.id, student)}>See it among the class's</a>
        </p>
      </ItemFold>
    );
  }
  return (
    <div>
      <header class="row heading">
        <div>
          {!state.hidesNames && <p class="quiet">{identity.join(' · ')}</p>}
          <h1>
            {labelOf(student)}{' '}
            <small>
              <Total student={student} />
            </small>
          </h1>
        </div>
      </header>
      {detail && (
        <div class="panes">
          <Work student={student} detail={detail} marks={marks} />
          <div>
            <Card label="Items">
              {[...student.flags, ...detail.notes].map((note) => (
                <p key={note}>{masked(note, [student])}</p>
              ))}
              {state.view.items.map(fold)}
              <Repair student={student} edits={detail.repair} />
            </Card>
            <History student={student} detail={detail} />
          </div>
        </div>
      )}
    </div>
  );
}
