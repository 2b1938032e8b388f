/** What the viewers share. Each is a script of its own, which the page loads when a document of its kind is opened. */
import type { Place } from '../../class/view.js';
import { cut, findQuotes } from '../quotes.js';

export interface Showing {
  bytes: ArrayBuffer;
  /** An empty element of the page. */
  box: HTMLElement;
  place?: Place;
  quotes: string[];
  /** Aborts when the document is closed. */
  signal: AbortSignal;
  /** Of a route of the review server. */
  urlOf(path: string): string;
  /** Scrolls to a height in the window. */
  scrollTo(top: number): void;
  /** Says so if the work fails or takes too long. */
  watch(work: Promise<unknown>): void;
}

export interface Viewer {
  show(showing: Showing): Promise<void>;
}

/** Marks the quotes, and returns the element at which the answer starts. */
export function markAnswer(root: HTMLElement, quotes: readonly string[], landmarks: readonly string[] = []) {
  const walker = root.ownerDocument.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes: Text[] = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  const text = nodes.map(({ data }) => data).join('');
  // The same words may stand in an earlier answer.
  const [from] = findQuotes(text, landmarks)[0] ?? [];
  const stretches = findQuotes(text, quotes, from);
  let offset = 0;
  let start: HTMLElement | null = null;
  for (const node of nodes) {
    if (from !== undefined && offset <= from) start = node.parentElement;
    const pieces = cut(node.data, offset, stretches);
    offset += node.length;
    if (!pieces.some(([, isQuoted]) => isQuoted)) continue;
    const marked = (textContent: string) => Object.assign(document.createElement('mark'), { textContent });
    node.replaceWith(...pieces.map(([piece, isQuoted]) => (isQuoted ? marked(piece) : piece)));
  }
  return start;
}

export function onResize(element: HTMLElement, signal: AbortSignal, fit: () => void): void {
  const observer = new ResizeObserver(() => requestAnimationFrame(fit));
  observer.observe(element);
  signal.addEventListener('abort', () => observer.disconnect());
  fit();
}
