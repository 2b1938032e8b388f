import { SingleBar } from 'cli-progress';
import type { Progress } from '../core/progress.js';
import { printable } from '../report/render.js';

/** On standard error. In a log, a bar becomes a line every few seconds. */
export const TERMINAL: Progress = {
  note: (message) => console.error(printable(message)),
  bar(label, total, unit) {
    const bar = new SingleBar({
      format: `${label} [{bar}] {value}/{total} ${unit}, {eta_formatted} left{remark}`,
      etaBuffer: 200,
      barsize: 24,
      stream: process.stderr,
      noTTYOutput: true,
      notTTYSchedule: 5000,
    });
    bar.start(total, 0, { remark: '' });
    return {
      update: (done, remark) => bar.update(done, { remark: remark ? `, ${remark}` : '' }),
      stop: () => bar.stop(),
    };
  },
};
