/** The class as the page knows it: from the review server, or from the data inside report.html. */
import { useReducer } from 'preact/hooks';
import type { Replies, Request, Update } from '../class/review-api.js';
import type { ClassView, Detail } from '../class/view.js';

const POLL_MS = 2000;
const token = new URLSearchParams(location.search).get('token') ?? '';

export const isEditable = !document.getElementById('class');

export const state = {
  view: undefined as unknown as ClassView,
  /** Counts the times that the whole class was replaced. */
  loads: 0,
  version: 0,
  user: sessionStorage.getItem('user') ?? '',
  hidesNames: sessionStorage.getItem('hidesNames') === 'true',
  usesKeys: sessionStorage.getItem('usesKeys') !== 'false',
  /** Documents are shown as the text that was read from them. */
  showsText: false,
  /** Changes on their way to the server. */
  unsaved: 0,
  status: '',
  error: '',
  problem: '',
  undoable: [] as { names: string[]; at: Promise<string | undefined>; address: string }[],
};

let redraw = () => {};

export function change(changes: Partial<typeof state>): void {
  Object.assign(state, changes);
  for (const key of ['user', 'hidesNames', 'usesKeys'] as const)
    if (key in changes) sessionStorage.setItem(key, `${state[key]}`);
  redraw();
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

export async function request(path: string, query: Record<string, string>, body?: object): Promise<Response> {
  const options = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(urlOf(path, query), options).catch(() => {
    throw new Error('The review server does not answer. Start it again, and open its new address.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const call = async <Value>(...parts: Parameters<typeof request>): Promise<Value> => (await request(...parts)).json();

const details = new Map<string, Promise<Detail>>();

export function detailOf(name: string): Promise<Detail> {
  const position = () => state.view.students.findIndex((student) => student.name === name);
  const detail =
    details.get(name) ?? (isEditable ? call<Detail>('student', { name }) : embedded<Detail>(`student-${position()}`));
  details.set(name, detail);
  detail.catch(() => details.delete(name));
  return detail;
}

function take({ version, whole, students = [], sample, problem = '', user }: Update): void {
  if (version < state.version) return;
  if (version === state.version && problem === state.problem) return;
  const changed = new Map(students.map((student) => [student.name, student]));
  if (whole) details.clear();
  for (const name of changed.keys()) details.delete(name);
  const view = whole ?? {
    ...state.view,
    students: state.view.students.map((student) => changed.get(student.name) ?? student),
  };
  change({
    view: { ...view, sample },
    version,
    problem,
    user: state.user || user,
    loads: state.loads + Number(Boolean(whole)),
  });
}

export async function open(): Promise<void> {
  if (!isEditable) return change({ view: await embedded<ClassView>('class') });
  const poll = async () => take(await call<Update>('class', { since: `${state.version}` }));
  await poll();
  setInterval(() => document.hidden || poll().catch((error) => change({ problem: error.message })), POLL_MS);
  addEventListener('beforeunload', (event) => state.unsaved > 0 && event.preventDefault());
}

/** Resolves to nothing after an error, which the page then shows. */
export async function send<Action extends keyof Replies>(action: Action, request: Request<Action>) {
  try {
    const { reply, update } = await call<{ reply?: Replies[Action]; update: Update }>(
      action,
      { since: `${state.version}` },
      request,
    );
    take(update);
    return reply ?? ({} as Replies[Action]);
  } catch (error) {
    return void change({ error: (error as Error).message });
  }
}

let line: Promise<unknown> = Promise.resolve();

/** Changes reach the server in the order in which they were made, however fast the keys come. */
export function save<Result>(work: () => Promise<Result | undefined>, done: string): Promise<Result | undefined> {
  change({ unsaved: state.unsaved + 1 });
  const saved = line.then(work).then((result) => {
    change({ unsaved: state.unsaved - 1, status: result === undefined ? 'Not saved.' : done });
    return result;
  });
  line = saved;
  return saved;
}

export function decide<Action extends 'decide' | 'adjust'>(
  action: Action,
  names: string[],
  request: Request<Action>,
  done: string,
): void {
  const at = save(async () => (await send(action, { ...request, by: state.user || undefined }))?.at, done);
  change({ undoable: [...state.undoable, { names, at, address: location.hash }] });
}

export const takeBack = (names: string[], at: Promise<string | undefined> | string) =>
  save(async () => send('undo', { names, at: (await at) ?? '' }), 'The decision was taken back.');

export function undo(): void {
  const last = state.undoable.at(-1);
  if (!last) return;
  change({ undoable: state.undoable.slice(0, -1) });
  takeBack(last.names, last.at);
  go(last.address);
}

export function go(address: string, replace = false): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', address);
  change({});
}
