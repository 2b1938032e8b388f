import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { describe, expect, test } from 'vitest';
import { docx, pdf, wordParagraph, zip } from '../documents/files.js';
import { course } from '../support/class.js';
import { deploy } from '../support/gradescope.js';
import { browse, lacksBrowser, review } from '../support/review.js';

const question = (section) => ({
  id: `q${section}`,
  kind: 'text',
  file: 'answers.md',
  section,
  question: 'How does it grow?',
  reference: 'Linearly, in one pass.',
  rubric: {
    growth: {
      ask: 'Names the growth.',
      levels: [
        { name: 'right', credit: 1, when: 'Says linear.' },
        { name: 'wrong', credit: 0 },
      ],
    },
  },
});
const RUBRIC = {
  version: 1,
  feedback: { summary: false },
  criteria: [
    { name: 'Questions', points: 4, items: [question(1), question(2)] },
    {
      name: 'Lab',
      points: 6,
      files: ['report.pdf', '*.png'],
      items: [{ id: 'lab', kind: 'staff', ask: 'It is clear.' }],
    },
  ],
};
const script = () => ({ criteria: { growth: { verdict: 'right', quote: 'it is linear' } }, feedback: '' });
const ANSWER = 'I think that it is linear, since each node is seen once.';
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const lines = (...texts) => texts.map((text, at) => ({ text, y: 720 - 30 * at }));
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const relation = (type, target, mode) =>
  `<Relationships><Relationship Id="r1" Type="${OFFICE}/${type}" Target="${target}" TargetMode="${mode}"/></Relationships>`;
/** It begins with a link whose text is markup. */
const wordWithLink = (...texts) =>
  zip({
    '_rels/.rels': relation('officeDocument', 'word/document.xml', 'Internal'),
    'word/_rels/document.xml.rels': relation('hyperlink', '/elsewhere', 'External'),
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="${OFFICE}"><w:body>
      <w:p><w:hyperlink r:id="r1"><w:r><w:t>&lt;img src=x&gt;</w:t></w:r></w:hyperlink></w:p>
      ${texts.map((text) => wordParagraph(text)).join('')}</w:body></w:document>`,
  });
const copiesIn = (folder, name) => fs.readdir(join(folder, 'run', name, 'originals'));

test('a run holds the originals, serves only those, and keeps them out of the zip', async () => {
  const photo = Buffer.concat([PNG, Buffer.alloc(6 * 1024 * 1024)]);
  const inline = `[plot]: <data:image/png;base64,${PNG.toString('base64')}>`;
  const submissions = {
    'linked/answers.md': `# Question 1\n${ANSWER} ![](figures/my%201.png)\n# Question 2\n![](figures/amy%201.png)`,
    'linked/my 1.png': PNG,
    'linked/amy 1.png': photo,
    'twin/answers.md': `# Question 1\n${ANSWER} ![](figures/my%201.png)\n# Question 2\n![][plot]\n\n${inline}`,
    'scan.zip': await zip({ 'hw/answers.pdf': pdf([[]]), 'hw/Report (1).pdf': pdf([lines('A report.')]) }),
    'huge/answers.docx': await docx(wordParagraph('Question 1'), `<!--${' '.repeat(9 * 1024 * 1024)}-->`),
  };
  const { folder, regrade, server } = await course(submissions, { script, files: { 'rubric.yaml': RUBRIC } });
  await regrade();
  const { address, call } = await review(folder);
  const shown = async (name) => Object.values((await call(`student?name=${name}`)).items).map((item) => item.originals);
  expect([await shown('linked'), await shown('twin'), await shown('scan')]).toEqual([
    [['my 1.png'], ['amy 1.png'], ['amy 1.png', 'my 1.png']],
    [[], ['answers.md/picture 1.png'], ['answers.md/picture 1.png']],
    [['scan.zip/hw/answers.pdf'], ['scan.zip/hw/answers.pdf'], ['scan.zip/hw/Report (1).pdf']],
  ]);
  // The same words beside different pictures are not the same work.
  const { students } = (await call('class')).whole;
  expect(new Set(students.map(({ cells }) => cells[0].identical)).size).toBe(4);

  const { origin, search } = new URL(address);
  const get = (path, query = '') => fetch(`${origin}/${path}${search}${query}`);
  const [{ copy }] = (await call('student?name=linked')).originals;
  const served = await get('original', `&name=linked&copy=${copy}`);
  expect(served.headers.get('content-type')).toBe('application/octet-stream');
  expect(photo.equals(Buffer.from(await served.arrayBuffer()))).toBe(true);
  const refused = await Promise.all([
    fetch(`${origin}/original?name=linked&copy=${copy}`),
    fetch(`${origin}/viewers/pdf.js`),
    get('original', '&name=linked&copy=audit.json'),
    get('original', `&name=twin&copy=../linked/${copy}`),
    get('viewers/..%2Fpage.js'),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 400, 400, 404]);
  await expect(call(`original?name=huge&copy=originals/${await copiesIn(folder, 'huge')}`)).rejects.toThrow(
    'too large',
  );

  const { files } = await deploy(folder, { env: server.env, args: ['--grades', 'run', '--no-check'] });
  expect(Object.keys(files).filter((name) => /originals|viewers|\.(png|pdf)$/.test(name))).toEqual([]);

  // An older release's run has none, and a new upload's take the place of the old one's.
  const stored = join(folder, 'run/scan/student.json');
  await fs.writeJson(stored, { ...(await fs.readJson(stored)), originals: undefined });
  expect(await call('student?name=scan')).toMatchObject({ originals: [], lacksOriginals: true });
  const timeOf = async () => (await fs.stat(join(folder, 'run/linked', copy))).mtimeMs;
  const before = await timeOf();
  await fs.remove(join(folder, 'class/linked/my 1.png'));
  await regrade();
  expect([await copiesIn(folder, 'linked'), await timeOf()]).toEqual([[copy.split('/')[1]], before]);
  expect((await call('student?name=scan')).originals).toHaveLength(2);
});

