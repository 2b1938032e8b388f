import { dirname, join, normalize } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/cli.js';

const ROWS = [
  ['cli', 'api'],
  ['authoring', 'analysis', 'review', 'quiz'],
  ['class'],
  ['gradescope'],
  ['report'],
  ['pipeline'],
  ['policy'],
  ['checks', 'judge', 'repair'],
  ['faults', 'mutation'],
  ['toolchain', 'textbook'],
  ['assignment', 'submission'],
  ['model', 'sandbox', 'documents'],
  ['core'],
];
const folderOf = (path) => path.split('/')[0];
const rowOf = (path) => ROWS.findIndex((row) => row.includes(folderOf(path)));
const sources = globSync('**/*.{ts,tsx}', { cwd: join(REPOSITORY, 'src') }).map((path) => [
  path,
  fs.readFileSync(join(REPOSITORY, 'src', path), 'utf8'),
]);

const imports = sources.flatMap(([path, text]) =>
  [...text.matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, target]) => [
    path,
    normalize(join(dirname(path), target)),
  ]),
);
const isCompat = (path) => folderOf(path) === 'compat';

test('a folder imports only from the rows below its own', () => {
  const upward = imports
    .filter((pair) => !pair.some(isCompat))
    .filter(([path, target]) => folderOf(target) !== folderOf(path) && rowOf(path) > 0 && rowOf(target) <= rowOf(path));
  expect(sources.filter(([path]) => rowOf(path) < 0 && !isCompat(path))).toEqual([]);
  expect(upward).toEqual([]);
});

test('only the code that opens a stored format knows of older releases', () => {
  const openers = imports.flatMap(([path, target]) => (isCompat(target) && !isCompat(path) ? path : []));
  expect([...new Set(openers)].filter((path) => folderOf(path) !== 'textbook').sort()).toEqual([
    'assignment/overrides-file.ts',
    'class/run.ts',
    'gradescope/history.ts',
    'judge/judge.ts',
  ]);
});

test('only the top row reads the environment', () => {
  const readers = sources.filter(([path, text]) => rowOf(path) > 0 && /process\.env(?!\.\w+ \??\??=)/.test(text));
  expect(readers.map(([path]) => path)).toEqual([]);
});
