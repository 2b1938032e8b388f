import { join } from 'node:path';
import { expect } from 'vitest';
import { readOutcome, rubricate, rubricOf, under, workspace, write } from '../support/cli.js';

/** The body starts on line 3. */
export const main = (...lines) => `#include <stdio.h>\nint main(void) {\n${lines.join('\n')}\nreturn 0;\n}\n`;

export const cases = (pairs) => Object.entries(pairs).map(([stdin, stdout]) => ({ stdin, stdout: `${stdout}\n` }));

export const linesOf = ({ audit }) => audit.repair?.edits.map(({ line, after }) => `${line}: ${after.trim()}`);

export const SAMPLES = {
  id: 'samples',
  kind: 'io',
  cases: cases({ '1 4': 'Sum: 10', '3 5': 'Sum: 12', '7 7': 'Sum: 7' }),
};
export const HIDDEN = {
  id: 'hidden',
  kind: 'io',
  visibility: 'hidden',
  cases: cases({ '2 3': 'Sum: 5', '5 4': 'Sum: 0' }),
};

/** Adds up the numbers from one to another. Each pair of arguments puts a slip into it. */
export function sum(...slips) {
  let source = main(
    'int from, to, i, total = 0;',
    'scanf("%d %d", &from, &to);',
    'for (i = from; i <= to; i++)',
    '  total += i;',
    'printf("Sum: %d\\n", total);',
  );
  for (let index = 0; index < slips.length; index += 2) {
    expect(source).toContain(slips[index]);
    source = source.replace(slips[index], slips[index + 1]);
  }
  return source;
}

/** Regrades a class, in which each student is a main.c or several files. */
export async function regraded(items, students, { rubric = {}, files = {}, env = {} } = {}) {
  const settings = { repair: { credit: 0.5 }, limits: { time: 0.3 }, ...rubric };
  const uploads = Object.entries(students).map(([name, code]) =>
    under(`class/${name}`, typeof code === 'string' ? { 'main.c': code } : code),
  );
  const folder = await workspace(Object.assign({ 'rubric.yaml': rubricOf(items, settings) }, files, ...uploads));
  async function run(...args) {
    const { exitCode, stdout, stderr } = await rubricate(args, { cwd: folder, env });
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  }
  const regrade = () => run('regrade', 'class', '--out', 'run');
  return {
    folder,
    run,
    regrade,
    printed: await regrade(),
    of: (name) => readOutcome(join(folder, 'run', name)),
    change: (changes, others = items) =>
      write(folder, { 'rubric.yaml': rubricOf(others, { ...settings, ...changes }) }),
  };
}
