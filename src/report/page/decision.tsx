/** The controls that decide an item, for one case or for several at once. */
import type { RefObject, RenderableProps } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Request } from '../class/review-api.js';
import type { Cell, ItemView, StudentView } from '../class/view.js';
import { address, labelOf } from './address.js';
import { type Case, cellOf, studentOf, studentsOf } from './cases.js';
import { CommentBox, EarlierComments } from './comment-box.js';
import { useCriteria } from './criteria.js';
import { draftKeys, useDraft } from './drafts.js';
import { Levels } from './finding.js';
import { useKeys } from './keys.js';
import { Button, count, isSameCredit, levelName, rounded } from './parts.js';
import { Outcome, SaveButton, save } from './saving.js';
import { state } from './store.js';

/** It names the work too, since another run may be served at the same address. */
const draftKeyOf = (item: ItemView, { name }: StudentView, { identical }: Cell) =>
  `feedback ${JSON.stringify([item.id, name, identical])}`;

/** The addresses of the cases whose feedback was typed and never saved. */
export function draftedCases(): string[] {
  const { items, students } = state.view;
  return draftKeys().flatMap((key) => {
    const [id, name] = key.startsWith('feedback ') ? JSON.parse(key.slice('feedback '.length)) : [];
    const column = items.findIndex((each) => each.id === id);
    const [item, student] = [items[column], students.find((each) => each.name === name)];
    const cell = student?.cells[column];
    if (!item || !student || !cell || draftKeyOf(item, student, cell) !== key) return [];
    return address(cell.state === 'blind' ? 'audit' : 'item', item.id, student);
  });
}

interface Props {
  /** Of one item. */
  cases: Case[];
  /** The case under which typed feedback is kept. It is the first, unless staff choose among several. */
  home?: Case;
  advice?: string;
  /** What follows a verdict. Without it the page stays, and no key is taken. */
  onward?(): void;
}

export function Decision({ cases, home = cases[0] as Case, advice, onward }: Props) {
  const { item, column } = home;
  const [students, cells] = [cases.flatMap(studentsOf), cases.map(cellOf)];
  const [student] = students;
  const isSingle = cases.length === 1;
  const standing = (isSingle && cells[0]?.comment) || '';
  const draftKey = draftKeyOf(item, studentOf(home), cellOf(home));
  const [draft, setDraft] = useDraft(draftKey);
  const setFeedback = (text: string) => setDraft(text === standing ? undefined : text);
  const [field, creditField] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLInputElement>(null)];
  const at = `decision ${item.id}`;

  function decide(verdict: Pick<Request<'decide'>, 'credit' | 'criteria'>, words: string, then = onward) {
    if (!student) return;
    const request = { names: students.map(({ name }) => name), item: item.id, ...verdict, feedback: draft?.trim() };
    const done = () =>
      `Saved: ${words} for ${students.length > 1 ? count(students.length, 'submission') : labelOf(student)}.`;
    save({ at, action: 'decide', request, draft: draftKey, done, onward: then });
  }
  const give = (credit: number) => decide({ credit }, levelName(item, credit));
  const isGiven = (credit?: number) => cells.length > 0 && cells.every((cell) => isSameCredit(cell.credit, credit));
  const own = cells[0]?.credit;
  const accept =
    own !== undefined &&
    cells.every(({ credit }) => credit !== undefined) &&
    (() => decide({}, isGiven(own) ? levelName(item, own) : 'the verdict that stood'));
  const makeExample =
    student &&
    isSingle &&
    item.gradedBy === 'model' &&
    cells[0]?.isDecided &&
    (() => {
      const done = () =>
        `The rubric now has this work as a graded example${item.sharedFile ? ', for this assignment only' : ''}.`;
      save({ at, action: 'example', request: { name: student.name, item: item.id }, done });
    });
  const criteria = useCriteria(item, cells, Boolean(onward), (criteria, words) =>
    decide({ criteria }, words, () => {}),
  );
  function edit(text: string) {
    field.current?.focus();
    setFeedback(text);
  }
  const levelKeys = Object.fromEntries(item.levels.map(({ credit }, index) => [index + 1, () => give(credit)]));
  const focus = { f: () => field.current?.focus(), p: () => creditField.current?.focus() };
  useKeys(
    onward ? { ...(!criteria.isChoosing && levelKeys), ...criteria.keys, ...focus, a: accept, e: makeExample } : {},
  );
  const key = (name: string | number) => onward && <kbd>{name}</kbd>;

  return (
    <div class={onward ? 'card decision' : 'decision'}>
      <div class="row">
        {accept && (
          <SaveButton class="primary" onClick={accept}>
            {key('a')} Accept
          </SaveButton>
        )}
        {item.levels.map(({ name, credit, when }, index) => (
          <SaveButton
            key={name}
            title={when}
            disabled={!student}
            aria-pressed={isGiven(credit)}
            onClick={() => give(credit)}
          >
            {!criteria.isChoosing && key(index + 1)} {name}
          </SaveButton>
        ))}
      </div>
      <Outcome at={at} />
      <Levels levels={item.levels} />
      {criteria.controls}
      <CommentBox
        field={field}
        students={cases.length > 0 ? students : studentsOf(home)}
        text={draft ?? standing}
        onText={setFeedback}
        placeholder="Saved with your verdict, in place of the autograder's."
      >
        {' '}
        {key('f')} Feedback for the student
      </CommentBox>
      <div class="row comments">
        {draft !== undefined && <Button onClick={() => setDraft()}>Discard this draft</Button>}
        {advice && !(draft ?? standing) && <Button onClick={() => edit(advice)}>Edit the model's advice</Button>}
        <EarlierComments
          commentsOf={({ cells }) => cells[column]?.comment}
          typed={draft ?? standing}
          onPick={setFeedback}
        />
      </div>
      <OtherCredit worth={item.worth} field={creditField} give={give} isDisabled={!student}>
        {key('p')} Other credit
      </OtherCredit>
      {makeExample && <SaveButton onClick={makeExample}>{key('e')} Use as a graded example</SaveButton>}
    </div>
  );
}

interface CreditProps {
  worth: number;
  field: RefObject<HTMLInputElement>;
  isDisabled: boolean;
  give(credit: number): void;
}

/** Points, or a percentage. A decimal comma will do. */
function OtherCredit({ worth, field, isDisabled, give, children }: RenderableProps<CreditProps>) {
  const [problem, setProblem] = useState('');
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const [, number, sign] = /^(\d*[.,]?\d+)\s*(%?)$/.exec(field.current?.value.normalize('NFKC').trim() ?? '') ?? [];
    const credit = Number(number?.replace(',', '.')) / (sign ? 100 : rounded(worth));
    if (!(credit <= 1)) return setProblem(`Give points from 0 to ${rounded(worth)}, or a percentage such as 80%.`);
    field.current?.blur();
    give(credit);
  }
  return (
    <form class="row other-credit" onSubmit={submit}>
      <label class="inline">
        {children}
        <input ref={field} size={11} placeholder={`0 to ${rounded(worth)}, or 80%`} onInput={() => setProblem('')} />
      </label>
      <SaveButton type="submit" disabled={isDisabled}>
        Give
      </SaveButton>
      {problem && (
        <p class="note short" role="alert">
          {problem}
        </p>
      )}
    </form>
  );
}
