import { once } from 'node:events';
import { createRequire } from 'node:module';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { CLEAN_ENV, COMMAND } from './cli.js';

const { stdout: executablePath } = await execa('sh', ['-c', 'command -v google-chrome || command -v chromium'], {
  reject: false,
});
export const lacksBrowser = !executablePath && !process.env.CI;

/** Starts `rubricate review run`. `call` posts where it is given a body. */
export async function review(cwd, { args = [], env = {} } = {}) {
  const options = { cwd, env: { ...CLEAN_ENV, ...env }, extendEnv: false, reject: false };
  const server = execa(process.execPath, [COMMAND, 'review', 'run', '--no-open', ...args], options);
  function stop(signal = 'SIGINT') {
    server.kill(signal);
    return server;
  }
  onTestFinished(() => stop('SIGKILL').then(() => undefined));
  const [printed] = await Promise.race([
    once(server.stdout, 'data'),
    server.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  const address = `${printed}`.trim();
  async function call(path, body) {
    const url = new URL(path, address);
    url.searchParams.set('token', new URL(address).searchParams.get('token'));
    const response = await fetch(url, body && { method: 'POST', body: JSON.stringify(body) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return { address, call, stop };
}

/** `trouble` gathers errors, and requests that leave the page's own address. */
export async function browse(address, options = {}) {
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  return openTab(await browser.newContext(options), address);
}

async function openTab(context, address) {
  const page = await context.newPage();
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => message.type() === 'error' && trouble.push(message.text()));
  page.on('request', (request) => new URL(request.url()).host === new URL(address).host || trouble.push(request.url()));
  await page.goto(address);
  await page.locator('h1').first().waitFor();

  const { source } = createRequire(import.meta.url)('axe-core');
  async function violations() {
    const found = [];
    await page.evaluate(source);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      const results = await page.evaluate('axe.run()');
      found.push(
        ...results.violations.map(
          ({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`,
        ),
      );
    }
    return found;
  }
  const shows = (text) => page.getByText(text).first().waitFor();
  return { page, trouble, violations, shows, newTab: (next = address) => openTab(context, next) };
}
