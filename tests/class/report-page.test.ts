import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { course, EXPORT } from '../support/class.js';

const { stdout: executablePath } = await execa('sh', ['-c', 'command -v google-chrome || command -v chromium'], {
  reject: false,
});

test.skipIf(!executablePath && !process.env.CI)(
  'the report works offline and by keyboard, and text stays text (needs Chromium)',
  async () => {
    const { folder, regrade } = await course(EXPORT);
    await regrade();
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('request', (request) => request.url().startsWith('file:') || trouble.push(request.url()));
    await page.goto(pathToFileURL(join(folder, 'run/report.html')).href);
    expect(await page.locator('main').innerText()).toMatch(
      /Largest changes\s+Student.*\s+Third Person\s+4\s+0\s+-4[\s\S]*Zoë <b>Pair<\/b>/,
    );

    await page.getByLabel('Find').fill('third');
    expect(await page.locator('#all tbody tr:visible').count()).toBe(1);
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await page.locator('dialog mark').innerText()).toContain('int number_3 = 0;');
    expect(await page.locator('dialog').innerText()).toMatch(
      /Verdict: unmet. A scripted reason.[\s\S]*<\/script><img src=x/,
    );
    await page.getByText('Prompt, passages and replies').press('Enter');
    await page.getByText('## The rubric item').waitFor();
    await page.keyboard.press('Escape');

    expect(await page.locator(':focus').innerText()).toBe('Third Person');
    expect([await page.title(), await page.locator('img').count(), trouble]).toEqual(['Regrade', 0, []]);
  },
);
