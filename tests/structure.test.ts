import { dirname, join, normalize } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { REPOSITORY } from './support/cli.js';

const ROWS = [
  ['cli', 'api'],
  ['authoring', 'analysis', 'review'],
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

test('a folder imports only from the rows below its own', () => {
  const upward = sources.flatMap(([path, text]) =>
    [...text.matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, target]) => normalize(join(dirname(path), target)))
      .filter((target) => folderOf(target) !== folderOf(path) && rowOf(path) > 0 && rowOf(target) <= rowOf(path))
      .filter((target) => !(path === 'textbook/store.ts' && folderOf(target) === 'compat'))
      .map((target) => `${path} -> ${target}`),
  );
  expect(sources.filter(([path]) => rowOf(path) < 0 && folderOf(path) !== 'compat')).toEqual([]);
  expect(upward).toEqual([]);
});

test('only the top row reads the environment', () => {
  const readers = sources.filter(([path, text]) => rowOf(path) > 0 && /process\.env(?!\.\w+ \??\??=)/.test(text));
  expect(readers.map(([path]) => path)).toEqual([]);
});
