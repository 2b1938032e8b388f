import { join } from 'node:path';
import { expect, test } from 'vitest';
import { regraded, SAMPLES, sum } from '../repair/course.js';
import { IS_ROOT, MACHINES, runOn } from '../sandbox/machines.js';
import { readOutcome, rubricOf, workspace } from '../support/cli.js';
import { tracesIn, valuesIn, WITH_GDB } from './course.js';

const ONE_CASE = { ...SAMPLES, cases: SAMPLES.cases.slice(0, 2) };

test('the first value that a repair would alter is told as far as the rubric allows', async () => {
  const course = await regraded(
    [ONE_CASE],
    { slip: sum('<=', '<') },
    { rubric: { repair: { show: 'fix' } }, env: WITH_GDB },
  );
  async function readWith(changes) {
    await course.change(changes);
    await course.run('rescore', 'run');
    return JSON.stringify((await course.of('slip')).results);
  }
  expect(JSON.stringify((await course.of('slip')).results)).toContain(
    'first runs, `i` is 4. With the small change, it is 5.',
  );
  const atLine = await readWith({ repair: { show: 'line' } });
  expect(atLine).toContain('`i` is 4. That is the first value');
  expect(atLine).not.toContain('it is 5');
  const withoutValues = await readWith({ repair: { show: 'fix' }, feedback: { values: false } });
  expect(withoutValues).toContain('was printed by line 7 of main.c.');
  expect(withoutValues).not.toMatch(/`i` is|`total` was/);
});

test.runIf(IS_ROOT)(
  'gdb works for an ordinary user, and where nothing may be traced the grade is the same',
  async () => {
    const folder = await workspace({ 'rubric.yaml': rubricOf([ONE_CASE]), 'one/main.c': sum('<=', '<') });
    async function gradedOn(machine, out) {
      await runOn(MACHINES[machine], folder, ['grade', 'one', '--out', out], WITH_GDB);
      return (await readOutcome(join(folder, out))).audit;
    }
    const user = await gradedOn("an ordinary user with Landlock's first version and no namespaces", 'user');
    const untraced = await gradedOn('root without Landlock or namespaces', 'root');
    expect(valuesIn(tracesIn(user).samples)).toEqual({ total: '6' });
    expect(tracesIn(untraced).samples).toBeUndefined();
    const graded = ({ findings }) => findings.map(({ key, measured, score }) => ({ key, measured, score }));
    expect(graded(untraced)).toEqual(graded(user));
  },
);
