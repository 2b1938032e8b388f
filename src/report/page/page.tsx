/** The class's page, for `rubricate review` and for report.html alike. */
import { type RenderableProps, render } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { address, currentAddress, studentAt } from './address.js';
import { BlindSample } from './blind-sample.js';
import { needsLook } from './cases.js';
import { Items, Overview } from './overview.js';
import { Button, useKeys } from './parts.js';
import { ByItem, Nothing, Queue } from './queues.js';
import { RubricTrial } from './rubric-trial.js';
import { change, go, isEditable, open, state, undo, useStore } from './store.js';
import { Student } from './student.js';
import { Students } from './students.js';

function View() {
  const { steps, query } = currentAddress();
  const [view, first, second] = steps;
  const item = state.view.items.find(({ id }) => id === first);
  const student = studentAt(view === 'student' ? first : second);
  if (!view) return <Overview />;
  if (view === 'queue') return <Queue item={first} student={student} />;
  if (view === 'items') return <Items />;
  if (view === 'item' && item) return <ByItem item={item} student={student} />;
  if (view === 'students') return <Students query={query} />;
  if (view === 'student' && student) return <Student key={student.name} student={student} />;
  if (view === 'audit') return <BlindSample item={first} student={student} />;
  if (view === 'teach' && item?.gradedBy === 'model' && isEditable) return <RubricTrial key={item.id} item={item} />;
  return <Nothing title="Not found">This run has nothing at that address.</Nothing>;
}

const Alert = ({ children }: RenderableProps<object>) => (
  <p class="alert" role="alert">
    {children}
  </p>
);

function App() {
  useStore();
  const [view = ''] = currentAddress().steps;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(view);
  // A screen reader starts again at the new view.
  useEffect(() => {
    if (shown.current !== view) main.current?.focus({ preventScroll: true });
    shown.current = view;
  }, [view]);
  function toggleNames() {
    change({ hidesNames: !state.hidesNames });
    const { steps } = currentAddress();
    const student = studentAt(steps[view === 'student' ? 1 : 2]);
    if (student) go(address(...steps.slice(0, -1), student), true);
  }
  useKeys({ u: undo, h: toggleNames });

  const { students } = state.view;
  const waiting = useMemo(() => students.flatMap(({ cells }) => cells).filter(needsLook).length, [students]);
  const tabs = [
    ['', 'Overview', ['']],
    ['queue', waiting > 0 ? `Queue (${waiting})` : 'Queue', ['queue']],
    ['items', 'Items', ['items', 'item', 'teach']],
    ['students', 'Students', ['students', 'student']],
    ['audit', 'Audit', ['audit']],
  ] as const;
  return (
    <>
      <header class="row bar">
        <b>Rubricate</b>
        <nav class="row" aria-label="Views">
          {tabs.map(([step, label, views]) => (
            <a key={step} href={address(step)} aria-current={views.some((each) => each === view) ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <span class="status quiet" role="status">
          {state.unsaved > 0 ? 'Saving…' : state.status}
        </span>
        {isEditable && (
          <Button disabled={state.undoable.length === 0} onClick={undo}>
            <kbd>u</kbd> Undo
          </Button>
        )}
        <Button aria-pressed={state.hidesNames} onClick={toggleNames}>
          <kbd>h</kbd> Hide names
        </Button>
        <details class="menu">
          <summary>Settings</summary>
          <div class="card">
            {isEditable && (
              <label>
                Sign my decisions as{' '}
                <input value={state.user} onChange={(event) => change({ user: event.currentTarget.value })} />
              </label>
            )}
            <label class="inline">
              <input type="checkbox" checked={state.usesKeys} onChange={() => change({ usesKeys: !state.usesKeys })} />{' '}
              Use single keys as shortcuts
            </label>
          </div>
        </details>
      </header>
      <main ref={main} tabIndex={-1}>
        {state.problem && <Alert>{state.problem}</Alert>}
        {state.error && (
          <Alert>
            {state.error} <Button onClick={() => change({ error: '' })}>Dismiss</Button>
          </Alert>
        )}
        <View />
      </main>
    </>
  );
}

const root = document.getElementById('app') as HTMLElement;
addEventListener('hashchange', () => change({}));
const failure = (error: Error) => (
  <main>
    <Alert>{error.message}</Alert>
  </main>
);
open()
  .then(() => <App />, failure)
  .then((page) => render(page, root));
