import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { idleLines, idOf } from '../../src/assignment/overrides-log.js';
import { parseOverrides } from '../../src/assignment/read-overrides.js';
import { once } from '../../src/core/once.js';
import { finalize } from '../../src/policy/finalize.js';
import { scoredItems } from '../../src/policy/score.js';
import { hasOverrides } from '../../src/report/marks.js';
import { rubricOf, workspace } from '../support/cli.js';

const levels = [
  { name: 'full', credit: 1 },
  { name: 'some', credit: 0.5 },
  { name: 'none', credit: 0 },
];
const ITEMS = [
  {
    id: 'why',
    kind: 'text',
    file: 'a.md',
    question: 'Why?',
    rubric: { cause: 'Cause.', fix: { ask: 'Fix.', levels } },
  },
];
const results = [
  { name: 'cause', pass: true, message: '' },
  { name: 'fix', pass: false, verdict: 'none', message: '' },
];
const judgment = { verdict: '', reason: '', advice: '', evidence: [], passages: [] };
const FOUND = { state: 'graded', fraction: 0.5, judgment: { ...judgment, answer: { score: 0.5, criteria: results } } };

const assignment = once(async () =>
  loadAssignment(join(await workspace({ 'rubric.yaml': rubricOf(ITEMS) }), 'rubric.yaml')),
);

/** `lines` are about one submission, which the model gave 5 of 10. */
async function gradeWith(lines, found = FOUND) {
  const loaded = await assignment();
  const text = lines.map((line) => `- { submission: s, ${line}${/note:/.test(line) ? '' : ', note: Seen.'} }\n`);
  const overrides = parseOverrides('overrides.yaml', Buffer.from(text.join('')), loaded.criteria);
  const record = {
    hashes: { submission: 'a'.repeat(64) },
    partialHashes: [],
    findings: new Map([['why', { id: 'why', key: 'key', ...found }]]),
    sources: new Map([['src/main.c', 'one\ntwo']]),
    flags: [],
    exchanges: [],
  };
  return { ...finalize({ ...loaded, overrides }, record, { name: 's', attempts: [] }), overrides };
}

const at = (day) => `at: 2026-03-0${day}T10:00Z`;
const page = (id, day) => `id: ${id}, ${at(day)}`;
const [ZERO, FULL] = ['item: why, credit: 0', 'item: why, credit: 1'];

test.each([
  ['an undo, wherever it stands', ['replaces: a', `${FULL}, id: a`], 5],
  ['an undone line that a merge has kept twice', [`${FULL}, id: a`, 'replaces: a', `${FULL}, id: a`], 5],
  ['an undone change', [`${FULL}, id: a`, `${ZERO}, id: b, replaces: a`, 'replaces: b'], 10],
  ['an undone undo', [`${FULL}, id: a`, 'id: b, replaces: a', 'replaces: b'], 10],
  ['an id that looks like a number', ['adjust: 1, id: 1e3', 'adjust: 2, replaces: 1e3'], 7],
  ['two TAs who agree', [`${FULL}, ${page('a', 1)}`, `${FULL}, ${page('b', 2)}`], 10],
  ['two TAs who differ', [`${FULL}, ${page('a', 2)}`, `${ZERO}, ${page('b', 1)}`], 10, /conflict: 100% \(id a\); 0%/],
  ['a line by hand after the page', [`${FULL}, ${page('a', 1)}`, ZERO], 0, /conflict/],
  ['two lines by hand', [FULL, ZERO], 0, /conflict/],
  ['older lines, by their times', [ZERO, `${FULL}, ${at(2)}`, `${ZERO}, ${at(1)}`], 10],
  ['a line by hand after an older page', [`${FULL}, ${at(1)}`, ZERO], 10, /conflict/],
  ['one adjustment by two TAs', ['adjust: -1, id: a, by: A', 'adjust: -1, id: b, note: seen'], 4, /Only the first/],
  ['perhaps one adjustment', ['adjust: -1, by: A, note: Header', 'adjust: -1, by: B, note: No head'], 3, /made twice/],
  [
    'a note that was corrected, and merged',
    ['adjust: -1, note: No hedaer', 'adjust: -1, note: No header'],
    3,
    /made twice/,
  ],
  ['two adjustments', ['adjust: -1, note: Header', 'adjust: -1, note: Demo'], 3],
  ['an older line, edited and merged', [`adjust: -2, ${at(1)}`, `adjust: -1, ${at(1)}`], 4, /made twice/],
  ['two changes of one', ['adjust: 1, id: a', 'adjust: 2, replaces: a', 'adjust: 3, replaces: a'], 8, /made twice/],
  ['a change to half of a line', [`${ZERO}, adjust: 2, id: a`, `${FULL}, replaces: a`], 12],
  ['a percentage for points', ['adjust: 20'], 25, /\+20 points, which is more than the maximum of 10/],
  ['an undone line on an item that is gone', ['item: gone, credit: 1, id: a', 'replaces: a'], 5],
  ['one criterion', ['item: why, criteria: { fix: some }'], 7.5],
  ['a line for each criterion', ['item: why, criteria: { fix: some }', 'item: why, criteria: { cause: wrong }'], 2.5],
  ['a comment past the end', ['file: main.c, line: 3, feedback: Here.'], 5, /no such line/],
])('%s', async (_, lines, score, flag) => {
  const grade = await gradeWith(lines);
  expect([grade.score, grade.review.map(({ reason }) => reason)]).toEqual([
    score,
    flag ? [expect.stringMatching(flag)] : [],
  ]);
});

