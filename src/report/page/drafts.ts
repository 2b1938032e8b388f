/** Text that was typed and not yet saved. It outlasts moving on, a reload and the tab. */
import { useReducer } from 'preact/hooks';
import { storedIn, storeIn } from './storage.js';
import { state } from './store.js';

const PREFIX = 'rubricate-draft ';

/** Read once, so that another tab's typing never changes what this one is about to save. The tab's own copy wins. */
const drafts = new Map(
  Object.entries({ ...storedIn('localStorage'), ...storedIn('sessionStorage') }).flatMap(([key, text]) =>
    key.startsWith(PREFIX) ? [[key.slice(PREFIX.length), text] as const] : [],
  ),
);

/** The version in which each was begun. What others have changed since was not seen by somebody who was typing. */
export const begunIn = new Map<string, number>();

export const draftKeys = (): string[] => [...drafts.keys()];
export const draftAt = (key: string): string | undefined => drafts.get(key);

export function setDraft(key: string, text?: string): void {
  if (text === undefined) {
    drafts.delete(key);
    begunIn.delete(key);
  } else {
    if (!drafts.has(key)) begunIn.set(key, state.seenVersion);
    drafts.set(key, text);
  }
  for (const area of ['localStorage', 'sessionStorage'] as const) storeIn(area, PREFIX + key, text);
}

export function useDraft(key: string): [text: string | undefined, set: (text?: string) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  function set(text?: string) {
    setDraft(key, text);
    redraw();
  }
  return [drafts.get(key), set];
}
