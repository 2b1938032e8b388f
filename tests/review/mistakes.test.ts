import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { course } from '../support/class.js';
import { gradeIn, program, readOutcome, rubricate, rubricOf, workspace, write } from '../support/cli.js';
import { verdict } from '../support/endpoint.js';
import { deploy } from '../support/gradescope.js';
import { browse, lacksBrowser, review } from '../support/review.js';

const prime = (test, rest = '') =>
  program(`int n, d = 2; scanf("%d", &n); while (d < n && n % d) d++; ${rest} puts(${test} ? "yes" : "no");`);
const ONE_IS_PRIME = prime('d >= n');
const cases = (answers) => Object.entries(answers).map(([stdin, stdout]) => ({ name: `n=${stdin}`, stdin, stdout }));
const ITEMS = [
  { id: 'small', kind: 'io', cases: cases({ 1: 'no', 2: 'yes', 4: 'no' }) },
  { id: 'secret', kind: 'io', visibility: 'hidden', cases: cases({ 0: 'no', 7: 'yes' }) },
];
const NOTE = 'Is 1 a prime? <b>#1: "no"</b>';
const MAKERS = ['submission_0', 'submission_1'];
const HIDDEN_NOTE = 'Try 0.';

test.skipIf(lacksBrowser)(
  'a note from the page reaches all who make the mistake, here, on Gradescope and next year (needs Chromium)',
  async () => {
    const named = `// Ada Lovelace, room 12\n${prime('d >= n', 'int ada_lovelace = 0; n += ada_lovelace;')}`;
    const submissions = {
      'submission_metadata.yml': ['Ada Lovelace', 'Bo', 'Cy', 'Di', 'Ed']
        .map((name, index) => `submission_${index}:\n  :submitters:\n  - :name: ${name}\n  :score: 1.0\n`)
        .join(''),
      'submission_0/main.c': named,
      // Under the default comparison, a space at the end of a line is no other behaviour.
      'submission_1/main.c': ONE_IS_PRIME.replace('"yes"', '"yes "'),
      'submission_2/main.c': prime('d == n && n > 2'),
      'submission_3/main.c': prime('d == n', 'if (n < 2) return 0;'),
      'submission_4/main.c': prime('d == n'),
    };
    const judged = [
      { id: 'names', kind: 'judge', ask: 'Names are good.' },
      { id: 'style', kind: 'staff', ask: 'It is neat.' },
    ];
    const { folder, regrade, csv, server, run } = await course(submissions, {
      script: () => verdict('met', 'int n'),
      files: {
        'rubric.yaml': rubricOf([...ITEMS, ...judged], { feedback: { summary: false } }),
        'overrides.yaml': '- { submission: submission_4, item: style, credit: 1, note: Fine. }\n',
      },
    });
    const { exitCode, stderr } = await regrade();
    expect(exitCode, stderr).toBe(0);
    const outcomeOf = (name) => readOutcome(join(folder, 'run', name));
    const keys = async () =>
      (await outcomeOf('submission_0')).audit.findings.map(({ key, definition }) => [key, definition]);
    const before = { sheet: await csv(), keys: await keys(), requests: server.requests.length };
    const readersOf = async (note, item = 'small') => {
      const names = [0, 1, 2, 3, 4].map((number) => `submission_${number}`);
      const outcomes = await Promise.all(names.map(outcomeOf));
      return names.filter((_, index) => outcomes[index].items[item].output.includes(note));
    };

    // Without a compiler to be found.
    const { address, call, stop } = await review(folder, { env: { PATH: '' } });
    const { page, shows, trouble, violations } = await browse(address);
    const overview = await page.locator('main').innerText();
    // Only one student is finished, so the figures are of the items that everybody has.
    expect(overview).toMatch(/6\.09 \/ 7\.5\s+on average on the 3 of 4 items graded for everybody/);
    expect(overview).toContain('4 of 5 scores cannot be compared');
    expect(overview).not.toContain('No score differs');
    expect(overview).toMatch(/small\s+n=1\s+3 of 5/);
    expect(overview).toMatch(/1 submission\s+No output/);

    const group = page.locator('.mistake', { hasText: 'n=1: line 1 is "yes", where "no" was expected' });
    await group.getByText('2 submissions').click();
    await shows('ada_lovelace');
    await group.getByLabel('Note for everybody').fill('First words.');
    await group.getByRole('button', { name: 'Save the note' }).click();
    await group.getByText('has a note').waitFor();
    expect(await violations()).toEqual([]);
    expect(await readersOf('First words.')).toEqual(MAKERS);

    const note = (request) => call('note', { item: 'small', name: 'submission_1', was: '', ...request });
    await expect(note({ say: 'From an old tab.' })).rejects.toThrow('It now reads: “First words.”');
    await expect(note({ name: 'submission_3', say: 'Print something.' })).rejects.toThrow(
      'too little to know a mistake by',
    );
    await note({ was: 'First words.', say: NOTE });
    await note({ was: 'First words.', say: NOTE });
    await note({ name: 'submission_2', say: 'Is 2?' });
    await note({ name: 'submission_2', was: 'Is 2?', say: '' });
    await note({ item: 'secret', say: HIDDEN_NOTE });
    expect(trouble).toEqual([]);
    await stop();

    const [small, secret] = parse(await fs.readFile(join(folder, 'rubric.yaml'), 'utf8')).criteria[0].items;
    expect(small.mistakes).toEqual([{ like: expect.stringMatching(/^mistakes\/small-/), say: NOTE }]);
    expect(await fs.readdir(join(folder, 'mistakes'))).toHaveLength(2);
    const saved = await fs.readFile(join(folder, small.mistakes[0].like, 'main.c'), 'utf8');
    expect(saved).toContain('int STUDENT = 0');
    expect(saved).not.toMatch(/ada|lovelace|room/i);
    expect(await readersOf('Is 1 a prime?')).toEqual(MAKERS);
    expect(await readersOf(HIDDEN_NOTE, 'secret')).toEqual(MAKERS);
    const { results, items } = await outcomeOf('submission_0');
    expect(JSON.stringify([{ ...results, tests: [] }, items.small, items.names])).not.toContain(HIDDEN_NOTE);

    // As in a fresh clone, next year.
    await fs.remove(join(folder, '.rubricate'));
    expect((await run('rescore', 'run')).stdout).toContain('Nobody was given the notes on mistakes/small-');
    await regrade();
    expect(await readersOf('Is 1 a prime?')).toEqual(MAKERS);
    expect({ sheet: await csv(), keys: await keys(), requests: server.requests.length }).toEqual(before);

    await page.goto(pathToFileURL(join(folder, 'run/report.html')).href);
    await group.getByText('2 submissions').click();
    expect(await group.locator('blockquote').innerText()).toBe(NOTE);

    await write(folder, { 'rubric.yaml': rubricOf([small, secret]), 'overrides.yaml': '' });
    const { files, submit } = await deploy(folder, { args: ['--no-check'] });
    expect(Object.keys(files).filter((name) => name.startsWith('mistakes/'))).toEqual([]);
    const { tests } = (await submit({ 'main.c': prime('d == n || n < 2') })).results;
    expect(tests.map(({ output }) => output)).toEqual([
      expect.stringContaining('Is 1 a prime?'),
      expect.stringContaining(HIDDEN_NOTE),
    ]);
  },
);

