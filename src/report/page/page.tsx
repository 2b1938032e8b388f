/** The class's page, for `rubricate review` and for report.html alike. */
import { render } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { onceEach } from '../../core/once.js';
import type { StudentView } from '../class/view.js';
import { address, currentAddress, readdressed, studentAt } from './address.js';
import { Alert, Alerts } from './alerts.js';
import { BlindSample } from './blind-sample.js';
import { needsLook } from './cases.js';
import { draftedCases } from './decision.js';
import { onKey, useKeys } from './keys.js';
import { Items, Overview } from './overview.js';
import { Button, count } from './parts.js';
import { ByItem, Nothing, Queue } from './queues.js';
import { RubricTrial } from './rubric-trial.js';
import { canUndo, ignoreSecondClick, SaveButton, undo } from './saving.js';
import { type Settings, storeSettings } from './settings.js';
import { Similar } from './similar.js';
import { change, go, isEditable, open, state, useStore } from './store.js';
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
  if (view === 'similar' && item && isEditable) return <Similar key={item.id} item={item} student={student} />;
  if (view === 'students') return <Students query={query} />;
  if (view === 'student' && student) return <Student key={student.name} student={student} />;
  if (view === 'audit') return <BlindSample item={first} student={student} />;
  if (view === 'teach' && item?.gradedBy === 'model' && isEditable) return <RubricTrial key={item.id} item={item} />;
  return <Nothing title="Not found">This run has nothing at that address.</Nothing>;
}

function set(settings: Partial<Settings>): void {
  storeSettings(settings);
  change(settings);
}

const waitingOn = onceEach(
  ({ cells, hasTotalConflict = false }: StudentView) => cells.filter(needsLook).length + Number(hasTotalConflict),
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
  const toggleNames = () => set({ hidesNames: !state.hidesNames });
  const hidNames = useRef(state.hidesNames);
  useLayoutEffect(() => {
    // A search is likely to hold a name.
    if (state.hidesNames && !hidNames.current) {
      const { query } = currentAddress();
      query.delete('find');
      if (view === 'students') go(`${address('students')}?${query}`, true);
    }
    hidNames.current = state.hidesNames;
    if (readdressed(location.hash) !== location.hash) go(readdressed(location.hash), true);
  });
  useKeys({ u: undo, h: toggleNames });

  const { students } = state.view;
  const waiting = useMemo(() => students.reduce((sum, student) => sum + waitingOn(student), 0), [students]);
  const drafted = isEditable ? draftedCases() : [];
  const tabs = [
    ['', 'Overview', ['']],
    ['queue', waiting > 0 ? `Queue (${waiting})` : 'Queue', ['queue']],
    ['items', 'Items', ['items', 'item', 'similar', 'teach']],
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
          {state.saving ? 'Saving…' : state.status()}
        </span>
        {drafted[0] && <a href={drafted[0]}>{count(drafted.length, 'unsaved draft')}</a>}
        {isEditable && (
          <SaveButton disabled={!canUndo()} onClick={undo}>
            <kbd>u</kbd> Undo
          </SaveButton>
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
                <input
                  value={state.user}
                  placeholder={state.login}
                  onInput={(event) => set({ user: event.currentTarget.value })}
                />
              </label>
            )}
            <label class="inline">
              <input type="checkbox" checked={state.usesKeys} onChange={() => set({ usesKeys: !state.usesKeys })} /> Use
              single keys as shortcuts
            </label>
          </div>
        </details>
      </header>
      <main ref={main} tabIndex={-1}>
        <Alerts />
        <View />
      </main>
    </>
  );
}

const root = document.getElementById('app') as HTMLElement;
addEventListener('hashchange', () => change({}));
addEventListener('keydown', onKey);
addEventListener('click', ignoreSecondClick, { capture: true });
const failure = (error: Error) => (
  <main>
    <Alert>{error.message}</Alert>
  </main>
);
open()
  .then(() => <App />, failure)
  .then((page) => render(page, root));
