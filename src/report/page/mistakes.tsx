/** The class by mistake, with a typical program for each and staff's note on it. */
import { useMemo, useState } from 'preact/hooks';
import type { CaseCount, MistakeGroup } from '../class/mistakes-view.js';
import type { StudentView } from '../class/view.js';
import { useDraft } from './drafts.js';
import { masked } from './names.js';
import { Button, Card, count, Meter, StudentLink, Table, Tag, useDetail } from './parts.js';
import { Outcome, save } from './saving.js';
import { isEditable, state } from './store.js';
import { Work } from './work.js';

const MOST = { groups: 10, cases: 8 };
const KINDS: Record<MistakeGroup['kind'], [title: string, meaning: string]> = {
  behaviour: ['The same wrong behaviour', 'These programs do the same on every case of an item.'],
  fault: ['The same fault', 'These programs have a fault of one kind, each for its own reason.'],
  slip: ['The same slip', 'A small edit of one kind repairs these programs.'],
};

const titleOf = (id?: string) => state.view.items.find((item) => item.id === id)?.title ?? id;

export function Mistakes() {
  const { groups, cases, unused } = state.view.mistakes;
  if (groups.length + cases.length + unused.length === 0) return null;
  return (
    <>
      <Card title="Mistakes">
        {Object.entries(KINDS).map(([kind, [title, meaning]]) => (
          <Groups key={kind} title={title} meaning={meaning} groups={groups.filter((each) => each.kind === kind)} />
        ))}
        {unused.length > 0 && (
          <details>
            <summary>{count(unused.length, 'note')} in the rubric that nobody here gets</summary>
            <ul class="list">
              {unused.map(({ like, say, isUntried }) => (
                <li key={like}>
                  {say} <span class="quiet">({like})</span>{' '}
                  {isUntried && <Tag kind="pending">not tried: run rubricate check, and start the review again</Tag>}
                </li>
              ))}
            </ul>
          </details>
        )}
      </Card>
      {cases.length > 0 && (
        <Card title="Failures by case">
          <Table
            label="Cases"
            rows={cases.toSorted((a, b) => b.count / b.of - a.count / a.of)}
            columns={{
              Item: ({ item }) => titleOf(item),
              Case: ({ name }) => name,
              Failed: ({ count, of }) => `${count} of ${of}`,
              Share: ({ count, of }) => <Meter share={count / of} />,
            }}
          />
        </Card>
      )}
    </>
  );
}

function Groups({ title, meaning, groups }: { title: string; meaning: string; groups: MistakeGroup[] }) {
  const [showsAll, setShowsAll] = useState(false);
  if (groups.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <p class="quiet">{meaning}</p>
      {groups.slice(0, showsAll ? undefined : MOST.groups).map((group) => (
        <Group key={group.id} group={group} />
      ))}
      {!showsAll && groups.length > MOST.groups && (
        <p>
          <Button onClick={() => setShowsAll(true)}>Show all {count(groups.length, 'group')}</Button>
        </p>
      )}
    </>
  );
}

function Group({ group }: { group: MistakeGroup }) {
  const { kind, title, members, notes } = group;
  const [isOpen, setOpen] = useState(false);
  const { students } = state.view;
  const typical = students.filter(({ name }) => name === members[0]?.name);
  return (
    <details class="mistake" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <b>{count(members.length, 'submission')}</b>{' '}
        <span>
          {kind === 'behaviour' && <span class="quiet">{titleOf(members[0]?.item)} · </span>}
          {masked(title, typical)}
        </span>{' '}
        {notes.length > 0 && <Tag kind="staff">has a note</Tag>}
      </summary>
      {isOpen && <Opened group={group} />}
    </details>
  );
}

function Opened({ group }: { group: MistakeGroup }) {
  const { kind, members, cases, notes } = group;
  const [position, setPosition] = useState(0);
  const byName = new Map(state.view.students.map((student) => [student.name, student]));
  const students = members.map(({ name }) => byName.get(name) as StudentView);
  const at = position % members.length;
  const [student, item] = [students[at] as StudentView, members[at]?.item ?? ''];
  const detail = useDetail(student);
  const found = detail?.items[item];
  const marks = useMemo(() => ({ files: found?.files, originals: [] }), [found]);
  return (
    <div class="panes">
      <div>
        <p class="row example">
          <span>
            {at === 0 ? 'A typical program' : `Program ${at + 1} of ${members.length}`}, by{' '}
            <StudentLink student={student} />
          </span>
          {members.length > 1 && <Button onClick={() => setPosition(at + 1)}>Show another</Button>}
        </p>
        {detail && <Work student={student} detail={detail} marks={marks} />}
      </div>
      <div>
        {kind === 'behaviour' &&
          (notes.length > 0 ? notes : ['']).map((was, index) => (
            <Note
              key={index}
              at={`note ${group.id} ${index}`}
              was={was}
              item={item}
              name={student.name}
              size={members.length}
            />
          ))}
        {cases.length > 0 && <p>{caseList(cases, kind !== 'behaviour')}</p>}
        {found?.feedback && (
          <details open>
            <summary>What this student reads</summary>
            <pre>{masked(found.feedback, [student])}</pre>
          </details>
        )}
        <details>
          <summary>Who</summary>
          <p class="row names">
            {students.map((each) => (
              <StudentLink key={each.name} student={each} />
            ))}
          </p>
        </details>
      </div>
    </div>
  );
}

function caseList(cases: readonly CaseCount[], withCounts: boolean): string {
  const named = cases
    .toSorted((a, b) => b.count - a.count)
    .map(({ item, name, count }) => (withCounts ? `${name} of ${titleOf(item)} (${count})` : name));
  const rest = named.length > MOST.cases ? `, and ${named.length - MOST.cases} more` : '';
  return `Failed: ${named.slice(0, MOST.cases).join(', ')}${rest}.`;
}

interface NoteProps {
  /** Names the draft, and the place where a save is reported. */
  at: string;
  was: string;
  item: string;
  /** Whose program is kept with a new note. */
  name: string;
  size: number;
}

function Note({ at, was, item, name, size }: NoteProps) {
  const [draft, setDraft] = useDraft(at);
  if (!isEditable) return was ? <blockquote>{was}</blockquote> : null;
  const say = (draft ?? was).trim();
  function send(text: string) {
    const scope = state.view.items.find(({ id }) => id === item)?.sharedFile ? ', in this assignment only' : '';
    const done = () => `${text ? `Saved: a note for ${count(size, 'submission')}` : 'The note was taken out'}${scope}.`;
    save({ at, draft: at, action: 'note', request: { item, name, was, say: text }, done });
  }
  return (
    <div>
      {was && draft !== undefined && <blockquote>Students now read: {was}</blockquote>}
      <label>
        Note for everybody who makes this mistake
        <textarea rows={3} value={draft ?? was} onInput={(event) => setDraft(event.currentTarget.value)} />
      </label>
      <p class="quiet">
        {state.view.mistakes.hidden.includes(item)
          ? 'It is as hidden as its item.'
          : 'Students see this item at once, so say nothing of hidden tests.'}{' '}
        {state.view.mistakes.shared.includes(item) && 'The item is shared, and the note is for this assignment only. '}
        It changes no points.{!was && ' This program is kept beside the rubric, without comments and names.'}
      </p>
      <p class="row">
        <Button class="primary" disabled={!say || say === was} onClick={() => send(say)}>
          Save the note
        </Button>
        {was && <Button onClick={() => send('')}>Take it out</Button>}
      </p>
      <Outcome at={at} />
    </div>
  );
}
