import { expect, test } from 'vitest';
import { parseYaml } from '../../src/assignment/rubric-file.js';
import { gradeIn, program, rubricate, workspace } from '../support/cli.js';

const withItems = (...items) =>
  `version: 1\ncriteria:\n  - name: Work\n    points: 10\n    items:\n${items.map((item) => `      - ${item}\n`).join('')}`;
const BUILDS = '{ id: builds, kind: compile }';

test.each([
  [withItems('{ id: a, kind: compile, wieght: 2 }'), 'rubric.yaml:6: unknown key "wieght". Did you mean "weight"?'],
  [withItems('{ id: a, kind: compile, env: {} }'), 'rubric.yaml:6: unknown key "env". The keys here are id, title,'],
  [withItems(BUILDS, '{ id: a, kind: compile, requires: [style] }'), /no item has the id "style"\.$/],
  [withItems(BUILDS, '{ id: a, kind: iO }'), /rubric.yaml:7: "kind" must be one of compile, io/],
  [withItems(BUILDS).replace('10', 'ten'), 'rubric.yaml:4: "points" must be a number, not "ten".'],
  [withItems(BUILDS).replace('version: 1', 'version: 2'), /rubric.yaml:1: "version" must be 1/],
  [withItems(BUILDS, BUILDS), 'rubric.yaml:7: two items have the id "builds".'],
  [withItems('{ id: a, kind: judge }'), 'rubric.yaml:6: "ask" is missing.'],
  [withItems('{ id: a, kind: io, cases: nowhere }'), /rubric.yaml:6: there is no file or folder "nowhere"/],
  [
    withItems(BUILDS, '{ id: a, kind: compile, requires: [build] }'),
    'rubric.yaml:7: no item has the id "build". Did you mean "builds"?',
  ],
  [
    withItems('{ id: a, kind: compile, requires: [b] }', '{ id: b, kind: compile, requires: [a] }'),
    /rubric.yaml:6: "a" ends up requiring itself/,
  ],
  [
    withItems('{ id: a, kind: compile, visibility: hidden }', '{ id: b, kind: compile, requires: [a] }'),
    /rubric.yaml:7: .*give away/,
  ],
  [
    withItems('{ id: a, kind: judge, ask: Good. }', '{ id: b, kind: compile, requires: [a] }'),
    /rubric.yaml:7: .*need no model/,
  ],
  [withItems('{ id: a, kind: judge, ask: Good., show_solution: true }'), /rubric.yaml:6: .*no "solution"/],
  [
    withItems('{ id: a, kind: io, compare: regex, cases: [{ stdout: "(" }] }'),
    /rubric.yaml:6: .*Invalid regular expression/,
  ],
  [withItems('{ id: a, kind: io, cases: [{ steps: [{ send: a, expect: b }] }] }'), /rubric.yaml:6: .*just one of/],
  [withItems('{ id: a, kind: io, cases: [{ steps: [{ send: a }], stdin: b }] }'), /cannot have "stdin" too/],
  [`allow: [network]\n${withItems(BUILDS)}`, 'rubric.yaml:1: "allow" must be one of sockets, ipc or terminal.'],
  [`title: Lab 1: words\n${withItems(BUILDS)}`, /rubric.yaml:1: .*Put quotes/],
  [withItems(BUILDS).replace(': ', ':\u00a0'), /rubric.yaml:1: .*no-break spaces/],
  ['', /rubric.yaml:1: the file must be/],
])('a bad rubric gets its line and cause: %#', async (rubric, message) => {
  const run = await rubricate(['grade', '.'], { cwd: await workspace({ 'rubric.yaml': rubric }) });
  expect(run.exitCode).toBe(2);
  expect(run.stderr).toMatch(message);
});

test('an expected output that looks like a number stays as it was typed, however the rubric was saved', async () => {
  const rubric = withItems('{ id: a, kind: io, cases: [{ args: [1.50], stdout: 010 }] }').replaceAll('\n', '\r\n');
  const folder = await workspace({
    'rubric.yaml': Buffer.from(`\ufeff${rubric}`, 'utf16le'),
    'submission/main.c': program('if (!strcmp(argv[1], "1.50")) puts("010");'),
  });
  expect((await gradeIn(folder)).results.score).toBe(10);
});

test("an override's words stay as they were typed, and a rubric's feedback stays a switch", () => {
  const read = (text) => parseYaml('file', Buffer.from(text)).data;
  expect(read('- { work: 0012e4, by: 007, at: 2025, feedback: false }')).toEqual([
    { work: '0012e4', by: '007', at: '2025', feedback: 'false' },
  ]);
  expect(read('feedback: false')).toEqual({ feedback: false });
});
