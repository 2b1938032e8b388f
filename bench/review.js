// How soon the review page opens on a large class, and how soon it shows a decision as saved.
// Usage: node bench/review.js [SIZE]
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { chromium } from 'playwright-core';
import { quantile } from 'simple-statistics';
import { slowEndpoint } from './endpoint.js';
import { COMMAND, doubler, doubling } from './measure.js';

const SIZE = Number(process.argv[2] ?? 1287);
const [JUDGED, EARLIER_DECISIONS, DECISIONS] = [8, 2000, 100];

const cwd = await fs.mkdtemp(join(tmpdir(), 'rubricate-bench-'));
await doubling(cwd, 10, JUDGED);
const padding = Array.from(
  { length: 60 },
  (_, number) => `int helper_${number}(int value) { return value + ${number}; }\n`,
);
await fs.outputFile(join(cwd, 'class/s0/main.c'), doubler() + padding.join(''));
await execa(process.execPath, [COMMAND, 'regrade', 'class', '--out', 'run'], { cwd, env: (await slowEndpoint()).env });

// The others are copies of that record under new keys, so that no two count as identical work.
const audit = await fs.readJson(join(cwd, 'run/s0/audit.json'));
await fs.remove(join(cwd, 'run/.class.json'));
for (let number = 1; number < SIZE; number += 1) {
  await fs.copy(join(cwd, 'run/s0'), join(cwd, `run/s${number}`));
  const findings = audit.findings.map((finding) => ({ ...finding, key: randomBytes(32).toString('hex') }));
  await fs.writeJson(join(cwd, `run/s${number}/audit.json`), { ...audit, findings });
}
const earlier = Array.from({ length: Math.min(EARLIER_DECISIONS, 2 * SIZE) }, (_, number) => {
  const entry = `submission: "s${number >> 1}", item: item-${number % 2}, credit: 1, note: Seen., work: "${audit.hashes.work}"`;
  return `- { ${entry} }\n`;
});
await fs.writeFile(join(cwd, 'overrides.yaml'), earlier.join(''));
await execa(process.execPath, [COMMAND, 'rescore', 'run'], { cwd });

async function timed(work) {
  const started = performance.now();
  const result = await work();
  return [Math.round(performance.now() - started), result];
}
const server = execa(process.execPath, [COMMAND, 'review', 'run', '--no-open'], { cwd, reject: false });
const [starting, [address]] = await timed(() => once(server.stdout, 'data'));
const { stdout: executablePath } = await execa('sh', ['-c', 'command -v google-chrome || command -v chromium']);
const browser = await chromium.launch({ executablePath });
console.log(
  `${SIZE} submissions of ${JUDGED} judged items, with ${earlier.length} decisions. The server starts in ${starting} ms.`,
);

let page;
for (const [view, content] of [
  ['', '.histogram'],
  ['students', 'tbody tr'],
  ['queue', '.line'],
]) {
  await page?.close();
  page = await browser.newPage();
  const [opening] = await timed(() =>
    page.goto(`${`${address}`.trim()}#/${view}`).then(() => page.locator(content).first().waitFor()),
  );
  console.log(`  ${view || 'overview'}: opens in ${opening} ms`);
}

/** From the key to the frame that says that the decision is on disk. */
function decide() {
  const started = performance.now();
  document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '2', bubbles: true }));
  return new Promise((resolve) => {
    const look = () =>
      document.querySelector('.status').textContent.startsWith('Saved')
        ? resolve(performance.now() - started)
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}
const times = [];
for (let count = 0; count < DECISIONS; count += 1) {
  times.push(await page.evaluate(decide));
  await page.waitForTimeout(400);
}
console.log(
  `  a decision is saved and shown in ${[0.5, 0.95].map((share) => Math.round(quantile(times, share))).join(' ms (median), ')} ms (95th percentile)`,
);
await browser.close();
server.kill('SIGKILL');
await server;
await fs.remove(cwd);
