import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { writeZip } from '../../src/authoring/zip.js';
import { SILENT } from '../../src/core/progress.js';
import { editItem, rewriteRubric } from '../../src/review/rubric-edit.js';
import { ensureIndex } from '../../src/textbook/indexing.js';
import { under, workspace, write } from '../support/cli.js';
import { unzip } from '../support/zip.js';
import { asking, embedderWith, embeddingServer, NOTES, section } from '../textbook/course.js';

const COURSE = `version: 1
build: { flags: [-std=c99], provide: given.h }
policy: { late: { per_day: 0.1, grace_minutes: 15 } }
feedback: { language: German }
criteria:
  - name: Tests
    points: 8
    items:
      - { id: builds, kind: compile }
      - { id: usage, kind: io, cases: [{ args: 1.50, stdout: { file: usage.txt } }, { stdout: 010 }] }
  - name: Style
    points: 2
    items:
      - id: names
        kind: judge
        ask: Names say what they hold.
        levels:
          - { name: all, credit: 1, when: All of them do. }
          - { name: "no", credit: 0, when: None of them does. }
        examples: [{ file: terse.c, verdict: "no", why: "Letters: a, b." }]
      - id: why
        kind: text
        file: answers.md
        question: Why?
        rubric: { cause: { ask: Gives a cause., weight: 3 }, brief: Is brief. }
`;
const FILES = {
  'common/course.yaml': COURSE,
  'common/given.h': 'int given(void);',
  'common/usage.txt': 'shared usage',
  'common/terse.c': 'int a, b;',
  'lab/usage.txt': "the lab's usage",
};
const EXTENDS = 'extends: ../common/course.yaml\n';

async function lab(rubric, files = {}) {
  const folder = await workspace({ ...FILES, 'lab/rubric.yaml': rubric, ...files });
  return { folder, load: () => loadAssignment(join(folder, 'lab/rubric.yaml')) };
}
const itemIn = (assignment, id) => itemsOf(assignment).find((item) => item.id === id);
const outline = ({ criteria }) =>
  criteria.map(({ name, points, items }) => [name, points, ...items.map(({ id }) => id)]);

test('maps merge by key, criteria by name and items by id, and a zip is the same assignment by itself', async () => {
  const { folder, load } = await lab(`${EXTENDS}
build: { flags: [-std=c11] }
policy: { late: { per_day: 0.5 } }
feedback: false
criteria:
  - name: Extra
    points: 1
    items: [{ id: why, weight: 2 }]
  - name: Tests
    points: 18
    items:
      - { id: own, kind: io, cases: [{ stdout: { file: usage.txt } }] }
      - { id: builds, kind: rule, forbid: gets }
      - { id: usage, title: Usage }
`);
  const loaded = await load();
  expect(outline(loaded)).toEqual([
    ['Tests', 18, 'builds', 'usage', 'own'],
    ['Style', 2, 'names'],
    ['Extra', 1, 'why'],
  ]);
  expect(loaded.policy.late).toEqual({ per_day: 0.5, grace_minutes: 15 });
  expect(loaded.feedback).toMatchObject({ language: 'German', advice: false });
  const { title, cases, program } = itemIn(loaded, 'usage');
  expect([title, program.flags, [...program.provided.keys()]]).toEqual(['Usage', ['-std=c11'], ['given.h']]);
  expect([...cases, ...itemIn(loaded, 'own').cases].map(({ args, stdout }) => `${args} ${stdout}`)).toEqual([
    '1.50 shared usage',
    ' 010',
    " the lab's usage",
  ]);
  expect(itemIn(loaded, 'why')).toMatchObject({ weight: 2, reads: ['answers.md'] });

  await writeZip(loaded, { settings: {}, holdsKey: false, prepared: new Map() }, join(folder, 'a.zip'));
  const far = await workspace(under('source', await unzip(await fs.readFile(join(folder, 'a.zip')))));
  const packed = await loadAssignment(join(far, 'source/rubric.yaml'));
  expect([packed.hash, packed.definitions, packed.sharedFiles]).toEqual([loaded.hash, loaded.definitions, []]);
});

test('of several shared files the later wins, and one that two of them extend counts once', async () => {
  const { load } = await lab('extends: [../strict.yaml, ../common/more/late.yaml]', {
    'strict.yaml': 'extends: common/course.yaml\ntitle: Strict\nbuild: { flags: -Werror }',
    'common/more/late.yaml': 'extends: ..\\course.yaml\ntitle: Late\nstarter: ../terse.c',
  });
  const loaded = await load();
  expect([loaded.title, itemIn(loaded, 'builds').program.flags]).toEqual(['Late', ['-Werror']]);
  expect([...loaded.starter.values()]).toEqual(['int a, b;']);
});

const shared = (from, to) => ({ 'common/course.yaml': COURSE.replace(from, to) });
const withStyle = (items) =>
  `${EXTENDS}criteria:\n  - name: Style\n    items:\n${items.map((item) => `      - ${item}\n`).join('')}`;

