/** A PDF as pictures of its pages, under text that can be selected and marked. Its links, forms and scripts are never built. */
import { getDocument, type PDFPageProxy, PDFWorker, TextLayer } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { markAnswer, onResize, type Showing } from './viewer.js';

const MOST_PAGES = 300;
/** Of a page's picture: about 170 dots to the inch on A4, which bears enlarging. */
const PIXELS = 2_800_000;

export async function show(showing: Showing): Promise<void> {
  const { bytes, box, place, quotes, signal, urlOf, scrollTo, watch } = showing;
  // The file is parsed apart from the page, which therefore outlives one that never ends.
  const port = new Worker(urlOf('viewers/pdf-worker.js'), { type: 'module' });
  /** Decoders for scans, and fonts that a PDF may leave out. PDF.js's own requests would lack the token. */
  class BinaryDataFactory {
    async fetch({ filename }: { filename: string }) {
      const response = await fetch(urlOf(`viewers/${encodeURIComponent(filename)}`));
      if (!response.ok) throw new Error(`There is no ${filename}.`);
      return new Uint8Array(await response.arrayBuffer());
    }
  }
  const worker = PDFWorker.create({ port, verbosity: 0 });
  const loading = getDocument({ data: bytes, worker, BinaryDataFactory, isEvalSupported: false, verbosity: 0 });
  signal.addEventListener('abort', () => {
    loading.destroy().catch(() => undefined);
    // The worker first has a moment to let the page drop the document's fonts.
    setTimeout(() => port.terminate(), 1000);
  });
  const pdf = await loading.promise;

  const first = place?.pages[0];
  let start: HTMLElement | undefined;
  for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
    const page = await pdf.getPage(number);
    const viewport = page.getViewport({ scale: 1 });
    const sheet = box.appendChild(Object.assign(document.createElement('div'), { className: 'sheet' }));
    sheet.style.aspectRatio = `${viewport.width / viewport.height}`;
    sheet.dataset.page = `${number}`;
    onResize(sheet, signal, () =>
      sheet.style.setProperty('--total-scale-factor', `${sheet.clientWidth / viewport.width}`),
    );
    const container = sheet.appendChild(document.createElement('div'));
    const addText = () => new TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
    if (place?.pages.includes(number)) {
      await addText();
      const found = markAnswer(container, quotes, number === first ? place.landmarks : []);
      start ??= found ?? sheet;
    }
    whileNear(sheet, signal, () => {
      const { canvas, done } = paint(page);
      watch(done.then(() => container.hasChildNodes() || addText()));
      return canvas;
    });
  }
  if (start) scrollTo(start.getBoundingClientRect().top);
  if (pdf.numPages > MOST_PAGES) throw new Error(`Only the first ${MOST_PAGES} of its ${pdf.numPages} pages are here`);
}

function paint(page: PDFPageProxy) {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: Math.sqrt(PIXELS / (width * height)) });
  const canvas = Object.assign(document.createElement('canvas'), {
    width: viewport.width,
    height: viewport.height,
    role: 'img',
    ariaLabel: `Page ${page.pageNumber}`,
    ariaBusy: 'true',
  });
  const done = page.render({ canvas, viewport }).promise.then(() => {
    canvas.ariaBusy = 'false';
    page.cleanup();
  });
  return { canvas, done };
}

/** A page's picture takes 11 MB, so only those in or near the pane have one. */
function whileNear(sheet: HTMLElement, signal: AbortSignal, makeCanvas: () => HTMLCanvasElement): void {
  const observer = new IntersectionObserver(
    (entries) => {
      sheet.querySelector('canvas')?.remove();
      if (entries.at(-1)?.isIntersecting) sheet.prepend(makeCanvas());
    },
    { root: sheet.closest('.work'), rootMargin: '100% 0px' },
  );
  observer.observe(sheet);
  signal.addEventListener('abort', () => observer.disconnect());
}
