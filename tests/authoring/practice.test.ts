import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { practiceOf } from '../../src/authoring/practice.js';
import { practiceFiles } from '../../src/authoring/zip.js';
import { hashOf } from '../../src/core/hash.js';
import { IS_ROOT } from '../sandbox/machines.js';
import { CLEAN_ENV, gradeIn, REPOSITORY, rubricate, rubricOf, workspace, write } from '../support/cli.js';
import { unzip } from '../support/zip.js';

const NOBODY = 65534;

test("the example course gives a student who is not root each lab's visible feedback, with one command", async () => {
  const course = await workspace();
  await fs.copy(join(REPOSITORY, 'examples/course'), course);
  const home = await workspace();
  // Another user may not reach this Node where it is.
  await fs.copy(process.execPath, join(home, 'bin/node'), { dereference: true });

  async function practise(lab, work, args) {
    const [cwd, folder] = [join(course, lab), join(home, lab)];
    const packed = await rubricate(['pack', '--practice', ...args], { cwd });
    expect(packed).toMatchObject({ exitCode: 0 });
    const zip = await fs.readFile(join(cwd, 'practice.zip'));
    await fs.copy(join(cwd, work), folder);
    await write(folder, { 'practice.zip': zip, ...(await unzip(zip)) });
    if (IS_ROOT) await execa('chown', ['-R', `${NOBODY}`, home]);
    const run = await execa('bash', ['rubricate-practice/run'], {
      cwd: folder,
      env: { PATH: `${home}/bin:${CLEAN_ENV.PATH}`, HOME: home },
      extendEnv: false,
      reject: false,
      ...(IS_ROOT && { uid: NOBODY, gid: NOBODY }),
    });
    return { ...run, packed: packed.stdout, folder };
  }

  const first = await practise('lab1', 'submission', ['--no-check']);
  expect(first.packed).toContain('Left out "cold": it is hidden.');
  expect(first.packed).toMatch(/Students can read.*\n {2}rubric.yaml, with .* cases/);
  expect([first.exitCode, first.stderr]).toEqual([1, '']);
  // Students hand in the folder that they practised in.
  const { items, results } = await gradeIn(join(course, 'lab1'), { path: first.folder });
  expect(results.score).toBe(6.7);
  for (const { name, score, max_score, output } of [items.builds, items.samples, items.layout, items.habits])
    expect(first.stdout).toContain(`${name} (${score} / ${max_score})\n${output.replace(/^(?=.)/gm, '    ')}`);
  expect(first.stdout).toContain('Score: 6.7 / 7');

  const second = await practise('lab2', 'solution', ['--no-check']);
  expect([second.exitCode, second.stdout]).toEqual([0, expect.stringContaining('Score: 14 / 14')]);
});

test('nothing is packed that the solution does not pass', async () => {
  const cwd = await workspace({
    'rubric.yaml': rubricOf([{ id: 'says', kind: 'io', cases: [{ stdout: 'hi' }] }], { solution: 'main.c' }),
    'main.c': 'int main(void) { return 0; }',
  });
  const { exitCode, stdout } = await rubricate(['pack', '--practice'], { cwd });
  expect([exitCode, fs.existsSync(join(cwd, 'practice.zip'))]).toEqual([1, false]);
  expect(stdout).toMatch(/0 of 1 case passed[\s\S]*Nothing was packed/);
  expect((await rubricate(['pack', '--practice', '--with-key'], { cwd })).exitCode).toBe(2);
});

const source = (word) => `int main(void) { return 0; } /* ${word} */\nvoid test_it(void) {}\n`;

