/** The comments at lines that the student will read, and the form in which staff add theirs. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { groupBy } from '../../core/group.js';
import type { Detail, SourceView, StudentView } from '../class/view.js';
import { labelOf } from './address.js';
import { CommentBox, EarlierComments } from './comment-box.js';
import { useDraft } from './drafts.js';
import { useKeys } from './keys.js';
import { Button } from './parts.js';
import { Outcome, SaveButton, save, takeBack } from './saving.js';
import { type Comments, languageOf, type Marks, shownPath } from './source.js';
import { detailOf, isEditable } from './store.js';

interface Draft {
  file: string;
  line: number;
  text: string;
  /** The id of the comment that it rewords. */
  replaces?: string;
}

const AT = 'line comment';

export function useLineComments(student: StudentView, detail: Detail, sources: SourceView[], marks: Marks) {
  const { name } = student;
  const code = isEditable ? sources.filter(({ path }) => languageOf(path)) : [];
  const draftKey = `line ${JSON.stringify([name, student.cells[0]?.identical])}`;
  const [typed, setTyped] = useDraft(draftKey);
  const draft: Draft | undefined = typed ? JSON.parse(typed) : undefined;
  const set = (changes: Partial<Draft>) => setTyped(JSON.stringify({ text: '', ...draft, ...changes }));
  const [form, field, lineField] = [
    useRef<HTMLFormElement>(null),
    useRef<HTMLTextAreaElement>(null),
    useRef<HTMLInputElement>(null),
  ];
  const [focus, setFocus] = useState<{ on: 'line' | 'text' }>();
  useLayoutEffect(() => {
    if (focus) (focus.on === 'line' ? lineField : field).current?.focus({ preventScroll: true });
    if (focus?.on === 'line') lineField.current?.select();
  }, [focus]);
  useLayoutEffect(() => {
    if (focus) form.current?.closest('.work')?.querySelector('.chosen')?.scrollIntoView({ block: 'nearest' });
  }, [focus, draft?.file, draft?.line]);

  function open(changes: Partial<Draft>, on: 'line' | 'text') {
    set(changes);
    setFocus({ on });
  }
  function start() {
    const marked = [...(marks.flagged ?? []), ...(marks.evidence ?? [])].find(({ file }) =>
      code.some(({ path }) => path === file),
    );
    open(draft ?? { file: marked?.file ?? code[0]?.path, line: marked?.line ?? 1 }, 'line');
  }
  useKeys({ l: code.length > 0 && start });
  async function reword(id: string) {
    // As it was before masking.
    const { file, line, feedback } = (await detailOf(name)).decisions.find((each) => each.id === id) ?? {};
    open({ file, line, text: feedback, replaces: id }, 'text');
  }

  const staffs = detail.decisions.filter(({ line, status }) => line && status === 'counts').toReversed();
  const notes = [
    ...detail.comments.map(({ file, line, label, text }) => ({
      place: `${line} ${file}`,
      note: (
        <span key={`${file} ${line} ${text}`} class="note pending">
          <b>{label}</b> {text}
        </span>
      ),
    })),
    ...staffs.map(({ id, file, line, feedback, by }) => ({
      place: `${line} ${file}`,
      note: (
        <span key={id} class="note staff">
          <b>{by ?? 'Staff'}</b> {feedback}{' '}
          {isEditable && (
            <>
              <Button disabled={Boolean(draft?.text)} onClick={() => reword(id)}>
                Edit
              </Button>{' '}
              <SaveButton onClick={() => takeBack([name], [id], AT)}>Remove</SaveButton>
            </>
          )}
        </span>
      ),
    })),
  ];
  const byPlace = groupBy(notes, ({ place }) => place);
  const comments: Comments = {
    below: (file, line) => byPlace.get(`${line} ${file}`)?.map(({ note }) => note),
    chosen: draft,
    choose: code.length > 0 ? (file, line) => open({ file, line }, 'text') : undefined,
  };
  if (code.length === 0) return { comments };

  const source = code.find(({ path }) => path === draft?.file);
  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!draft?.text.trim()) return field.current?.focus();
    const { file, line, text, replaces } = draft;
    const request = { name, file, line, feedback: text, replaces: replaces ? [replaces] : undefined };
    // The keys that follow are then shortcuts, and wait for the save.
    (document.activeElement as HTMLElement).blur();
    save({
      at: AT,
      action: 'comment',
      request,
      draft: draftKey,
      done: () => `Saved: a comment at line ${line} for ${labelOf(student)}.`,
    });
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape' && !draft?.text) setTyped();
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    form.current?.requestSubmit();
  }
  const controls = draft && (
    <>
      <div class="row">
        {(code.length > 1 || !source) && (
          <label class="inline">
            File
            <select required value={draft.file} onChange={(event) => set({ file: event.currentTarget.value })}>
              {code.map((each) => (
                <option key={each.path} value={each.path}>
                  {shownPath(each, student)}
                </option>
              ))}
            </select>
          </label>
        )}
        <label class="inline">
          Line
          <input
            ref={lineField}
            type="number"
            required
            min={1}
            max={source?.text.trimEnd().split('\n').length}
            value={draft.line || ''}
            onInput={(event) => set({ line: event.currentTarget.valueAsNumber })}
            onKeyDown={onKeyDown}
          />
        </label>
      </div>
      <CommentBox
        field={field}
        students={[student]}
        text={draft.text}
        onText={(text) => set({ text })}
        onKeyDown={onKeyDown}
        placeholder="The student reads it at this line. It changes no points."
      >
        {' '}
        <span class="unseen">Comment for the student</span>
      </CommentBox>
      <div class="row comments">
        <EarlierComments
          commentsOf={({ comments }) => comments}
          typed={draft.text}
          onPick={(text) => open({ text }, 'text')}
        />
      </div>
      <div class="row">
        <SaveButton type="submit" class="primary">
          Save the comment
        </SaveButton>
        <Button onClick={() => setTyped()}>Discard</Button>
      </div>
    </>
  );
  return {
    comments,
    form: (
      <form ref={form} class="line-form" onSubmit={submit}>
        {controls ?? (
          <Button onClick={start}>
            <kbd>l</kbd> Comment on a line
          </Button>
        )}
        <Outcome at={AT} />
      </form>
    ),
  };
}
