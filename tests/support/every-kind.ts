import { program } from './cli.js';
import { verdict } from './endpoint.js';

const UNIT_TEST = '#include <assert.h>\nint twice(int);\nvoid test_zero(void) { assert(twice(0) == 0); }\n';
const TEST_OF_THREE = 'void test_three(void) { assert(twice(3) == 6); }\n';

/** It prints `says`, leaks when it has an argument, and `twice` is right if `number` is even. */
export const programFor = (says, name, number) =>
  `${program(`int ${name} = ${number}; if (argc > 1) argv[1] = malloc(8), argv[1] = 0;\nputs("${says}"); return ${name} * 0;`)}
int twice(int n) { return n * ${2 + (number % 2)}; }\n`;

export const uploadFor = (says, name, number) => ({
  'main.c': programFor(says, name, number),
  'mine.c': UNIT_TEST + (number > 4 ? TEST_OF_THREE : ''),
  'answer.md': `It is ${name}.`,
});

export const COURSE_FILES = {
  'solution/main.c': programFor('hi', 'good', 0),
  'solution/mine.c': UNIT_TEST,
  'thrice.c': programFor('hi', 'good', 1),
  'tests.c': UNIT_TEST + TEST_OF_THREE,
  style: 'BasedOnStyle: LLVM\n',
  'gen.sh': '#!/bin/sh\necho "$1"\n',
};

/** One item of each kind, which is its id too. The first two numbers weigh parts of an item. */
export const itemsOfEveryKind = ([first, second], lowest = 0) => ({
  compile: { kind: 'compile', warnings: 'deny' },
  io: {
    kind: 'io',
    cases: [
      { stdout: 'hi', weight: first },
      { args: 'x', stdout: 'no', weight: second },
    ],
  },
  unit: { kind: 'unit', tests: 'tests.c' },
  memory: { kind: 'memory', of: ['io'] },
  mutants: { kind: 'mutants', tests: 'mine.c', against: 'thrice.c' },
  probe: { kind: 'probe', generator: 'gen.sh', tries: 2 },
  growth: { kind: 'growth', generator: 'gen.sh', sizes: [100, 400], at_most: 'n^2' },
  rule: { kind: 'rule', forbid: ['malloc'] },
  lint: { kind: 'lint', tool: 'clang-format', config: 'style' },
  script: { kind: 'script', run: './program | grep -q hi' },
  judge: { kind: 'judge', ask: 'Names are short.' },
  text: {
    kind: 'text',
    file: 'answer.md',
    question: 'What is it?',
    rubric: {
      says: { ask: 'It says what.', weight: first },
      well: {
        ask: 'It says it well.',
        weight: second,
        levels: [
          { name: 'yes', credit: 1 },
          { name: 'no', credit: lowest },
        ],
      },
    },
  },
  staff: { kind: 'staff', ask: 'It is neat.' },
});

/** The scripted model likes the word `good`. */
export function scriptForEveryKind({ prompt }) {
  if (!prompt.includes('What is it?')) return verdict(prompt.includes('int good') ? 'met' : 'unmet');
  const well = { quote: 'It is', verdict: prompt.includes('It is good') ? 'yes' : 'no' };
  return { criteria: { says: { quote: 'It is', pass: true }, well } };
}