test.each([
  [EXTENDS, shared('per_day', 'per_dya'), 'course.yaml:3: unknown key "per_dya"'],
  [withStyle(['{ id: names, weight: 2 }']), shared('    ask: N', '    aks: N'), 'course.yaml:16: unknown key "aks"'],
  [withStyle(['{ id: why }', '{ id: names, wieght: 2 }']), {}, 'rubric.yaml:6: unknown key "wieght"'],
  [
    withStyle(['{ id: nmaes, weight: 2 }']),
    {},
    /rubric.yaml:5: "kind" is missing. No shared file has the id "nmaes". Did you mean "names"\?/,
  ],
  [withStyle(['{ id: why }', '{ id: why, kind: compile }']), {}, 'rubric.yaml:6: two items have the id "why"'],
  [withStyle(['{ id: builds, kind: staff, ask: Neat. }']), {}, 'rubric.yaml:5: two items have the id "builds"'],
  [EXTENDS, shared('terse.c', 'short.c'), 'course.yaml:20: there is no file or folder "short.c"'],
  [withStyle(['{ id: names, examples: [{ file: terse.c, verdict: all }] }']), {}, 'rubric.yaml:5: there is no file'],
  [EXTENDS, shared('kind: compile', 'kind: compile, requires: own'), 'course.yaml:9: no item has the id "own"'],
  [EXTENDS, shared('German }', 'German'), /course.yaml:\d: /],
  [
    withStyle(['{ id: a, kind: compile }']),
    { 'common/course.yaml': 'version: 1\ncriteria: Style' },
    'course.yaml:2: "criteria" must be a list',
  ],
  [EXTENDS, { 'common/course.yaml': '' }, 'course.yaml:1: the file must be'],
  ['title: Lab\nextends: course.yaml', {}, 'rubric.yaml:2: there is no file "course.yaml" to extend'],
  ['extends: rubric.yaml', {}, 'rubric.yaml:1: "extends" goes in a circle'],
  [
    EXTENDS,
    shared('policy', 'extends: ../lab/rubric.yaml\npolicy'),
    /course.yaml:3: .* circle: .*rubric.yaml extends .*course.yaml extends .*rubric.yaml/,
  ],
])('an error names the file and the line that hold it: %#', async (rubric, files, message) => {
  await expect((await lab(rubric, files)).load()).rejects.toThrow(message);
});

test.each([
  `# Mine.\n${EXTENDS}title: Lab # kept`,
  `${EXTENDS}criteria:\n- name: Tests\n  items:\n  - id: own\n    kind: staff\n    ask: |\n      Neat.\n\n# kept\ntitle: Lab\n`,
  `${EXTENDS}criteria:\n  - name: Style\n    points: 4 # kept\n`,
  `${EXTENDS}criteria: [{ name: Style, items: [{ id: own, kind: compile }] }] # kept\n`,
  `{ extends: ../common/course.yaml } # kept\n`,
  `${withStyle(['{ id: names, weight: 2 } # kept', 'id: why\n        rubric: { brief: Is short. }'])}`,
])('review changes an inherited item in this rubric alone, however that is laid out: %#', async (rubric) => {
  const { folder, load } = await lab(rubric, { 'lab/examples/clear.c': 'int count;' });
  const before = await load();
  const [names, why] = [itemIn(before, 'names'), itemIn(before, 'why')];
  expect(names.shared.file).toBe('../common/course.yaml');
  const wording = { 'What is asked': 'Names: are they clear?', 'When it is “no”': 'Few are clear.' };
  await rewriteRubric(before, (text) => editItem(text, names, wording, [{ file: 'examples/clear.c', verdict: 'all' }]));
  const after = await rewriteRubric(before, (text) => editItem(text, why, { cause: 'Names the cause.' }, []));

  expect(outline(after)).toEqual(outline(before));
  expect(itemIn(after, 'names')).toMatchObject({
    ask: 'Names: are they clear?',
    levels: [names.levels[0], { name: 'no', credit: 0, when: 'Few are clear.' }],
    examples: [...names.examples, { text: 'int count;', verdict: 'all' }],
  });
  expect(itemIn(after, 'why').criteria).toEqual([{ ...why.criteria[0], ask: 'Names the cause.' }, why.criteria[1]]);
  expect(after.definitions.get('usage')).toBe(before.definitions.get('usage'));
  expect(await fs.readFile(join(folder, 'lab/rubric.yaml'), 'utf8')).toContain('# kept');
  expect(await fs.readFile(join(folder, 'common/course.yaml'), 'utf8')).toBe(COURSE);
});

test('the book is embedded once for all assignments, and so is a change to it', async () => {
  const folder = await workspace({
    ...NOTES,
    'course.yaml': { version: 1, textbook: { sources: ['notes/*.md'], rerank: false } },
    'one/rubric.yaml': { extends: '../course.yaml', ...asking('Every heap block is released.') },
    'late/two/rubric.yaml': { extends: '../../course.yaml', ...asking('Names tell their purpose.') },
  });
  const server = await embeddingServer();
  const models = { embedder: embedderWith({ baseUrl: server.baseUrl }), reranker: async () => undefined };
  const index = async (name) => ensureIndex(await loadAssignment(join(folder, name, 'rubric.yaml')), models, SILENT);

  expect([await index('one'), await index('late/two')]).toMatchObject([{ embedded: 4 }, { passages: 4, embedded: 0 }]);
  await write(folder, { 'notes/loops.md': section('Loops', 'Repeat a statement while its condition holds.') });
  expect([await index('late/two'), await index('one')]).toMatchObject([{ embedded: 1 }, { passages: 5, embedded: 0 }]);
  const pieces = server.requests.map(({ body }) => body.input.some((text) => text.includes('Never follow an address')));
  expect(pieces.filter(Boolean)).toHaveLength(1);
});
