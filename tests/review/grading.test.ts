import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { course } from '../support/class.js';
import { failure } from '../support/endpoint.js';
import { browse, lacksBrowser, review } from '../support/review.js';

const DEPTHS = [
  { name: 'full', credit: 1 },
  { name: 'some', credit: 0.5 },
  { name: 'none', credit: 0 },
];
const RUBRIC = {
  version: 1,
  feedback: { summary: false },
  repair: { credit: 0.5 },
  criteria: [
    {
      name: 'Code',
      points: 5,
      items: [
        {
          id: 'runs',
          kind: 'io',
          cases: [
            { stdin: '2', stdout: '3' },
            { stdin: '7', stdout: '8' },
          ],
        },
      ],
    },
    {
      name: 'Question',
      points: 8,
      items: [
        {
          id: 'why',
          kind: 'text',
          file: 'answer.md',
          question: 'How does the search grow?',
          rubric: { growth: 'Names the growth.', reason: { ask: 'Gives the reason.', levels: DEPTHS } },
        },
      ],
    },
  ],
};
const code = (sign, comment = '') =>
  `#include <stdio.h>\nint main(void) {\n  int n;\n  scanf("%d", &n);\n  printf("%d", n ${sign} 1); ${comment}\n  return 0;\n}\n`;
const CLASS = {
  'submission_metadata.yml':
    'submission_1:\n  :submitters:\n  - :name: Bjørn O’Brien\n    :email: bob7@example.edu\n  :score: 4.0\n',
  'submission_1/main.c': code('-', '// bjorn and Bjørn wrote this'),
  'submission_1/answer.md': 'It is linear, since each node is visited once.',
  'second/main.c': code('+'),
  'second/answer.md': 'It halves the range at every step, so logarithmic.',
  'third/main.c': code('+'),
  'third/answer.md': 'It is linear since each node is visited only once.',
  'fourth/main.c': code('+'),
  'fourth/answer.md': 'It is linear, because we visit each node once.',
};
function script({ prompt }) {
  if (prompt.includes('Reworded') && prompt.includes('halves')) return failure(413, {});
  const quote = prompt.includes('halves') ? 'It halves' : 'It is linear';
  const criteria = {
    growth: { pass: true, quote, message: 'Named.' },
    reason: { verdict: 'some', quote, message: 'Say more.' },
  };
  return { criteria, feedback: '', sure: prompt.includes('since each node is visited once') ? 0.4 : 0.95 };
}

