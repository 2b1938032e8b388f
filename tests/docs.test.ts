import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { itemBase } from '../src/assignment/fields.js';
import { KINDS } from '../src/assignment/kinds/index.js';
import { validate } from '../src/assignment/problems.js';
import { RubricSchema } from '../src/assignment/schema.js';
import { REPOSITORY, rubricOf } from './support/cli.js';

const pages = globSync(['README.md', 'docs/*.md'], { cwd: REPOSITORY }).map((name) => [
  name,
  fs.readFileSync(join(REPOSITORY, name), 'utf8'),
]);
const examples = pages.flatMap(([name, text]) =>
  [...text.matchAll(/```yaml\n(?!# overrides|# lab2|- \{ submission)([\s\S]*?)```/g)].map(([, yaml]) => [
    name,
    parse(yaml),
  ]),
);

test.each(examples)('an example in %s is a valid rubric, or part of one', (_, example) => {
  const base = (rest) => rubricOf([{ id: 'builds', kind: 'compile' }], rest);
  const rubric = !Array.isArray(example)
    ? base(example)
    : example[0].items
      ? base({ criteria: example })
      : rubricOf(example);
  expect(validate(RubricSchema, rubric).problems).toEqual([]);
});

test.each(pages.map(([name]) => name))('the links in %s lead somewhere', (name) => {
  const anchorsIn = (path) =>
    (fs.readFileSync(path, 'utf8').match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .replace(/^#+ |[^\w -]/g, '')
        .toLowerCase()
        .replaceAll(' ', '-'),
    );
  const dead = [
    ...fs.readFileSync(join(REPOSITORY, name), 'utf8').matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g),
  ].filter(([, file, anchor]) => {
    const path = file ? join(REPOSITORY, dirname(name), file) : join(REPOSITORY, name);
    return !fs.existsSync(path) || (anchor && !anchorsIn(path).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

const page = (name) => fs.readFileSync(join(REPOSITORY, name), 'utf8');

test('the README lists every page', () => {
  expect(
    pages.filter(([name]) => name !== 'README.md' && !page('README.md').includes(`](${name}) |`)).map(([name]) => name),
  ).toEqual([]);
});

test("the rubric's page names every key at the top, every key that items share, and every kind", () => {
  const names = [RubricSchema.shape, itemBase, KINDS].flatMap(Object.keys);
  expect(names.filter((name) => !page('docs/rubric.md').includes(`\`${name}\``))).toEqual([]);
});
