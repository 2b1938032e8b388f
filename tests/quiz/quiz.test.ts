import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fs from 'fs-extra';
import { getDocumentProxy } from 'unpdf';
import { expect, test } from 'vitest';
import { rubricate, rubricOf, under, workspace } from '../support/cli.js';
import { browse, lacksBrowser } from '../support/review.js';

const digits = (start = 'int sum = 0;', step = 'sum += 3 * (n % 10);') => `#include <stdio.h>
#include <stdlib.h>
int total(int n) {
  ${start}
  while (n > 0) {
    ${step}
    n /= 10;
  }
  return sum;
}
int main(void) {
  int n; /* </span><img src=x> */
  scanf("%d", &n);
  printf("%d\\n", total(n) / 3);
  return 0;
}
`;
const CLASS = {
  sound: digits(),
  'same-code': digits(),
  unset: digits('int sum = 0, state; if (state == 7) sum = 1;'),
  overflow: digits('int sum = 2147483647;'),
  unsequenced: digits(undefined, 'sum = sum++ + 3 * (n % 10);'),
  chance: digits('int sum = rand() % 7;'),
  broken: 'int main(void) {',
};
const ITEMS = [
  { id: 'shown', kind: 'io', cases: [{ stdin: '4758', stdout: '24' }] },
  { id: 'hidden', kind: 'io', visibility: 'hidden', cases: [{ stdin: '86421', stdout: '21' }] },
];

/** Without gdb: a copy of the program prints the value itself. */
async function printedAt(folder, source, { form, line, visit, variable, expression, stdin }) {
  const lines = source.split('\n');
  const [at, value] = form === 'result' ? [9, 'sum'] : [line, variable ?? expression ?? '0'];
  lines[at - 1] = `fprintf(stderr, "%d\\n", ${value}); ${lines[at - 1]}`;
  await execa('gcc', ['-x', 'c', '-', '-o', 'marked'], { cwd: folder, input: lines.join('\n') });
  const values = (await execa('./marked', { cwd: folder, input: stdin })).stderr.split('\n');
  if (form === 'comparison') return String(values[visit - 1] === '1');
  return form === 'passes' ? String(values.length) : values[(visit ?? 1) - 1];
}

test('a quiz asks only what a sound run has shown, says who got no question, and changes no grade', async () => {
  const files = Object.fromEntries(Object.entries(CLASS).map(([name, code]) => [`${name}/main.c`, code]));
  const cwd = await workspace({ 'rubric.yaml': rubricOf(ITEMS, { title: 'Digits' }), ...under('class', files) });
  await rubricate(['regrade', 'class', '--out', 'run'], { cwd });
  const read = (name) => fs.readFile(join(cwd, 'run', name), 'utf8');
  const grades = await read('grades.csv');
  const { stdout } = await rubricate(['quiz', 'run', '--questions', '4'], { cwd });
  expect(stdout).toMatch(/^2 of 7 submissions got 4 questions/);
  expect(stdout).toMatch(/No fair question, since .*undefined behaviour: overflow, unsequenced and unset\./);
  expect(stdout).toMatch(/does not compile: broken\.\n.*threads: chance\./);
  expect(await read('grades.csv')).toBe(grades);

  const { version, students } = JSON.parse(await read('quiz.json'));
  const [one, other] = students.filter(({ shortfall }) => !shortfall).map(({ questions }) => questions);
  expect([version, one.length, other.length]).toEqual([1, 4, 4]);
  expect(one).not.toEqual(other);
  for (const question of [...one, ...other]) {
    expect(question.answer).toBe(await printedAt(cwd, CLASS.sound, question));
    expect(question.stdin).toMatch(/^\d{4}$/);
    const output = [...question.stdin].reduce((sum, digit) => sum + Number(digit), 0);
    expect([question.stdin, String(output), '0', '3', '10']).not.toContain(question.answer);
  }
  expect(await read('quiz-key.html')).toContain(`<b>${one[0].answer}</b>`);

  if (lacksBrowser) return;
  const { page } = await browse(pathToFileURL(join(cwd, 'run/quiz.html')).href);
  expect(await page.locator('.source').first().innerText()).toContain('</span><img src=x>');
  expect((await getDocumentProxy(new Uint8Array(await page.pdf()))).numPages).toBe(2);
});

test('a quiz asks about C++ and its arguments, and never uses a hidden input', async () => {
  const code = `#include <iostream>
#include <string>
int main(int, char **argv) {
  long n = std::stol(argv[1]), peak = n;
  for (int pass = 0; n != 1; pass++) {
    n = n % 2 ? 3 * n + 1 : n / 2;
    if (n > peak) peak = n;
  }
  std::cout << peak << "\\n";
}
`;
  const item = { id: 'peak', kind: 'io', cases: [{ args: ['6'], stdout: '16' }] };
  const build = { language: 'c++' };
  const cwd = await workspace({
    'rubric.yaml': rubricOf([item], { build }),
    'hidden.yaml': rubricOf([{ ...item, visibility: 'hidden' }], { build }),
    'class/one/main.cpp': code,
  });
  await rubricate(['regrade', 'class', '--out', 'run'], { cwd });
  await rubricate(['quiz', 'run', '--questions', '2'], { cwd });
  const { students } = await fs.readJson(join(cwd, 'run/quiz.json'));
  const sequence = [6, 3, 10, 5, 16, 8, 4, 2, 1];
  const expected = ({ form, line, visit = 1, variable }) => {
    const passes = line === 9 ? 8 : visit - Number(line === 6);
    const seen = sequence.slice(0, line === 7 ? passes : passes + 1);
    return form === 'passes' ? 8 : variable === 'n' ? sequence[passes] : Math.max(...seen);
  };
  expect(students[0].questions).toHaveLength(2);
  for (const question of students[0].questions)
    expect(question).toMatchObject({ args: ['6'], answer: String(expected(question)) });
  expect((await rubricate(['quiz', 'run', '--rubric', 'hidden.yaml'], { cwd })).stderr).toContain('a visible io case');
});

test("a quiz asks nothing of a variable on its function's first line or of dead code, and follows a loop that sets what it tests", async () => {
  const code = `#include <stdio.h>
int count(int most) {
  int c, sum;
  if (most < 0) return 0;
  sum = 0;
  while ((c = getchar()) != EOF && c != ' ')
    sum += c - '0';
  return sum;
}
int unused(int n) {
  if (n)
    return 1;
  else
    return 2;
}
void soil(void) { volatile int junk[8] = {17, 17, 17, 17, 17, 17, 17, 17}; (void)junk; }
int main(void) {
  int most = 0;
  soil();
  most = count(most);
  puts(most % 9 ? "no" : "yes");
}
`;
  const item = { id: 'nines', kind: 'io', cases: [{ stdin: '758', stdout: 'no' }] };
  const cwd = await workspace({ 'rubric.yaml': rubricOf([item]), 'class/one/main.c': code });
  await rubricate(['regrade', 'class', '--out', 'run'], { cwd });
  await rubricate(['quiz', 'run', '--questions', '8'], { cwd });
  const [{ questions }] = (await fs.readJson(join(cwd, 'run/quiz.json'))).students;
  expect(questions).toHaveLength(8);
  expect(questions.filter(({ line, form }) => line === 4 || line === 5 || form === 'branches')).toEqual([]);
});
