import { clearLine, cursorTo } from 'node:readline';
import { SingleBar } from 'cli-progress';
import type { Bar, Progress } from '../core/progress.js';
import { duration } from '../core/text.js';
import { printable } from '../report/render.js';

const WIDTH = 24;
const LOG_INTERVAL_MS = 10_000;

/** On standard error. */
export const TERMINAL: Progress = {
  note(message) {
    // A bar may stand on the line. It is drawn again below.
    if (process.stderr.isTTY) {
      cursorTo(process.stderr, 0);
      clearLine(process.stderr, 0);
    }
    console.error(printable(message));
  },
  bar(label, total, unit) {
    const started = performance.now();
    let [done, remark] = [0, ''];
    const line = () => {
      const filled = Math.round(WIDTH * Math.min(1, done / total || 0));
      const seconds = (performance.now() - started) / 1000;
      const left = done > 0 && done < total ? `${duration((seconds * (total - done)) / done)} left` : '';
      const bar = `${label} [${'='.repeat(filled).padEnd(WIDTH, '-')}] ${done}/${total} ${unit}`;
      return [bar, left, remark].filter(Boolean).join(', ');
    };
    const stop = process.stderr.isTTY ? redraw(line) : log(line, () => done);
    return {
      update(count, text = '') {
        [done, remark] = [count, text];
      },
      stop,
    };
  },
};

function redraw(line: () => string): Bar['stop'] {
  const bar = new SingleBar({ format: line, stream: process.stderr, fps: 4, forceRedraw: true });
  bar.start(1, 0);
  return () => bar.stop();
}

/** In a pipe, quick work takes one line, and slow work a line now and then. None says what the last one said. */
function log(line: () => string, done: () => number): Bar['stop'] {
  let shown: number | undefined;
  const show = () => {
    if (done() !== shown) console.error(line());
    shown = done();
  };
  const timer = setInterval(show, LOG_INTERVAL_MS).unref();
  return () => {
    clearInterval(timer);
    show();
  };
}
