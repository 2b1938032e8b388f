import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { formerCompilerFacts, formerFacts } from '../../src/compat/results.js';
import { Measurement } from '../../src/core/measurement.js';
import { resultsOf, tellResults } from '../../src/judge/results.js';
import { measuredFeedback } from '../../src/report/measured/index.js';
import { grade, program, REPOSITORY } from '../support/cli.js';

const ROWS = fs.readJsonSync(join(REPOSITORY, 'tests/fixtures/former-facts.json'));
const textOf = (finding) => measuredFeedback(finding).map(({ text }) => text);
const withFault = (headline, fault, cases = []) => ({
  measured: { headline: { kind: headline, values: { of: 'tests' } }, cases, faults: [fault] },
});
const FAILED = [{ name: 'one', credit: 0, fault: 0, shown: {} }];

test('what release 0.2 told the model can still be made from the data', () => {
  for (const { measured, facts } of ROWS) {
    const workloads = measured.cases.map(({ item }) => ({ id: item, label: item }));
    expect(formerFacts({ measured: Measurement.parse(measured) }, { workloads })).toBe(facts);
  }
  const notices = [{ kind: 'missing-file', name: 'b.c', uploaded: { first: ['a.c'], count: 3 } }];
  expect(formerFacts({ notices })).toBe(
    'b.c is missing. The upload holds a.c and 2 more. Submit again with a file named b.c.',
  );
});

test('and so can what it told of a build', () => {
  const warning = (line) => ({ kind: 'warning', at: { file: 'a.c', line }, values: { message: 'odd' }, cases: [] });
  const build = (faults, errors, warnings) =>
    formerCompilerFacts({ measured: { headline: { kind: 'build', values: { errors, warnings } }, cases: [], faults } });
  expect(build([], 0, 0)).toBe('It compiles without warnings.');
  expect(build([{ kind: 'error', values: { message: 'no' }, cases: [] }], 1, 0)).toBe(
    'It does not compile:\nerror: no',
  );
  expect(build([1, 2, 3, 4, 5, 6, 7].map(warning), 0, 9)).toBe(
    `It compiles, with warnings:\n${[1, 2, 3, 4, 5, 6].map((line) => `a.c:${line}: warning: odd\n`).join('')}… 3 more lines`,
  );
});

test('every stored measurement has words, and the model is told none of its source', () => {
  for (const finding of ROWS) {
    expect(textOf(finding).join('\n')).not.toMatch(/\bundefined\b(?!:| reference)|\[object|has a fault|was checked/);
    const told = tellResults(resultsOf(finding));
    for (const line of Object.values(finding.measured.source ?? {}))
      if (line.length > 20) expect(told).not.toContain(line);
  }
});

test('a kind from a later release is shown harmlessly', () => {
  const fault = { kind: 'constructor', at: { file: 'a.c', line: 2 }, values: {}, cases: [] };
  expect(textOf(withFault('new', fault))).toEqual([
    'Your code was checked.',
    'At a.c:2 your code has a fault (constructor).',
  ]);
});

test('the model is told nothing that differs from run to run', () => {
  const told = (message) =>
    resultsOf(withFault('cases-run', { kind: 'check-failed', values: { message }, cases: ['one'] }, FAILED));
  expect(told('0x7ffe5a3c10 is not NULL (3 ms)')).toEqual(told('0x55d0c0ffee is not NULL (12 ms)'));
  expect(told('0x10 is not 1')).not.toEqual(told('0x20 is not 1'));
});

test('one fault is stored once, with its line and its cases, however much was printed', async () => {
  const cases = Array.from({ length: 30 }, (_, index) => ({ name: `c${index}`, stdin: `${index}`, stdout: 'x' }));
  const { audit } = await grade(
    [
      { id: 'run', title: 'Runs', kind: 'io', cases: cases.slice(0, 4) },
      { id: 'clean', kind: 'memory', of: ['run'] },
      { id: 'many', kind: 'io', cases },
    ],
    program('for (int i = 0; i < 2000; i++) printf("%200d\\n", i % 2);\nchar *p = malloc(1); p[argc] = 1; free(p);'),
  );
  const [, clean, many] = audit.findings;
  const names = ['c0', 'c1', 'c2', 'c3'];
  expect(clean.measured.faults).toMatchObject([
    { kind: 'out-of-bounds', at: { file: 'main.c', line: 6 }, cases: names },
  ]);
  expect(clean.measured.cases).toMatchObject(names.map((name) => ({ name, item: 'run', credit: 0 })));
  expect(clean.feedback[1].text).toMatch(/^Memory check "c0" failed\./);
  expect(many.measured.faults.map((fault) => fault.cases.length)).toEqual([30]);
  expect(JSON.stringify(many.measured).length).toBeLessThan(8000);
  expect(tellResults(resultsOf(many))).toMatch(
    /^0 of 30 passed\nFailed: c0, input "0": output differs \(Expected "x", got/,
  );
});
