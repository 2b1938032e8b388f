import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { noticesFor } from '../scripts/notices.js';
import { REPOSITORY, rubricOf, workspace } from './support/cli.js';
import { deploy } from './support/gradescope.js';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';
const read = (path) => fs.readFileSync(join(REPOSITORY, path), 'utf8');

test("the package and the zip carry the licences of the grader's, the page's and the parsers' libraries", async () => {
  const folder = await workspace({ 'rubric.yaml': rubricOf([{ id: 'builds', kind: 'compile' }]) });
  const { files } = await deploy(folder, { args: ['--no-check'] });
  const notices = read(NOTICES);
  expect([`${files[NOTICES]}`, JSON.parse(read('package.json')).files]).toEqual([
    notices,
    expect.arrayContaining(['dist']),
  ]);
  const ofPage = ['preact', 'highlight.js', 'pdfjs-dist', 'docx-preview', 'jszip'];
  for (const name of ['commander', 'zod', 'openai', 'linkify-it', ...ofPage, 'tree-sitter-cpp']) {
    const licence = fs.readdirSync(join(REPOSITORY, 'node_modules', name)).find((file) => /^licen/i.test(file));
    expect(notices).toContain(`\n${name} ${JSON.parse(read(`node_modules/${name}/package.json`)).version}\n`);
    expect(notices).toContain(read(`node_modules/${name}/${licence}`).trim());
  }
  expect(notices).not.toMatch(/^vitest /m);
});

test('a package without a licence file has an entry, and so has one inside another', async () => {
  const root = await workspace({
    'node_modules/bare/package.json': { name: 'bare', version: '1.0.0', license: 'ISC', author: { name: 'A. Bare' } },
    'node_modules/bare/README.md': '# bare\n\n## License\n\nCopyright A. Bare\n\n## Thanks\n',
    'node_modules/bare/node_modules/@in/side/package.json': { name: '@in/side', version: '2.0.0' },
    'node_modules/bare/node_modules/@in/side/lib/copied/COPYING': 'Copyright Somebody Else',
  });
  const inputs = ['src/own.ts', 'node_modules/bare/a.js', 'node_modules/bare/node_modules/@in/side/lib/copied/b.js'];
  expect(
    noticesFor(inputs.map((path) => join(root, path)))
      .split(/\n+=+\n/)
      .slice(1),
  ).toEqual([
    '@in/side 2.0.0\nLicence: not stated\n\nCopyright Somebody Else',
    'bare 1.0.0\nLicence: ISC\nAuthor: A. Bare\n\nCopyright A. Bare\n',
  ]);
});