test('check proves each program, and a crash or a suite of false asserts matches nothing', async () => {
  const likes = (...names) => names.map((name) => ({ like: `mistakes/${name}.c`, say: `About ${name}.` }));
  const withMain = (body) =>
    `int twice(int n) { ${body} }\n${program('int n; scanf("%d", &n); printf("%d\\n", twice(n));')}`;
  const folder = await workspace({
    'rubric.yaml': rubricOf(
      [
        {
          id: 'runs',
          kind: 'io',
          cases: cases({ 2: '4', 3: '6' }),
          mistakes: likes('square', 'right', 'broken', 'exits', 'stub'),
        },
        { id: 'units', kind: 'unit', tests: 'test.c', mistakes: likes('square', 'stub') },
      ],
      { files: ['twice.c'] },
    ),
    'test.c': `#include <assert.h>\nint twice(int);
void test_two(void) { assert(twice(2) == 4); }
void test_three(void) { assert(twice(3) == 6); }\n`,
    'mistakes/square.c': withMain('return n * n;'),
    'mistakes/right.c': withMain('return n + n;'),
    'mistakes/broken.c': withMain('return n n;'),
    'mistakes/exits.c': `void _exit(int);\n${withMain('_exit(n);')}`,
    'mistakes/stub.c': withMain('return 0;'),
    'submission/twice.c': withMain('return n + 2;'),
  });
  const { stdout, exitCode } = await rubricate(['check'], { cwd: folder });
  expect(exitCode).toBe(1);
  expect(stdout.split('\n').filter((line) => line.includes('mistakes/'))).toEqual([
    expect.stringContaining('✗ mistakes/right.c passes every case of "runs"'),
    expect.stringContaining('✗ mistakes/broken.c could not be run on "runs"'),
    expect.stringContaining('Warning: The note on mistakes/exits.c will reach nobody'),
    expect.stringMatching(/Warning: The note on mistakes.stub.c will reach nobody.*"runs"/),
    expect.stringMatching(/Warning: The note on mistakes.stub.c will reach nobody.*"units"/),
  ]);

  // It fails the same case as the square, with another output. A plain assert cannot tell the two apart.
  const { items } = await gradeIn(folder);
  expect(items.runs.output).not.toContain('About');
  expect(items.units.output.match(/About \w+/g)).toEqual(['About square']);

  await fs.remove(join(folder, 'mistakes/stub.c'));
  expect((await rubricate(['check'], { cwd: folder })).stderr).toMatch(
    /rubric.yaml.*no file or folder "mistakes\/stub.c"/s,
  );
});
