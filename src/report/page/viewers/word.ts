/** A Word file as it is laid out, in a frame that keeps its styles in, runs no script and loads nothing. */
import { parseAsync, renderDocument } from 'docx-preview';
import { markAnswer, onResize, type Showing } from './viewer.js';

const OPTIONS = { inWrapper: false, useBase64URL: true, ignoreFonts: true, renderAltChunks: false };
const FRAME = `<!doctype html><html lang="en"><title>The document</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'">
<style>
  html { overflow: hidden; background: #fff; }
  body { width: min-content; margin: 0; transform-origin: 0 0; }
  body > section { overflow: visible !important; border-bottom: 1px solid #aaa; }
  body > section:not([style*="width"]) { width: 612pt; padding: 36pt; }
</style>`;

export async function show({ bytes, box, place, quotes, signal, scrollTo }: Showing): Promise<void> {
  const nodes = await renderDocument(await parseAsync(bytes, OPTIONS), OPTIONS);
  const frame = Object.assign(document.createElement('iframe'), {
    title: 'The Word file',
    srcdoc: FRAME,
    tabIndex: -1,
  });
  // The page may reach into the frame, and nothing in the frame can act.
  frame.sandbox.add('allow-same-origin');
  await new Promise((resolve) => box.appendChild(frame).addEventListener('load', resolve));
  const { head, body } = frame.contentDocument as Document;
  for (const node of nodes) (node.nodeName === 'STYLE' ? head : body).append(node);
  for (const link of body.querySelectorAll('a')) link.removeAttribute('href');
  for (const picture of body.querySelectorAll('img')) picture.alt = 'A picture';
  const start = place && markAnswer(body, quotes, place.landmarks);

  onResize(box, signal, () => {
    const scale = box.clientWidth / body.scrollWidth;
    body.style.transform = `scale(${scale})`;
    frame.style.height = `${Math.ceil(body.scrollHeight * scale)}px`;
  });
  if (start) scrollTo(frame.getBoundingClientRect().top + start.getBoundingClientRect().top);
}