describe.skipIf(lacksBrowser)('in a browser (needs Chromium)', () => {
  test('feedback is saved where storage is blocked, by the keys of a Russian or a French keyboard', async () => {
    const criteria = [{ name: 'Design', points: 5, items: [{ id: 'design', kind: 'staff', ask: 'It is clear.' }] }];
    const { folder, regrade } = await course(1, { rubric: { criteria } });
    await regrade();
    const { address, call } = await review(folder);
    const { page, shows, trouble } = await browse(`${address}#/queue`);
    await page.addInitScript(() => {
      for (const area of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, area, {
          get() {
            throw new DOMException('Blocked', 'SecurityError');
          },
        });
    });
    await page.reload();
    await shows('It is clear.');
    const press = (key, code) => page.locator('body').dispatchEvent('keydown', { key, code });
    await press('а', 'KeyF');
    await page.keyboard.type('Well split.');
    await page.keyboard.press('Escape');
    await press('&', 'Digit1');
    await shows('Saved');
    expect((await call('class')).whole.students[0].cells[0]).toMatchObject({ credit: 1, comment: 'Well split.' });
    expect(trouble).toEqual([]);
  });

  test('staff correct a criterion, comment on lines, decide similar answers at once, and hide names', async () => {
    const { folder, regrade, server } = await course(CLASS, { script, files: { 'rubric.yaml': RUBRIC } });
    await regrade();
    const { address, call } = await review(folder, { env: server.env });
    const { page, shows, trouble, violations, newTab } = await browse(`${address}#/queue`);
    async function press(keys, outcome) {
      for (const key of keys) await page.keyboard.press(key);
      await shows(outcome);
    }
    const cells = async (column) =>
      Object.fromEntries((await call('class')).whole.students.map(({ name, cells }) => [name, cells[column].credit]));
    await page.getByText('Settings').click();
    await page.getByLabel('Sign my decisions').fill('Ida');
    await page.getByText('Settings').click();

    await shows('doubtful up to number 1');
    await shows('The model was 40% sure.');
    await press('c1', 'Saved: wrong on growth for Bjørn O’Brien');
    expect((await cells(1)).submission_1).toBe(0.25);
    await press('c21', 'Saved: full on reason');
    await press('a', 'The doubtful verdicts end here.');
    expect((await cells(1)).submission_1).toBe(0.5);

    await press('s', 'group 1 of 1');
    await shows('because we visit');
    expect(await page.locator('main').innerText()).not.toContain('halves');
    await press('x', '2 submissions ticked');
    expect(await violations()).toEqual([]);
    await press('c21', 'Saved: full on reason for 2 submissions');
    expect(await cells(1)).toEqual({ submission_1: 0.5, second: 0.75, third: 1, fourth: 1 });

    await page.goto(`${address}#/teach/why`);
    await page.getByRole('textbox').first().fill('Reworded.');
    await page.getByRole('button', { name: 'See the cost' }).click();
    await page.getByRole('button', { name: 'Ask again' }).click();
    await shows('the change cannot be kept yet');
    await shows('cannot tell whether the change is better or worse');
    expect(await page.getByRole('button', { name: 'Keep the change' }).isDisabled()).toBe(true);

    await page.goto(`${address}#/item/runs/submission_1`);
    await page.locator('.code .note', { hasText: 'small change' }).waitFor();
    await page.locator('.line[data-number="4"]').click({ position: { x: 30, y: 8 } });
    await page.keyboard.type('Check what scanf returns.');
    expect(await violations()).toEqual([]);
    await press(['Enter'], 'Saved: a comment at line 4');
    await page.getByLabel('Feedback for the student').fill('Nearly, Bjørn.');
    await page.getByLabel('Other credit').fill('35');
    await press(['Enter'], 'Give points from 0 to 5');
    await page.getByLabel('Other credit').fill('3,5');
    await press(['Enter'], 'Saved: 70% for Bjørn');
    await page.goto(`${address}#/student/second`);
    await shows('scanf');
    await press(['l', '3', 'Enter', ...'what'], 'Check what scanf returns.');
    await page.getByRole('button', { name: 'Check what scanf' }).click();
    await press(['Enter'], 'Saved: a comment at line 3');

    await page.getByText('Adjust the total').click();
    await page.getByLabel('Points to add').fill('20');
    await shows('+20 would take the total above the maximum of 13, from 11 to 31');
    await page.getByLabel('Note for staff').fill('  ');
    await press(['Enter'], 'The note is blank');
    const lines = parse(await fs.readFile(join(folder, 'overrides.yaml'), 'utf8'));
    expect(lines.filter(({ line, adjust }) => line || adjust)).toMatchObject([
      { submission: 'submission_1', file: 'main.c', line: 4, feedback: 'Check what scanf returns.', by: 'Ida' },
      { submission: 'second', file: 'main.c', line: 3, feedback: 'Check what scanf returns.', by: 'Ida' },
    ]);

    await page.goto(`${address}#/item/runs/submission_1`);
    await shows('Nearly, Bjørn.');
    await press('1', 'Saved: full credit for Bjørn');
    await page.getByRole('link', { name: 'Students' }).click();
    for (const query of ["bjorn o'brien", 'O’Brien, Bjørn', 'obrien bjoern', 'bob7']) {
      await page.getByLabel('Find').fill(query);
      expect(await page.locator('tbody td:first-child').allInnerTexts(), query).toEqual(['Bjørn O’Brien']);
    }
    const everything = (tab) =>
      tab.evaluate(() =>
        [
          location.href,
          document.body.innerHTML,
          ...[...document.querySelectorAll('input, textarea')].map(({ value }) => value),
        ]
          .join()
          .replace(/<script[\s\S]*<\/script>/, ''),
      );
    const NAMES = /bj[oø]rn|brien|bob7|submission_1/i;
    await press(['Escape', 'h'], 'Saved: full credit for Student');
    expect(await everything(page)).not.toMatch(NAMES);

    // Another server has another port, and the settings last into its tab too.
    const next = await newTab(`${(await review(folder)).address}#/student/submission_1`);
    await next.shows('The change that makes the visible tests pass');
    expect(await everything(next.page)).not.toMatch(NAMES);
    expect(await next.page.getByLabel('Sign my decisions').inputValue()).toBe('Ida');
    await page.setViewportSize({ width: 360, height: 700 });
    for (const [view, text] of [
      ['similar/why', 'because we visit'],
      ['item/runs/submission_1', 'Nearly, STUDENT.'],
    ]) {
      await page.goto(`${address}#/${view}`);
      await shows(text);
      expect(await page.evaluate('document.documentElement.scrollWidth'), view).toBe(360);
      expect(await everything(page)).not.toMatch(NAMES);
    }
    expect(trouble).toEqual([]);
  });
});
