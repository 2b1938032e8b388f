import { describe, expect, test } from 'vitest';
import { describeSection } from '../../src/report/notices.js';
import { findSection } from '../../src/submission/sections/find.js';
import { outlineOf, sectionsOf } from '../../src/submission/sections/split.js';

const answer = (text, wanted, count) => {
  const found = findSection(text, wanted, count);
  return found.text ?? found.problem;
};

const STYLES = {
  'Markdown headings': '# Homework 3\n\nName: A B\n\n## Q1\n\nFirst.\n\n## Q2: Memory\n\nSecond.\n',
  'underlined headings': 'Question 1\n==========\nFirst.\n\nQuestion 2\n==========\nSecond.',
  'labels with the answer on their line': 'A B, lab 2\nQ1: First.\nQ2: Second.',
  'bare labels': 'Question 1\nFirst.\n\nQuestion 2\nSecond.',
  'loose labels': 'Q1 First.\nQ2 Second.',
  parts: 'Part 1) First.\n\nPart 2) Second.',
  'bold labels': '**Q1.** First.\n\n**Q2**: Second.',
  'plain numbers': '# Answers\n\n1. First.\n2. Second.',
  'bracketed numbers': '(1) First.\n\n(2) Second.',
  'answers out of order': 'Q2: Second.\n\nQ1: First.',
  'numbers out of order': '2. Second.\n\n1. First.',
  'headings without a space': '#Q1\nFirst.\n##Q2\nSecond.',
  'a rule between answers': 'Q1: First.\n\n---\n\nQ2: Second.',
};
const SAVINGS = {
  clean: (text) => text,
  'CRLF and a BOM': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'capitals and stray spaces': (text) => text.toUpperCase().replace(/^|$/gm, ' ').replaceAll(' ', '\u00a0'),
};

describe.each(Object.entries(SAVINGS))('%s', (_, save) => {
  test.each(Object.entries(STYLES))('%s', (_style, text) => {
    const found = [1, 'q1', 2, '2', 'Question 2', 3, 'Q10'].map((wanted) => answer(save(text), wanted).toLowerCase());
    expect(found).toEqual(['first.', 'first.', 'second.', 'second.', 'second.', 'missing', 'missing']);
  });
});

test.each([
  ['Q10 is not Q1', 'Q10: Ten.\nQ1: One.', 'Q1', 'One.'],
  ['nor does it stand in for it', 'Q10: Ten.\nQ11: Eleven.', 'Q1', 'missing'],
  ['a list inside a labelled answer', 'Q1: Steps:\n1. Read\n2. Count\nQ2: No.', 1, 'Steps:\n1. Read\n2. Count'],
  ['a list inside a numbered answer', '1. Steps:\n1. Read\n2. Count\n\n2. No.', 2, 'No.'],
  ['a list that runs into the next number', '1. A.\n\n2. Steps:\n1. Read\n2. Count\n\n3. C.', 3, 'C.'],
  ['a list is no answer to a question left out', '1. Steps:\n1. Read\n2. Count\n\n3. C.', 2, 'missing'],
  ['a list in another style', '1) Steps:\n1. Read\n2. Count\n2) No.', 2, 'No.'],
  [
    'a directive',
    '# Q1\nUse\n#include <stdio.h>\n\n# define N 3\nhere.\n# Q2\nNo.',
    1,
    'Use\n#include <stdio.h>\n\n# define N 3\nhere.',
  ],
  ['a comment in a fence', '# Time\n```sh\n# run it\n```\n# Memory\nLittle.', 2, 'Little.'],
  ['a comment outside one', '## Q1\nRun:\n\n# build it\ngcc a.c\n\n## Q2\nNo.', 1, 'Run:\n\n# build it\ngcc a.c'],
  ['subheadings', '## Time\nA.\n### Worst case\nB.\n## Memory\nC.', 'time', 'A.\n### Worst case\nB.'],
  ['a subheading by name', '## Time\nA.\n### Worst case\nB.\n## Memory\nC.', 'worst', 'B.'],
  ['a title at the same level', '# Lab 2\nName: A B\n# Time\nA.\n# Memory\nC.', 1, 'A.'],
  ['a title is not the section', '# Memory lab\n## Time\nA.\n## Space\nC.', 'memory', 'missing'],
  ['a sentence that starts with a label', 'Q1: A.\nQuestion 2 asks the same.\nQ3: C.', 2, 'missing'],
  ['a question left out', 'Q1: A.\nQ3: C.', 2, 'missing'],
  ['and the one after it', 'Q1: A.\nQ3: C.', 3, 'C.'],
  ['parts of a question', 'Q1a: A.\nQ1b: B.\nQ2: C.', 'Q1', 'A.\n\nB.'],
  ['one part', 'Q1: Intro.\nQ1a: A.\nQ1b: B.\nQ2: C.', 'Q1b', 'B.'],
  ['a label used twice', 'Q1: A.\nQ1: B.', 1, 'ambiguous'],
  ['two partial matches', '# Time used\nA.\n# Time saved\nB.', 'time', 'ambiguous'],
  ['an exact match among them', '# Time\nA.\n# Time saved\nB.', 'time', 'A.'],
  ['an answer in the heading', '## Q1: It is linear.\n## Q2\nB.', 1, 'It is linear.'],
  ['an unanswered heading', '## Q1: Running time\n<!-- your answer -->\n## Q2\nB.', 1, ''],
  ['titles in plain text', 'Time:\nLinear.\n\nMemory:\nLittle.', 'time', 'Linear.'],
  ['a number that starts a sentence', 'Q1:\n3.14 is near.\n2 passes do.\nQ2: B.', 1, '3.14 is near.\n2 passes do.'],
])('%s', (_, text, wanted, expected) => {
  expect(answer(text, wanted)).toBe(expected);
});

test('paragraphs are the last resort, and never shift to fill a gap', () => {
  const text = 'Homework 2\nName: A B\n\nFirst.\n\nSecond.\n\nMore.';
  expect(sectionsOf(outlineOf(text), 2).map((section) => section.text)).toEqual(['First.', 'Second.\n\nMore.']);
  expect([answer(text, 3), answer(text, 2, 4), answer('# Time\nA.\n# Style\nC.', 2, 3)]).toEqual([
    'More.',
    'ambiguous',
    'ambiguous',
  ]);
});

test('a miss names the headings that were found', () => {
  expect(describeSection(findSection('Q1: A.\n\n## Q3: Style\nC.', 'Q2').notice)).toBe(
    'The section "Q2" is missing. The headings found are "Q1" and "Q3: Style".',
  );
});
