import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { totalOf } from '../../src/authoring/own-rubric/points.js';
import { readOwnRubric } from '../../src/authoring/own-rubric/source.js';
import { docx, pdf, wordParagraph } from '../documents/files.js';
import { program, rubricate, rubricOf, workspace } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';

const ROWS = [
  ['Criterion', 'Description', 'Points'],
  ['Output', 'Prints the sum of two numbers', '10'],
  ['Memory', 'Leaks nothing', '2'],
  ['Control', 'Uses no goto', '1.5'],
  ['Layout', 'Follows the course style', '2'],
  ['Names', 'Good (4): every name says what it holds. Fair (3): most do. Poor (0): few do.', '4'],
];
const wordTable = (rows) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${wordParagraph(cell)}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`;
const pdfOf = (lines) => pdf([lines.map((text, at) => ({ text, y: 700 - 30 * at }))]);

const item = (title, wording, decided_by, rest = {}) => ({
  ...{ title, wording, decided_by, points: null, levels: [], tests: [], rule: null, about_comments: false },
  ...rest,
});
const criterion = (points, ...items) => ({ name: items[0].title, points, type: 'normal', items });
const rule = (rest) => ({
  rule: {
    forbid: [],
    require: [],
    forbid_constructs: [],
    require_constructs: [],
    max_function_lines: null,
    max_nesting: null,
    ...rest,
  },
});
const levels = [
  { name: 'Good', points: 4, wording: 'every name says what it holds.' },
  { name: 'Fair', points: 3, wording: 'most do.' },
  { name: 'Poor', points: 0, wording: 'few do.' },
];
const FAITHFUL = [
  criterion(
    10,
    item('Output', 'Prints the sum of two numbers', 'tests', { tests: [{ name: 'small', stdin: '1 2\n' }] }),
  ),
  criterion(2, item('Memory', 'Leaks nothing', 'memory')),
  criterion(1.5, item('Control', 'Uses no goto', 'rule', rule({ forbid_constructs: ['goto'] }))),
  criterion(2, item('Layout', 'Follows the course style', 'clang-format')),
  criterion(4, item('Names', '', 'model', { levels })),
];

async function drafted(criteria, files, ...args) {
  const server = await endpoint(() => ({ criteria }));
  const cwd = await workspace(files);
  const run = await rubricate(['draft', '--out', 'rubric.yaml', ...args], { cwd, env: server.env });
  return { ...run, server, cwd, text: fs.readFileSync(join(cwd, 'rubric.yaml'), 'utf8') };
}

test('a Word table keeps its points, levels and wording, and programs decide what they can', async () => {
  const files = {
    'own.docx': await docx(wordTable(ROWS)),
    'statement.pdf': pdfOf(['Add two numbers, and print the result.']),
    'sum.c': program('int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b);'),
    '.clang-format': 'IndentWidth: 4\n',
  };
  const args = ['--from', 'own.docx', '--statement', 'statement.pdf', '--solution', 'sum.c'];
  const { exitCode, stderr, server, text, cwd } = await drafted(FAITHFUL, files, ...args);
  expect([exitCode, stderr]).toEqual([
    0,
    '✓ The points add up to 19.5, as in own.docx.\n✓ All of the wording of own.docx was carried over.',
  ]);
  expect(server.requests[0].prompt).toMatch(/Control \| Uses no goto \| 1.5[\s\S]*Add two numbers, and print/);
  expect(parse(text).criteria).toMatchObject([
    {
      name: 'Output',
      points: 10,
      items: [{ kind: 'io', title: 'Output: Prints the sum of two numbers', cases: [{ stdout: '3\n' }] }],
    },
    { points: 2, items: [{ kind: 'memory', of: ['output'] }] },
    { points: 1.5, items: [{ kind: 'rule', forbid_constructs: ['goto'] }] },
    { points: 2, items: [{ kind: 'lint', tool: 'clang-format', config: '.clang-format' }] },
    {
      points: 4,
      items: [
        { kind: 'judge', levels: [{ credit: 1 }, { name: 'Fair', credit: 0.75, when: 'most do.' }, { credit: 0 }] },
      ],
    },
  ]);
  expect(itemsOf(await loadAssignment(join(cwd, 'rubric.yaml'))).at(-1).statement).toBe(
    'Add two numbers, and print the result.',
  );
});

test('code finds what the model dropped, reworded or repriced, even where the total is right', async () => {
  const sheet = [...ROWS, ['Late work loses a tenth each day', '', '']]
    .map((row) => row.join(';').replace('1.5', '1,5'))
    .join('\r\n');
  const careless = [FAITHFUL[0], criterion(3.5, item('Memory', 'Frees all memory', 'memory')), ...FAITHFUL.slice(3)];
  const { exitCode, stderr, text } = await drafted(careless, { 'own.csv': sheet }, '--from', 'own.csv');
  expect(exitCode).toBe(1);
  expect(stderr).toContain('✗ "Memory" has 3.5 points in the draft, and not in own.csv.');
  expect(stderr).toMatch(
    /not in own.csv:\n +Frees all memory\n.*Not carried over.*\n +Leaks nothing\n +Control\n +Uses no goto\n +Late work/,
  );
  expect(stderr).toMatch(/"output" is left to staff, since its tests need a solution[\s\S]*no .clang-format/);
  expect(text).toMatch(/^# +Uses no goto$/m);

  const stricter = criterion(2, item('Layout', 'Follows the course style 100%', 'model'));
  const short = await drafted(FAITHFUL.slice(1).with(2, stricter), { 'own.csv': sheet }, '--from', 'own.csv');
  expect(short.stderr).toContain("✗ The draft's points add up to 9.5, but those of own.csv add up to 19.5.");
  expect(short.stderr).toMatch(/not in own.csv:\n +Follows the course style 100%/);
});

const TOTALS = {
  'table.md': [
    19.5,
    [ROWS[0], ['---', '---', '---'], ...ROWS.slice(1)].map((row) => `| ${row.join(' | ')} |`).join('\n'),
  ],
  'outline.md': [
    30,
    '# Lab 2\n## Tests (20 points)\n- Small (5 pts)\n- Large (15 pts)\n## Style\n- Names: 6 points\n  - Fair: 3 points\n- Layout [4]\n## Extra credit\n- Colours (5 points)',
  ],
  'levels.md': [
    6,
    '**Names (4 points)**\n\n4 points: all\n\n2 points: some\n\n0 points: none\n\n**Layout (2 points)**',
  ],
  'grid.csv': [8, 'Criterion,Good (4),Fair (2),Poor (0)\nNames,All clear,Some,None\nLayout,Even,Uneven,None\n'],
  'stated.md': [100, 'Functions 60%\n\nStyle 30%\n\n**Total:** 100'],
  'groups.pdf': [
    45,
    pdfOf([
      'Tests: 30 points',
      'Small: 20 points',
      'Large: 10 points',
      'Style: 15 points',
      'Names: 5 points',
      'Layout: 10 points',
    ]),
  ],
  'flat.pdf': [40, pdfOf(['Tests: 20 points', 'Names: 10 points', 'Layout: 10 points', 'A warning: -2 points'])],
  'scale.pdf': [
    100,
    pdf([[{ text: 'Poor (0) Good (8) Best (10)', y: 500 }], [{ text: 'Tests (70%) Style (30%)', y: 400 }]]),
  ],
  'none.md': [undefined, 'Write 3 good functions.'],
};

test.each(Object.entries(TOTALS))('the total of %s is read without a model', async (name, [points, content]) => {
  const { lines } = await readOwnRubric(join(await workspace({ [name]: content }), name));
  expect(totalOf(lines)?.points).toBe(points);
});

test('a statement may be a Word file, and one that cannot be read is named at its line', async () => {
  const rubric = rubricOf([{ id: 'names', kind: 'judge', ask: 'Names are good.' }], { statement: 'lab.docx' });
  const load = async (content) =>
    loadAssignment(join(await workspace({ 'rubric.yaml': rubric, 'lab.docx': content }), 'rubric.yaml'));
  const [{ statement }] = itemsOf(
    await load(await docx(wordParagraph('Sums', 'heading 1'), wordParagraph('Add them.'))),
  );
  expect(statement).toBe('Sums\n\nAdd them.');
  await expect(load('PK, but no zip')).rejects.toThrow(/rubric.yaml:\d+.*lab.docx cannot be read/);
});
