/** The class as the page knows it: from the review server, or from the data inside report.html. */
import { options } from 'preact';
import { useReducer } from 'preact/hooks';
import type { Refusal, Replies, Request, Update } from '../class/review-api.js';
import type { ClassView, Detail, StudentView } from '../class/view.js';
import { followSettings, storedSettings } from './settings.js';

const POLL_MS = 2000;
/** What has been on the screen for less than this has not been seen. */
const READING_MS = 500;
const token = new URLSearchParams(location.search).get('token') ?? '';

export const isEditable = !document.getElementById('class');

export const state = {
  view: undefined as unknown as ClassView,
  /** Counts the times that the cases had to be lined up anew. */
  loads: 0,
  version: 0,
  /** The latest version that staff can have seen. */
  seenVersion: 0,
  ...storedSettings(),
  /** Who signs while no name is set. */
  login: '',
  /** Documents are shown as the text that was read from them. */
  showsText: false,
  /** The change that is on its way to the server, by the control that made it. */
  saving: undefined as { at?: string; since: number } | undefined,
  failure: undefined as { at?: string; address: string; error: Error } | undefined,
  /** Worded when it is shown, since names may have been hidden by then. */
  status: (): string => '',
  /** What the server had to say of the last change. */
  warning: '',
  error: '',
  problem: '',
  /** Lines of overrides.yaml that have no effect. */
  idleLines: [] as string[],
};

let redraw = () => {};

export function change(changes: Partial<typeof state>): void {
  Object.assign(state, changes);
  redraw();
}

let drawing: (() => void) | undefined;
options.debounceRendering = (draw) => {
  drawing = draw;
  queueMicrotask(drawNow);
};

/** So that the next of several keys finds the page as the last one left it. */
export function drawNow(): void {
  const draw = drawing;
  drawing = undefined;
  draw?.();
}

/** Draws the page's root again after each change. */
export function useStore(): void {
  [, redraw] = useReducer<number, void>((count) => count + 1, 0);
}

async function embedded<Value>(id: string): Promise<Value> {
  const bytes = Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ''), (byte) => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

export const urlOf = (path: string, query = {}) => `/${path}?${new URLSearchParams({ ...query, token })}`;

/** Whether the request arrived is not known. */
export class Silence extends Error {
  override message =
    `The review server does not answer. If it has stopped, start it again with --port ${location.port} and open its new address: what you typed is kept.`;
}

/** Somebody else got there first. */
export class StaleView extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

const silence = () => Promise.reject(new Silence());

export async function request(path: string, query: Record<string, string>, init?: RequestInit): Promise<Response> {
  const response = await fetch(urlOf(path, query), init).catch(silence);
  if (response.status === 409) throw new StaleView(await response.json());
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const call = async <Value>(...parts: Parameters<typeof request>): Promise<Value> =>
  (await request(...parts)).json().catch(silence);

const details = new Map<string, Promise<Detail>>();
const arrived = new WeakMap<Promise<Detail>, Detail>();

export function detailOf(name: string): Promise<Detail> {
  const position = () => state.view.students.findIndex((student) => student.name === name);
  const detail =
    details.get(name) ?? (isEditable ? call<Detail>('student', { name }) : embedded<Detail>(`student-${position()}`));
  details.set(name, detail);
  detail.then(
    (value) => arrived.set(detail, value),
    () => details.delete(name),
  );
  return detail;
}

/** One that was fetched ahead is drawn in the same pass as its case. */
export function detailAtHand(name: string): Detail | undefined {
  const detail = details.get(name);
  return detail && arrived.get(detail);
}

const conflictsOf = (student: StudentView) => student.cells.filter(({ hasConflict }) => hasConflict).length;

function take({ version, whole, students = [], sample, problem = '', warnings = [], user }: Update): void {
  if (version < state.version) return;
  if (version === state.version && problem === state.problem) return;
  const changed = new Map(students.map((student) => [student.name, student]));
  if (whole) details.clear();
  for (const name of changed.keys()) details.delete(name);
  let isReordered = Boolean(whole);
  function updated(before: StudentView) {
    const after = changed.get(before.name) ?? before;
    isReordered ||= after !== before && conflictsOf(after) > conflictsOf(before);
    return after;
  }
  const view = whole ?? { ...state.view, students: state.view.students.map(updated) };
  const loads = state.loads + Number(isReordered);
  change({ view: { ...view, sample }, version, problem, idleLines: warnings, login: user, loads });
  setTimeout(() => see(version), READING_MS);
}

function see(version: number): void {
  state.seenVersion = Math.max(state.seenVersion, version);
}

/** A reply brings the news too, so while staff decide, no poll need get in their way. */
let lastReply = 0;

export async function open(): Promise<void> {
  followSettings(change);
  if (!isEditable) return change({ view: await embedded<ClassView>('class') });
  const poll = async () => take(await call<Update>('class', { since: `${state.version}` }));
  const follow = () => document.hidden || state.saving || poll().catch((error) => change({ problem: error.message }));
  await poll();
  see(state.version);
  setInterval(() => performance.now() - lastReply < POLL_MS / 2 || follow(), POLL_MS);
  addEventListener('visibilitychange', follow);
  addEventListener('beforeunload', (event) => state.saving && event.preventDefault());
}

/** `onReply` runs before the page is drawn again, so that a decision and the move to the next case are drawn as one. */
export async function post<Action extends keyof Replies>(
  action: Action,
  body: Request<Action>,
  { signal, onReply }: { signal?: AbortSignal; onReply?(reply: Replies[Action]): void } = {},
) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), signal };
  const answer = call<{ reply: Replies[Action]; update: Update }>(action, { since: `${state.version}` }, init);
  const { reply, update } = await answer.catch((error) => {
    if (error instanceof StaleView) {
      take(error.refusal.update);
      see(state.version);
    }
    throw error;
  });
  take(update);
  if (update.whole) see(update.version);
  lastReply = performance.now();
  onReply?.(reply);
  return reply;
}

/** For what changes nothing. It resolves to nothing after an error, which the page then shows. */
export const send = <Action extends keyof Replies>(action: Action, body: Request<Action>) =>
  post(action, body).catch((error) => void change({ error: error.message }));

export function go(address: string, replace = false): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', address);
  change({});
}
