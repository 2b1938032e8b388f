import { expect, test } from 'vitest';
import { program, rubricate, rubricOf, workspace } from '../support/cli.js';
import { endpoint, verdict } from '../support/endpoint.js';

const ITEMS = [
  { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] },
  { id: 'open', kind: 'judge', ask: 'Names are clear.' },
  { id: 'gated', kind: 'judge', ask: 'Loops are tidy.', requires: ['runs'] },
];

test.each([[{}], [{ starter: 'given' }]])('check warns where a skeleton earns a judged item, with %j', async (rest) => {
  const server = await endpoint(({ prompt }) => verdict('met', /^\d+\| (.*\w.*)/m.exec(prompt)[1]));
  const cwd = await workspace({
    'rubric.yaml': rubricOf(ITEMS, { solution: 'solution', ...rest }),
    'solution/main.c': program('puts("hi");'),
    'given/main.c': program(''),
  });
  const { stdout, exitCode } = await rubricate(['check'], { cwd, env: server.env });
  expect([exitCode, stdout.match(/An empty skeleton [^.]*/g)]).toEqual([0, ['An empty skeleton earns 100% of "open"']]);
});

test('check tries the graded examples of a written answer', async () => {
  const server = await endpoint(() => ({ criteria: [{ name: 'bound', pass: true, quote: 'It is' }] }));
  const examples = [
    { file: 'good.txt', verdict: 'right' },
    { file: 'bad.txt', credit: 0 },
  ];
  const item = {
    id: 'speed',
    kind: 'text',
    file: 'a.md',
    question: 'How fast?',
    rubric: { bound: 'Linear.' },
    examples,
  };
  const cwd = await workspace({
    'rubric.yaml': rubricOf([item]),
    'good.txt': 'It is linear.',
    'bad.txt': 'It is slow.',
  });
  const { stdout, exitCode } = await rubricate(['check'], { cwd, env: server.env });
  expect([exitCode, stdout.match(/You graded [^.]*/g)]).toEqual([1, ['You graded example 2 of "speed" as "wrong"']]);
});

test('check prints the defects that the model sees in a rubric as warnings, and asks only about those that it can see', async () => {
  const levels = [
    { name: 'full', credit: 1, when: 'It is clear.' },
    { name: 'half', credit: 0.5, when: 'It is fairly clear.' },
  ];
  const written = { kind: 'text', file: 'a.md', question: 'How fast?' };
  const items = [
    {
      id: 'speed',
      ...written,
      rubric: { bound: { ask: 'Linear.', levels }, space: 'Gives the memory.' },
      reference: 'It is linear.',
    },
    { id: 'bare', ...written, rubric: { proof: 'Proves it.' } },
    { id: 'own', kind: 'text', file: 'a.md', prompt: 'Grade it.' },
    { id: 'style', kind: 'judge', ask: 'Names fit.', levels },
  ];
  const asked = {};
  function defects({ prompt }) {
    const [, criterion] = /"name":"(\w+)"/.exec(prompt);
    asked[criterion] = prompt.match(/(?<=^- ")[\w-]+/gm);
    const found = {
      bound: [{ criterion: 'space', defect: 'not-asked', why: 'Only time is asked.' }],
      proof: [{ criterion: 'no such criterion', defect: 'not-asked', why: 'Invented.' }],
      style: [{ criterion: 'style', defect: 'levels-overlap', why: 'Clear is fairly clear too.' }],
    };
    return { defects: found[criterion] };
  }
  const right = { criteria: { bound: { quote: 'linear', verdict: 'full' }, space: { quote: 'linear', pass: true } } };
  const server = await endpoint(() => right, undefined, defects);
  const cwd = await workspace({ 'rubric.yaml': rubricOf(items) });
  const { stdout, exitCode } = await rubricate(['check'], { cwd, env: server.env });
  expect(asked).toEqual({
    bound: ['not-asked', 'not-in-reference', 'levels-overlap'],
    proof: ['not-asked'],
    style: ['levels-overlap'],
  });
  expect([exitCode, stdout.match(/Warning: (The model thinks.*|"bare" could not be read)/g)]).toEqual([
    0,
    [
      'Warning: The model thinks that the criterion "space" of "speed" wants something that students are not asked for. Only time is asked.',
      'Warning: "bare" could not be read',
      'Warning: The model thinks that "style" has levels that overlap. Clear is fairly clear too.',
    ],
  ]);
});
