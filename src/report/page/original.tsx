/** A document or a picture as the student handed it in. */
import { useEffect, useRef, useState } from 'preact/hooks';
import type { OriginalView, Place, StudentView } from '../class/view.js';
import { masked } from './names.js';
import { isEditable, request, state, urlOf } from './store.js';
import type { Showing, Viewer } from './viewers/viewer.js';

const PATIENCE_SECONDS = 30;

interface Props {
  student: StudentView;
  original: OriginalView;
  place?: Place;
  quotes?: string[];
}

export function Original({ student, original, place, quotes = [] }: Props) {
  const { path, maskedPath, copy } = original;
  const ref = useRef<HTMLDivElement>(null);
  const [problem, setProblem] = useState('');
  const name = state.hidesNames ? masked(maskedPath, [student]) : path;

  useEffect(() => {
    if (!ref.current || !copy) return;
    const box = ref.current.appendChild(document.createElement('div'));
    const closing = new AbortController();
    const { signal } = closing;
    function watch(work: Promise<unknown>) {
      const fail = (error: Error) => signal.aborted || setProblem(error.message.replace(/\.$/, ''));
      let seconds = 0;
      const timer = setInterval(() => {
        // A browser draws nothing in a tab that is out of sight.
        if (document.hidden || ++seconds < PATIENCE_SECONDS) return;
        clearInterval(timer);
        fail(new Error('It takes too long to draw'));
        closing.abort();
      }, 1000);
      work.catch(fail).finally(() => clearInterval(timer));
    }
    function scrollTo(top: number) {
      const pane = box.closest('.work');
      pane?.scrollBy({ top: top - pane.getBoundingClientRect().top - pane.clientHeight / 6 });
    }
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      watch(open(student.name, copy, { box, place, quotes, signal, urlOf, scrollTo, watch }));
    });
    observer.observe(box);
    setProblem('');
    return () => {
      observer.disconnect();
      closing.abort();
      box.remove();
    };
  }, [student.name, copy, JSON.stringify([place, quotes])]);

  const where = <code>{`${state.hidesNames ? '…' : student.name}/${copy}`}</code>;
  return (
    <figure class="original">
      <figcaption>{name}</figcaption>
      {!copy && <p>This file is too large or too damaged for the run to hold. It is on Gradescope.</p>}
      {copy && !isEditable && (
        <p class="quiet">
          <code>rubricate review</code> shows this file. It is in the run's folder, as {where}.
        </p>
      )}
      {problem && (
        <p role="alert">
          This file cannot be shown in full. {problem}. You can open it from the run's folder, as {where}.
        </p>
      )}
      {isEditable && <div ref={ref} hidden={!copy} />}
      {isEditable && copy?.endsWith('.docx') && !problem && (
        <p class="quiet">
          Word's charts and drawn shapes may be missing here. The file is in the run's folder, as {where}.
        </p>
      )}
    </figure>
  );
}

async function open(name: string, copy: string, showing: Omit<Showing, 'bytes'>): Promise<void> {
  const format = copy.slice(copy.lastIndexOf('.') + 1);
  const script = { pdf: 'pdf', docx: 'word' }[format];
  const [bytes, viewer]: [ArrayBuffer, Viewer | undefined] = await Promise.all([
    request('original', { name, copy }).then((response) => response.arrayBuffer()),
    script && import(urlOf(`viewers/${script}.js`)),
  ]);
  if (showing.signal.aborted) return;
  if (viewer) await viewer.show({ ...showing, bytes });
  else showing.box.append(await pictureOf(bytes, format));
}

/** In an `img`, an SVG runs and loads nothing. The browser tells the other formats by their contents. */
async function pictureOf(bytes: ArrayBuffer, format: string): Promise<HTMLImageElement> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes], { type: format === 'svg' ? 'image/svg+xml' : 'image/png' }));
  await new Promise((resolve) => reader.addEventListener('loadend', resolve));
  const picture = Object.assign(new Image(), { src: `${reader.result}`, alt: "The student's picture" });
  return new Promise((resolve, reject) => {
    picture.addEventListener('load', () => resolve(picture));
    picture.addEventListener('error', () => reject(new Error('This browser cannot read it')));
  });
}