describe.skipIf(lacksBrowser)('in a browser (needs Chromium)', () => {
  test('staff grade a picture from a PDF, and see Word files and reports, all inert', async () => {
    const plot = 'q 400 0 0 300 100 100 cm BI /W 1 /H 1 /CS /RGB /BPC 8 /F /AHx ID ff0000> EI Q';
    const link = '<< /Subtype /Link /Rect [0 0 612 792] /A << /S /URI /URI (/elsewhere) >> >>';
    const long = [lines('Question 1', ANSWER), lines('That is all of it.'), lines('Question 2', `Again, ${ANSWER}`)];
    const submissions = {
      'plot/answers.pdf': pdf([lines('Ada Lovelace', 'Question 1', ANSWER, 'Question 2')], {
        painted: plot,
        annotations: [link],
      }),
      'long/answers.pdf': pdf(long),
      'long/report.pdf': '%PDF-1.4 cut short',
      'long/figure.png': PNG,
      'word/answers.docx': await wordWithLink('Question 1', ANSWER, 'Question 2', `Here too, ${ANSWER}`),
    };
    const { folder, regrade, rows } = await course(submissions, { script, files: { 'rubric.yaml': RUBRIC } });
    await regrade();
    await fs.remove(join(folder, 'class'));
    const { address, call, stop } = await review(folder);
    const { page, shows, trouble, violations } = await browse(address);
    const visit = (view) => page.goto(`${address}#/${view}`);
    const painted = (number) => page.locator(`[data-page="${number}"] canvas[aria-busy=false]`);
    const marks = (scope = page) => scope.locator('mark').allInnerTexts();

    await visit('item/q2/plot');
    const colour = await painted(1).evaluate((canvas) => [
      ...canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height * 0.7, 1, 1).data,
    ]);
    expect(colour).toEqual([255, 0, 0, 255]);
    expect(await page.locator('.ask').innerText()).toMatch(/right \(100%\)\s+Says linear[\s\S]*Linearly, in one pass/);
    expect([await page.locator('.work a').count(), await violations()]).toEqual([0, []]);
    await page.locator('.sheet').click();
    await page.keyboard.press('1');
    await shows('Saved: full credit for plot');

    await visit('item/q2/long');
    await painted(3).waitFor();
    const mark = page.locator('[data-page="3"] mark');
    const [box, pane] = [await mark.boundingBox(), await page.locator('.work').boundingBox()];
    expect([await marks(), box.y > pane.y && box.y < pane.y + pane.height]).toEqual([['it is linear'], true]);
    await page.keyboard.press('o');
    await page.locator('.line mark').waitFor();
    expect(await marks()).toEqual(['it is linear']);
    await page.keyboard.press('o');

    await visit('item/lab/long');
    await shows('This file cannot be shown in full. Invalid PDF structure.');
    await page.getByAltText("The student's picture").waitFor();

    await page.setViewportSize({ width: 360, height: 700 });
    await visit('item/q2/word');
    const frame = page.frameLocator('.work iframe');
    expect(await frame.locator('p:has(mark)').innerText()).toBe(`Here too, ${ANSWER}`);
    expect([await marks(frame), await frame.locator('[href], img').count()]).toEqual([['it is linear'], 0]);
    expect([await page.evaluate('document.documentElement.scrollWidth'), await violations()]).toEqual([360, []]);
    await page.locator('.work').click();
    await page.keyboard.press('h');
    await shows("may show the student's name");
    expect(await page.locator('iframe').count()).toBe(0);
    await page.keyboard.press('h');

    await call('sample', { size: 5 });
    await visit('audit/q2/long');
    await shows('Audit: the model');
    await shows('Again, I think');
    expect(await page.locator('.sheet').count()).toBe(0);
    await page.getByRole('button', { name: 'Show the original' }).click();
    await painted(3).waitFor();
    expect([await marks(), trouble]).toEqual([[], []]);

    await page.goto('about:blank');
    await stop();
    expect((await rows()).find(({ submission }) => submission === 'plot').total).toBe('4');
    await page.goto(`${pathToFileURL(join(folder, 'run/report.html'))}#/item/q2/plot`);
    await shows(`plot/originals/${await copiesIn(folder, 'plot')}`);
  });
});
