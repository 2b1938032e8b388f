/** What concerns the whole page, or a control that is no longer on it. */
import type { RenderableProps } from 'preact';
import { isHere, readdressed } from './address.js';
import { maskedMessage } from './names.js';
import { Button, count } from './parts.js';
import { Failure } from './saving.js';
import { change, state } from './store.js';

export const Alert = ({ dismiss, children }: RenderableProps<{ dismiss?: Partial<typeof state> }>) => (
  <div class="alert" role="alert">
    {children} {dismiss && <Button onClick={() => change(dismiss)}>Dismiss</Button>}
  </div>
);

export function Alerts() {
  const { problem, idleLines, error, warning, failure } = state;
  const isElsewhere = failure && !isHere(failure.address);
  return (
    <>
      {problem && problem !== failure?.error.message && <Alert>{maskedMessage(problem)}</Alert>}
      {idleLines.length > 0 && (
        <details class="note pending">
          <summary>overrides.yaml has {count(idleLines.length, 'line')} with no effect</summary>
          {state.hidesNames ? <p>Show names to see which.</p> : idleLines.map((line) => <p key={line}>{line}</p>)}
        </details>
      )}
      <div class="in-view">
        {error && <Alert dismiss={{ error: '' }}>{maskedMessage(error)}</Alert>}
        {warning && <Alert dismiss={{ warning: '' }}>Saved. {maskedMessage(warning)}</Alert>}
        {failure && (isElsewhere || !failure.at) && (
          <Alert dismiss={{ failure: undefined }}>
            <Failure error={failure.error} /> {failure.at && <a href={readdressed(failure.address)}>Go back to it</a>}
          </Alert>
        )}
      </div>
    </>
  );
}