/** Each call of `secret` is one thing that students may not have. */
function courseWith(secret) {
  const judged = {
    ask: secret(),
    examples: [{ file: 'graded.c', verdict: 'met', why: secret() }],
    show_solution: true,
  };
  const mistakes = [{ like: 'lab-mistake.c', say: secret() }];
  const items = [
    { id: 'shown', kind: 'io', cases: 'cases', checker: 'check.sh', read: secret(), mistakes },
    { id: 'basics', kind: 'unit', tests: 'basics.c', support: 'tests/helper.h' },
    { id: 'edges', kind: 'io', cases: 'hidden', checker: 'check.sh', visibility: 'hidden' },
    {
      id: secret(),
      kind: 'io',
      cases: [{ stdin: secret(), stdout: secret() }],
      hint: secret(),
      visibility: 'after_due_date',
    },
    { id: 'more', kind: 'unit', tests: 'tests/more.c', support: 'tests/helper.h', visibility: 'after_published' },
    { id: 'masked', kind: 'io', show: 'A number.', cases: [{ stdout: secret() }] },
    { id: 'masked-case', kind: 'io', cases: [{ stdout: '1' }, { stdout: secret(), show: 'A number.' }] },
    { id: 'masked-step', kind: 'io', cases: [{ steps: [{ expect: secret(), show: 'A number.' }] }] },
    { id: 'half', kind: 'unit', tests: 'tests/more.c', only: 'test_it' },
    { id: 'folder', kind: 'script', run: 'true', support: 'tests' },
    { id: 'reported', kind: 'script', run: secret(), support: 'run.py', report: 'gradescope' },
    { id: 'agrees', kind: 'probe', generator: 'generate.sh' },
    { id: 'catches', kind: 'mutants', tests: 'mine.c', against: 'faulty/main.c' },
    {
      id: 'prose',
      kind: 'text',
      file: 'a.md',
      question: secret(),
      rubric: { one: secret() },
      reference: { file: 'key.md' },
    },
  ];
  const sources = ['graded.c', 'lab/lab-mistake.c', 'lab/tests/more.c', 'lab/solution/main.c', 'lab/faulty/main.c'];
  const texts = ['hidden/a.in', 'hidden/a.out', 'cases/notes.txt', 'run.py', 'generate.sh', 'key.md', 'statement.md'];
  const derived = ['witness.json', 'index/manifest.json', 'answers/a.json', 'reviewed/0.json'];
  return {
    'course.yaml': {
      version: 1,
      model: { name: secret(), params: { user: secret() } },
      textbook: { sources: 'book.md' },
      feedback: { guidance: secret() },
      criteria: [{ name: 'Style', points: 2, items: [{ id: 'names', kind: 'judge', ...judged }] }],
    },
    'book.md': secret(),
    'lab/rubric.yaml': `# ${secret()}\n${JSON.stringify(rubricOf(items, { extends: '../course.yaml', solution: 'solution', statement: 'statement.md', repair: true }))}`,
    'lab/overrides.yaml': [{ submission: secret(), item: 'names', credit: 1, note: secret() }],
    'lab/.env': `GROQ_API_KEY=${secret()}`,
    'lab/solution/Makefile': `CFLAGS = ${secret().length % 2 ? '-m32' : ''}`,
    ...Object.fromEntries(sources.map((name) => [name, source(secret())])),
    ...Object.fromEntries(
      [...texts, ...derived.map((name) => `.rubricate/${name}`)].map((name) => [`lab/${name}`, secret()]),
    ),
    'lab/cases/a.in': '1',
    'lab/cases/a.out': '1',
    'lab/check.sh': '#!/bin/sh',
    'lab/basics.c': source('visible'),
    'lab/tests/helper.h': '',
  };
}

test("changing the contents of anything hidden leaves the practice zip's bytes the same", async () => {
  const words = fc.infiniteStream(fc.stringMatching(/^secret[a-z]{1,12}$/));
  const [zips, contents] = [[], new Set()];
  for (const stream of fc.sample(words, { seed: 23, numRuns: 10 })) {
    const cwd = join(await workspace(courseWith(() => stream.next().value)), 'lab');
    contents.add(hashOf(practiceFiles(practiceOf(await loadAssignment(join(cwd, 'rubric.yaml'))).assignment)));
    // Compressing is slow, so only the first courses go through the command too.
    if (zips.length === 2) continue;
    const env = { GRADER_API_KEY: stream.next().value };
    expect(await rubricate(['pack', '--practice', '--no-check'], { cwd, env })).toMatchObject({ exitCode: 0 });
    zips.push(await fs.readFile(join(cwd, 'practice.zip')));
  }
  expect([contents.size, zips[0].equals(zips[1])]).toEqual([1, true]);
  const names = Object.keys(await unzip(zips[0])).map((name) => name.replace('rubricate-practice/', ''));
  expect(names.filter((name) => !/^(dist|native)\//.test(name))).toEqual(
    '.rubricate/pack.json README.md basics.c cases/a.in cases/a.out check.sh package.json rubric.yaml run setup.sh tests/helper.h'.split(
      ' ',
    ),
  );
});

test('an item stays out if its files hold something hidden under another name, and so does one that needs it', async () => {
  const answer = source('the whole answer');
  const script = (id, support) => ({ id, kind: 'script', run: 'true', support });
  const items = [
    { id: 'builds', kind: 'compile' },
    { id: 'edges', kind: 'io', cases: 'hidden', visibility: 'hidden' },
    { ...script('driver', 'driver.py'), visibility: 'hidden' },
    script('same', 'driver.py'),
    script('linked', 'links'),
    script('copied', 'reference.c'),
    script('solved', 'solution/main.c'),
    script('whole', 'rubric.yaml'),
    { id: 'later', kind: 'compile', requires: 'linked' },
    { id: 'last', kind: 'compile', requires: 'later' },
  ];
  const folder = await workspace({
    'rubric.yaml': rubricOf(items, { solution: 'solution', build: { provide: 'solution/given.h' } }),
    'solution/main.c': answer,
    'solution/given.h': '',
    'reference.c': answer.replaceAll('\n', '\r\n'),
    'hidden/a.out': '1',
    'driver.py': '',
  });
  await fs.ensureSymlink(join(folder, 'hidden/a.out'), join(folder, 'links/data.txt'));
  const { assignment, leftOut } = practiceOf(await loadAssignment(join(folder, 'rubric.yaml')));
  expect(itemsOf(assignment).map(({ id }) => id)).toEqual(['builds']);
  expect(Object.fromEntries(leftOut)).toMatchObject({
    same: '"driver" has driver.py too, under "support"',
    linked: expect.stringContaining('"edges" has links/data.txt too, under "cases"'),
    copied: 'reference.c is a copy of a file of the solution',
    solved: 'solution/main.c is part of the solution',
    whole: "rubric.yaml holds the grader's settings",
    last: 'it needs "later"',
  });
});
