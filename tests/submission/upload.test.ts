import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { grade, gradeIn, program, rubricOf, workspace } from '../support/cli.js';
import { zipOf } from '../support/zip.js';

const CODE = `/* café */\n#define GREETING \\\n  "hi"\n${program('puts(GREETING);')}`;
const ITEMS = [
  { id: 'builds', kind: 'compile', warnings: 'deny' },
  { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] },
];
const named = { rubric: { files: ['main.c'] } };

const UPLOADS = {
  'a nested folder with litter': {
    'hw1/src/main.c': CODE,
    '__MACOSX/hw1/._main.c': '\0\x05',
    'hw1/._main.c': '\0',
    '.DS_Store': '\0',
  },
  'a zip in a zip': { 'outer.zip': await zipOf({ 'inner.zip': await zipOf({ 'hw/main.c': CODE }) }) },
  'another letter case': { 'Main.C': CODE },
  'a download suffix': { 'main (1).c': CODE },
  'two identical copies': { 'main (1).c': CODE, 'main (2).c': CODE },
  'CRLF and a BOM': { 'main.c': `\ufeff${CODE.replaceAll('\n', '\r\n')}` },
  'UTF-16': { 'main.c': Buffer.from(`\ufeff${CODE}`, 'utf16le') },
  'Latin-1': { 'main.c': Buffer.from(CODE, 'latin1') },
};

test.each(Object.entries(UPLOADS))('%s gets the grade of a clean upload', async (_, files) => {
  const graded = await Promise.all([grade(ITEMS, files, named), grade(ITEMS, files)]);
  expect(graded.map(({ results }) => results.score)).toEqual([10, 10]);
});

test('the student is told which file was used', async () => {
  expect((await grade(ITEMS, { 'hw/Main (1).c': CODE }, named)).results.output).toContain(
    'Used hw/Main (1).c as main.c.',
  );
});

test('where two could be meant, both are named and neither is used', async () => {
  const { results, audit } = await grade(ITEMS, { 'v1/main.c': CODE, 'v2/main.c': `${CODE}\n` }, named);
  expect(results.score).toBe(0);
  expect(results.output).toContain('v1/main.c and v2/main.c differ');
  expect(audit.review).toHaveLength(2);
});

test('a missing file is named beside what was handed in', async () => {
  const { items } = await grade(ITEMS, { 'essay.docx': 'x' }, named);
  expect(items.builds.output).toContain('main.c is missing. The upload holds essay.docx.');
});

test.each([
  [{ 'main.c': ' '.repeat(6 * 1024 * 1024) }, 'limit of 5 MB'],
  [
    { 'all.zip': await zipOf(Object.fromEntries(Array.from({ length: 5001 }, (_, n) => [`${n}.txt`, '']))) },
    'limit of 5000 files',
  ],
  [{ 'work.zip': 'not a zip' }, 'work.zip is not a zip that can be opened'],
])('an upload that cannot be taken says why', async (files, message) => {
  expect((await grade(ITEMS, files, named)).results.output).toContain(message);
});

test('a link in the upload is not followed', async () => {
  const folder = await workspace({ 'rubric.yaml': rubricOf(ITEMS), 'solution.c': CODE, 'submission/notes.txt': '' });
  await fs.symlink(join(folder, 'solution.c'), join(folder, 'submission/main.c'));
  const { results } = await gradeIn(folder);
  expect(results.score).toBe(0);
  expect(results.output).toContain('main.c is a link');
});

const PARTS = {
  'main.c': `int one(void), two(void);\n${program('if (one() + two() == 3) puts("hi");')}`,
  'part 1.c': 'int one(void) { return 1; }\n',
  'part 2.c': 'int two(void) { return 2; }\n',
};
const { 'part 1.c': first, ...rest } = PARTS;

test.each([
  ['parts', PARTS, undefined],
  ['parts that the rubric names', PARTS, Object.keys(PARTS)],
  ['a part beside its plain name', { ...rest, 'part.c': first }, undefined],
  ['parts and an older copy', { ...PARTS, 'main 2.c': program('') }, undefined],
])('numbered files are told from copies: %s', async (_, upload, files) => {
  expect((await grade(ITEMS, upload, { rubric: { files } })).results.score).toBe(10);
});

test('one numbered file does not stand in for another', async () => {
  const { items } = await grade(ITEMS, rest, { rubric: { files: Object.keys(PARTS) } });
  expect(items.builds.output).toContain('part 1.c is missing');
});

test('a Latin-1 source keeps its bytes, and still meets tests in either encoding', async () => {
  const tests =
    '#include <assert.h>\n#include <string.h>\nextern char word[];\nvoid test_a(void) { assert(!strcmp(word, "año")); }';
  const { items } = await grade(
    [
      { id: 'bytes', kind: 'io', compare: 'exact', cases: [{ stdout: { file: 'expected' } }] },
      { id: 'unit', kind: 'unit', tests: ['latin.c', 'utf8.c'] },
      { id: 'rule', kind: 'rule', forbid: 'strlen' },
    ],
    { 'main.c': Buffer.from(`char word[] = "año";\r\n${program('printf("%s %zu", word, strlen("año"));')}`, 'latin1') },
    { files: { expected: Buffer.from('año 3', 'latin1'), 'latin.c': Buffer.from(tests, 'latin1'), 'utf8.c': tests } },
  );
  expect([items.bytes.status, items.unit.status]).toEqual(['passed', 'passed']);
  expect(items.rule.output).toContain('strlen("año")');
});
