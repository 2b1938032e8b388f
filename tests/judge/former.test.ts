import { join } from 'node:path';
import { expect, test } from 'vitest';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { prompt01 } from '../../src/compat/prompts.js';
import { sha256 } from '../../src/core/hash.js';
import { codeQuestion } from '../../src/judge/code-question.js';
import { courseOf } from '../../src/judge/question.js';
import { textQuestion } from '../../src/judge/text-question.js';
import { makeRedactor } from '../../src/submission/redact.js';
import { program, rubricOf, workspace } from '../support/cli.js';

const levels = [
  { name: 'fine', credit: 1, when: 'All are.' },
  { name: 'poor', credit: 0 },
];
const examples = [{ file: 'bad.c', verdict: 'poor', why: 'Terse.' }];
const written = { kind: 'text', file: 'answers.md' };
const ITEMS = [
  { id: 'plain', kind: 'judge', ask: 'Names fit.', absence: true },
  { id: 'rich', kind: 'judge', ask: 'Loops end.', levels, examples, show_solution: true },
  { id: 'remarks', kind: 'judge', ask: 'Comments help.', levels, examples, comments: true },
  {
    id: 'asked',
    ...written,
    question: 'Why?',
    rubric: { a: 'Says so.', b: { ask: 'Shows it.', levels } },
    reference: 'So.',
  },
  { id: 'own', ...written, prompt: 'Grade it.' },
  { id: 'new', ...written, question: 'Why?', rubric: { a: 'Says so.' }, examples: [{ file: 'task.md', credit: 0 }] },
];
const SETTINGS = {
  statement: 'task.md',
  outcomes: ['Greet'],
  starter: 'given',
  solution: 'solution',
  feedback: { guidance: 'Be kind.', language: 'Dutch' },
};
const FILES = {
  'task.md': 'Greet.',
  'bad.c': 'int q; // q\n',
  'given/main.c': program(''),
  'solution/main.c': program('puts("hi");'),
};
const CODE = program('int total = 0; // sum\n(void)total;');

/** Of the requests that release 0.1 sent for this assignment. */
const SENT = {
  plain: '05d24a4dccbc8c73',
  rich: '1c5f8a91522bb01b',
  remarks: '55a88a9822d8e1d5',
  asked: 'ce81fab78c350fbc',
  own: 'c9b95b7cfc6c8409',
};

test("the first release's questions are still worded to the letter", async () => {
  const folder = await workspace({ 'rubric.yaml': rubricOf(ITEMS, SETTINGS), ...FILES });
  const assignment = await loadAssignment(join(folder, 'rubric.yaml'));
  const redactor = makeRedactor({ people: [], code: [CODE], prose: [], course: '' });
  const work = {
    files: new Map([['main.c', CODE]]),
    build: {
      state: 'graded',
      measured: { headline: { kind: 'build', values: { errors: 0, warnings: 0 } }, cases: [], faults: [] },
    },
    checks: [],
    redactor,
  };
  const setting = { course: courseOf(assignment, 'Greet.'), wantsAdvice: true, redactor };
  const hashes = itemsOf(assignment).map((item) => {
    const { origin } =
      item.kind === 'judge' ? codeQuestion(assignment, item, work) : textQuestion(item.id, item, 'Because.', setting);
    const formerly = prompt01(origin);
    const user = formerly && [...formerly.material, formerly.task].filter(Boolean).join('\n\n');
    return [item.id, formerly && sha256(JSON.stringify([formerly.system, user, formerly.schema])).slice(0, 16)];
  });
  expect(Object.fromEntries(hashes)).toEqual(SENT);
});
