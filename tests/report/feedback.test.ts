import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { codeListing } from '../../src/report/code-listing.js';
import { render } from '../../src/report/render.js';
import { WITH_GDB } from '../faults/course.js';
import { gradeIn, rubricOf, workspace, write } from '../support/cli.js';
import { endpoint, verdict } from '../support/endpoint.js';

const SUM = `#include <stdio.h>
#include <stdlib.h>
${'\n'.repeat(10)}int main(void) {
  int count = 0, sum = 0;
  scanf("%d", &count);
  int *values = malloc(count * sizeof(int));
  for (int i = 0; i < count; i++) {
    scanf("%d", &values[i]);
    sum += values[i];
  }
  free(values);
  printf("%d\\n", sum);
  return 0;
}
`;
const sums = (...inputs) =>
  inputs.map((numbers) => ({
    name: String(numbers.length),
    stdin: [numbers.length, ...numbers].join(' '),
    stdout: String(numbers.reduce((sum, number) => sum + number)),
  }));
const RUNS = { id: 'runs', kind: 'io', title: 'Sums', weight: 3, cases: sums([4], [4, 6], [1, 2, 3], [1, 1, 1, 1]) };
const allOf = ({ output, tests }) => [output, ...tests.map((each) => each.output)].join('\n');
const times = (text, part) => text.split(part).length - 1;

test('a missing & is explained once, first, and stands at its line with all else that is said of the code', async () => {
  const server = await endpoint(() => verdict('unmet', 'int count'));
  const items = [
    { id: 'builds', kind: 'compile' },
    RUNS,
    { id: 'memory', kind: 'memory', title: 'Memory', of: ['runs'] },
    { id: 'rules', kind: 'rule', forbid: ['malloc'] },
    { id: 'names', kind: 'judge', title: 'Names', ask: 'Names are clear.' },
  ];
  const folder = await workspace({
    'rubric.yaml': rubricOf(items, { build: { flags: ['-Wall'] } }),
    'submission/main.c': SUM.replace('&count', 'count'),
    'overrides.yaml': [{ submission: 'submission', file: 'main.c', line: 21, feedback: 'Good <b>.', note: 'Seen.' }],
  });
  const env = { ...server.env, ...WITH_GDB };
  const { results, audit, items: shown } = await gradeIn(folder, { env, args: ['--html'] });

  expect(results.output).toMatch(
    /^Start here: At main\.c:15 your code used a NULL pointer\.[\s\S]*count = 0[\s\S]*address[\s\S]*Input:\n +1 4\n/,
  );
  expect(results.output).toContain('1.2 Sums: cases "1", "2", "3" and "4"\n    1.3 Memory: memory checks "1", "2"');
  for (const part of ['At main.c:15 your code', 'scanf needs the address']) expect(times(allOf(results), part)).toBe(1);
  expect(shown.runs.output).toMatch(/^0 of 4 cases passed\.\n\nCases "1", "2", "3" and "4" failed\..*"Start here".*$/);
  expect(shown.memory.output).toMatch(/failed\. See "Start here" at the top, about main\.c:15\.$/);
  expect(allOf(results)).not.toContain('&count');

  expect(audit.comments.map(({ line, kind }) => `${line} ${kind}`)).toEqual([
    '14 advice',
    '15 fault',
    '15 warning',
    '16 rule',
    '21 staff',
  ]);
  expect(results.output).toMatch(
    / : \(11 lines left out\)\n +12 \|\n[\s\S]*14 \| .*\n +\^+ Advice: Names\. A scripted/,
  );
  expect(results.output).toMatch(/21 \| +free\(values\);\n +\^+ From the course staff: Good <b>\.\n/);
  expect(await fs.readFile(join(folder, 'out/preview.html'), 'utf8')).toContain('course staff: Good &#60;b&#62;.');
});

test('each submission is compared with the last, and a compiler error is explained once', async () => {
  const more = { id: 'more', kind: 'io', title: 'More', cases: sums([0, 5]) };
  const folder = await workspace({ 'rubric.yaml': rubricOf([RUNS, more], { feedback: { listing: false } }) });
  const previous_submissions = [];
  async function submit(source) {
    const created_at = `2026-03-0${previous_submissions.length + 1}T12:00:00Z`;
    await write(folder, { 'submission/main.c': source, 'metadata.json': { created_at, previous_submissions } });
    const { results } = await gradeIn(folder, { args: ['--metadata', 'metadata.json'] });
    previous_submissions.push({ submission_time: created_at, results });
    return results;
  }

  const broken = await submit(SUM.replace('sum = 0', 'total = 0'));
  expect(broken.output).toMatch(/^Start here: Your code does not compile\.[\s\S]*costs you:\n +1\.1 Sums\n +1\.2 More/);
  expect(times(allOf(broken), "'sum' undeclared")).toBe(1);
  expect(broken.output).not.toMatch(/last submission|with comments/);

  const { output: second } = await submit(SUM.replace('sum +=', 'sum ='));
  expect(second).toMatch(/^Start here: Case "2" failed\. The output differs at line 1\./);
  expect(second).toContain('these now pass:\n    1.1 Sums: case "1"\n    1.2 More: case "2"\n\n');
  expect(second).not.toContain('now fail');

  const { output: third } = await submit(SUM.replace('sum += values[i]', 'sum = count * values[0]'));
  expect(third).toContain('these now pass:\n    1.1 Sums: case "4"\n\n');
  expect(third).toContain('and now fail:\n    1.2 More: case "2"\n\n');
});

test("a listing is bounded, and never loses a comment of staff's", () => {
  const source = Array(5000).fill('x'.repeat(1000)).join('\r\n');
  const at = (line, kind, text) => ({ file: 'main.c', line, kind, text, items: [] });
  const comments = [
    ...Array.from({ length: 400 }, (_, index) => at(index * 10 + 1, 'advice', `word${index} `.repeat(300))),
    at(9999, 'staff', 'Past the end.'),
  ];
  for (const sources of [new Map([['main.c', source]]), new Map()])
    expect(render(codeListing(comments, sources), 'text')).toMatch(/line 9999 of main\.c: Past the end\./);
});