test.each([
  ['replaces: nope', 'no decision on s has the id "nope"'],
  ['item: why, criteria: { caus: right }', 'no criterion "caus". Did you mean "cause"?'],
  ['item: why, criteria: { fix: right }', 'Its verdicts are "full", "some"'],
  ['file: main.c, feedback: Here.', 'a comment needs "file", "line" and "feedback"'],
  ['replaces: a, feedback: Better.', 'write the whole decision again'],
  [`${FULL}, id: a`, 'another decision on s has the id "a"'],
  ['adjust: 1, note: " "', '"note" must not be empty'],
])('%s gets its line and cause', async (line, cause) => {
  await expect(gradeWith(['adjust: 1, id: a', line])).rejects.toThrow(new RegExp(`:2: .*${cause.replace('?', '')}`));
});

test("git's marks of a conflict are named", () => {
  expect(() => parseOverrides('overrides.yaml', Buffer.from('<<<<<<< HEAD\n- {}\n'), [])).toThrow('Keep both sides');
});

test('a correction waits for the other verdicts, unless the answer was blank or it gives them all', async () => {
  const outage = { state: 'pending', review: 'The model is down.' };
  const one = ['item: why, criteria: { fix: full }'];
  const waiting = await gradeWith(one, outage);
  expect([scoredItems(waiting)[0].override, waiting.review.at(-1).reason]).toEqual([
    undefined,
    expect.stringContaining('does not count'),
  ]);
  expect((await gradeWith(one, { state: 'graded', fraction: 0 })).score).toBe(5);
  expect((await gradeWith(['item: why, criteria: { fix: full, cause: right }'], outage)).score).toBe(10);
});

test('feedback outlasts a second TA who gave the same credit, and a comment finds its file', async () => {
  const grade = await gradeWith([
    `${FULL}, feedback: Good., ${page('a', 1)}`,
    `${FULL}, ${page('b', 2)}`,
    'file: main.c, line: 2, feedback: Here.',
  ]);
  expect([scoredItems(grade)[0].override.feedback, grade.comments]).toEqual([
    'Good.',
    [{ file: 'src/main.c', line: 2, feedback: 'Here.' }],
  ]);
});

test('staff hear of lines that do nothing', async () => {
  const [line] = (await gradeWith([FULL])).overrides;
  const { overrides, score } = await gradeWith([FULL, `replaces: ${idOf(line)}`, FULL, `replaces: x, ${page('a', 1)}`]);
  expect([score, idleLines(overrides, ['s']), idleLines([line], ['t'])]).toEqual([
    5,
    [expect.stringContaining('give it another note'), expect.stringContaining('edited or deleted')],
    [expect.stringContaining('no such submission')],
  ]);
});

test('a repaired item is overridden only where staff have changed its credit', () => {
  const repaired = (credit) => ({
    findings: [{ kind: 'io', state: 'graded', fraction: 0, regained: { credit: 0.5 }, override: { credit } }],
  });
  expect([0.5, 0].map((credit) => hasOverrides(repaired(credit)))).toEqual([false, true]);
});
