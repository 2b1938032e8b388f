/** A student's code, answer or report, with its evidence marked. */
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Detail, OriginalView, StudentView } from '../class/view.js';
import { useKeys } from './keys.js';
import { useLineComments } from './line-comments.js';
import { Original } from './original.js';
import { Button, count, Scroller } from './parts.js';
import { type Marks, Source } from './source.js';
import { change, isEditable, state } from './store.js';

export function Work({ student, detail, marks }: { student: StudentView; detail: Detail; marks: Marks }) {
  const sources = detail.sources.filter(({ path }) => marks.files?.includes(path) ?? true);
  const own = detail.originals.filter(({ path }) => marks.originals?.includes(path) ?? true);
  const others = detail.originals.filter((each) => !own.includes(each));
  const documents = own.filter(({ source }) => sources.some(({ path }) => path === source));

  const [isRevealed, setRevealed] = useState(false);
  useLayoutEffect(() => setRevealed(false), [state.hidesNames]);
  const isAnonymous = state.hidesNames || student.isBlind;
  const isCovered = isEditable && isAnonymous && !isRevealed && detail.originals.length > 0;
  const canSwitch = isEditable && documents.length > 0;
  const showsText = isCovered || !isEditable || (canSwitch && state.showsText);
  function toggle() {
    if (isCovered) setRevealed(true);
    change({ showsText: !showsText });
  }
  useKeys({ o: (isCovered || canSwitch) && toggle });

  const texts = sources.filter(({ path }) => showsText || !documents.some(({ source }) => source === path));
  const show = (original: OriginalView) => (
    <Original
      key={original.path}
      student={student}
      original={original}
      place={marks.place?.file === original.source ? marks.place : undefined}
      quotes={marks.quotes?.flatMap(({ file, words }) => (file === original.source ? words : []))}
    />
  );
  const lines = useLineComments(student, detail, texts, marks);
  const isEmpty = sources.length + own.length === 0;
  const pane = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = pane.current?.parentElement;
    // A viewer scrolls to the answer itself.
    if (documents.length > 0 && !showsText) return;
    const mark =
      box?.querySelector<HTMLElement>('.line.flagged') ??
      box?.querySelector<HTMLElement>('.line.evidence, .line:has(mark)');
    box?.scrollTo({ top: mark ? mark.offsetTop - box.clientHeight / 3 : 0 });
  }, [sources[0]?.path, JSON.stringify([marks.evidence, marks.flagged, marks.quotes]), showsText]);
  return (
    <Scroller label="The work" kind="card work">
      <div ref={pane}>
        {(isCovered || canSwitch) && (
          <div class="row switch">
            <Button onClick={toggle}>
              <kbd>o</kbd> {showsText ? 'Show the original' : 'Show the text that was read'}
            </Button>
            {isCovered && <span class="quiet">It cannot be masked, and may show the student's name.</span>}
          </div>
        )}
        {detail.lacksOriginals && (
          <p class="quiet">
            This run holds no documents or pictures as they were handed in. <code>rubricate regrade</code> adds them.
          </p>
        )}
        {isEmpty && others.length === 0 && (
          <p class="quiet">There is nothing to show here. The upload itself is on Gradescope.</p>
        )}
        {(!showsText || !isEditable) && documents.map(show)}
        {texts.map((source) => (
          <Source key={source.path} student={student} source={source} marks={marks} comments={lines.comments} />
        ))}
        {!isCovered && own.filter((each) => !documents.includes(each)).map(show)}
        {!isCovered && others.length > 0 && (
          <details open={isEmpty}>
            <summary>{count(others.length, 'other file')} in the upload</summary>
            {others.map(show)}
          </details>
        )}
      </div>
      {lines.form}
    </Scroller>
  );
}
