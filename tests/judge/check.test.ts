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
