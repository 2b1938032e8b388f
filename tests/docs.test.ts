import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { validate } from '../src/assignment/problems.js';
import { RubricSchema } from '../src/assignment/schema.js';
import { REPOSITORY, rubricOf } from './support/cli.js';

const pages = globSync(['README.md', 'docs/*.md'], { cwd: REPOSITORY }).map((name) => [
  name,
  fs.readFileSync(join(REPOSITORY, name), 'utf8'),
]);
const examples = pages.flatMap(([name, text]) =>
  [...text.matchAll(/```yaml\n(?!# overrides)([\s\S]*?)```/g)].map(([, yaml]) => [name, parse(yaml)]),
);

test.each(examples)('an example in %s is a valid rubric, or part of one', (_, example) => {
  const rubric = Array.isArray(example) ? rubricOf(example) : rubricOf([{ id: 'builds', kind: 'compile' }], example);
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
