/**
 * Single keys, outside of text fields. A key that is pressed during a save waits for it, and then acts on the page as
 * the save has left it. So keys act in order, and none acts after a save has failed.
 */
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isHere } from './address.js';
import { change, drawNow, state } from './store.js';

type Actions = Record<string, (() => void) | false | undefined>;

/** A key this long after a save began is not typed ahead: it is meant for the case that is still on the screen. */
const TYPED_AHEAD_MS = 500;
const DECIDING = /^[\dacp]$/;

const bindings = new Set<{ current: Actions }>();
let waiting: { key: string; shortcut: string; meantFor?: string }[] = [];

export function useKeys(actions: Actions): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    bindings.add(latest);
    return () => void bindings.delete(latest);
  }, []);
}

const actionFor = (key: string) => [...bindings].map(({ current }) => current[key]).find(Boolean);
const focusedField = () => document.activeElement?.closest<HTMLElement>('textarea, select, input:not([type=checkbox])');

/** On a French keyboard the digits need Shift, and a Russian one has no Latin letters. There the key's place counts. */
function shortcutOf({ key, code, shiftKey }: KeyboardEvent): string {
  const [, digit, letter] = /^(?:Digit(\d)|Key(\w))$/.exec(code) ?? [];
  if (shiftKey || /^[a-z\d]$/i.test(key)) return key;
  return digit ?? (letter && /^\p{L}$/u.test(key) ? letter.toLowerCase() : key);
}

export function onKey(event: KeyboardEvent): void {
  const { key, repeat } = event;
  const shortcut = shortcutOf(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const field = focusedField();
  // Those that wait may open a field, for which this one is text.
  const isText = waiting.length > 0 && /^(.|Backspace|Enter|Escape)$/u.test(key);
  if (!isText && field && key === 'Escape') field.blur();
  const isShortcut = state.saving ? /^[a-z\d]$/.test(shortcut) : actionFor(shortcut);
  if (!isText && (field || !state.usesKeys || !isShortcut)) return;
  event.preventDefault();
  // A key that is held down must not decide a row of students unseen.
  if (repeat && (state.saving || !/^[jk]$/.test(shortcut))) return;
  const isLate = state.saving && event.timeStamp - state.saving.since > TYPED_AHEAD_MS;
  waiting.push({ key, shortcut, meantFor: isLate ? location.hash : undefined });
  applyWaitingKeys();
}

export function applyWaitingKeys(): void {
  while (!state.saving) {
    const press = waiting.shift();
    if (!press) return;
    drawNow();
    const field = focusedField();
    if (field) type(press.key, field);
    else if (press.meantFor && !isHere(press.meantFor) && DECIDING.test(press.shortcut)) {
      const { status } = state;
      change({ status: () => `${status()} A key pressed meanwhile was left out, since you had not seen this case.` });
      dropWaitingKeys();
    } else (actionFor(press.shortcut) || undefined)?.();
  }
}

export function dropWaitingKeys(): void {
  waiting = [];
}

function type(key: string, field: HTMLElement): void {
  if (key === 'Escape') field.blur();
  else if (key === 'Backspace') document.execCommand('delete');
  else if (key === 'Enter' && field instanceof HTMLInputElement) field.form?.requestSubmit();
  else document.execCommand('insertText', false, key === 'Enter' ? '\n' : key);
}
