/** Every change goes through here, one at a time. The page moves on only once the server has it. */
import type { ComponentProps } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Replies, Request } from '../class/review-api.js';
import { isHere, labelOf, studentAt } from './address.js';
import { begunIn, draftAt, setDraft } from './drafts.js';
import { applyWaitingKeys, dropWaitingKeys } from './keys.js';
import { masked, maskedMessage } from './names.js';
import { Button } from './parts.js';
import { change, go, post, Silence, StaleView, state } from './store.js';

/** Keeping a change to the rubric rewrites the whole run, and has no limit. */
const PATIENCE_MS = 30_000;
const tab = crypto.randomUUID();

interface Change<Action extends keyof Replies> {
  /** Names the `Outcome` beside the control. Without it, a failure is said at the top of the page. */
  at?: string;
  action: Action;
  request: Request<Action>;
  /** The key of the draft that it saves. */
  draft?: string;
  /** For the status line. */
  done(): string;
  /** Runs before any key that waits. */
  onSaved?(): void;
  /** The same, unless staff have gone elsewhere meanwhile. */
  onward?(): void;
}

interface Undoable {
  names: string[];
  ids: string[];
  address: string;
  draft?: [key: string, text?: string];
}

let undoable: Undoable[] = [];
/** Requests that may have arrived, with their keys. The same key again adds nothing. */
const unanswered = new Map<string, string>();
let hasClickSaved = false;

/** Resolves to the reply, or to nothing if it was not saved. */
export async function save<Action extends keyof Replies>({
  at,
  action,
  request,
  draft,
  done,
  ...then
}: Change<Action>) {
  if (state.saving) return undefined;
  hasClickSaved = true;
  const [address, typed, wish] = [location.hash, draft && draftAt(draft), JSON.stringify([action, request])];
  const key = unanswered.get(wish) ?? crypto.randomUUID();
  const seen = { version: begunIn.get(draft ?? '') ?? state.seenVersion, tab };
  const signal = action === 'keep' ? undefined : AbortSignal.timeout(PATIENCE_MS);
  change({ saving: { at, since: performance.now() }, failure: undefined, warning: '' });
  function onReply(reply: Replies[Action]) {
    // After another change, the same wish is a new one.
    unanswered.clear();
    // What was typed during the save stays.
    if (draft && draftAt(draft) === typed) setDraft(draft);
    const { ids, warning = '' } = reply as Partial<Replies['decide']>;
    if (ids && action !== 'undo')
      undoable.push({ names: namesIn(request), ids, address, draft: draft ? [draft, typed] : undefined });
    change({ saving: undefined, status: done, warning });
    then.onSaved?.();
    if (isHere(address)) then.onward?.();
  }
  try {
    const by = state.user.trim() || undefined;
    const reply = await post(action, { ...request, key, seen, by }, { signal, onReply });
    applyWaitingKeys();
    return reply;
  } catch (error) {
    if (!(error instanceof StaleView)) unanswered.set(wish, key);
    else begunIn.delete(draft ?? '');
    dropWaitingKeys();
    change({ saving: undefined, status: () => 'Not saved.', failure: { at, address, error: error as Error } });
    return undefined;
  }
}

const namesIn = ({ name = '', names = [name] }: { name?: string; names?: string[]; [key: string]: unknown }) => names;

export function takeBack(names: string[], ids: string[], at?: string, then?: () => void) {
  const done = () => 'The decision was taken back.';
  function forget() {
    undoable = undoable.filter((each) => each.ids.length === 0 || each.ids.some((id) => !ids.includes(id)));
    then?.();
  }
  return save({ at, action: 'undo', request: { names, ids }, done, onSaved: forget });
}

export const canUndo = (): boolean => undoable.length > 0;

/** It returns to the case, with the words that were saved back in their box. */
export async function undo(): Promise<void> {
  const last = undoable.at(-1);
  if (!last || state.saving) return;
  function goBack() {
    if (last?.draft && draftAt(last.draft[0]) === undefined) setDraft(...last.draft);
    go(last?.address ?? '');
  }
  if (last.ids.length === 0) {
    undoable.pop();
    change({ status: () => 'That had changed nothing, so nothing was taken back.' });
    return goBack();
  }
  await takeBack(last.names, last.ids, undefined, goBack);
  // Somebody else has replaced it, so it can never be taken back.
  if (state.failure?.error instanceof StaleView) undoable = undoable.filter((each) => each !== last);
}

/** The second click of a double click would land on whatever the first one's save has put there. */
export function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail <= 1) hasClickSaved = false;
  if (!hasClickSaved) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Unlike a disabled button, it keeps the focus. */
export const SaveButton = (props: ComponentProps<'button'>) => (
  <Button aria-disabled={Boolean(state.saving)} {...props} />
);

/** How the control's save is going. A failure is brought into view. */
export function Outcome({ at }: { at: string }) {
  const { saving, failure } = state;
  const own = failure?.at === at && isHere(failure.address) ? failure : undefined;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.closest('details')?.toggleAttribute('open', true);
    box.current?.scrollIntoView({ block: 'nearest' });
  }, [own]);
  if (!own) return saving?.at === at ? <p class="quiet waiting">Saving…</p> : null;
  return (
    <div ref={box} class="note short" role="alert">
      <Failure error={own.error} />
    </div>
  );
}

export function Failure({ error }: { error: Error }) {
  const changes = error instanceof StaleView ? error.refusal.changes : [];
  return (
    <>
      <b>Not saved.</b> {changes.length > 0 ? 'This has changed since you saw it.' : maskedMessage(error.message)}
      {error instanceof Silence && ' If only the reply was lost, trying again will not count twice.'}
      {changes.map(({ name, now }) => {
        const student = studentAt(name);
        return (
          student && (
            <p key={`${name} ${now}`}>
              {labelOf(student)}: {masked(now, [student])}
            </p>
          )
        );
      })}
    </>
  );
}
