/** Runs with each gcc-NN in /usr/bin, and with the compilers whose paths TEST_COMPILERS lists. */
import { join } from 'node:path';
import { execaSync } from 'execa';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, onTestFinished, test } from 'vitest';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { measure } from '../../src/checks/measure.js';
import { openSandbox } from '../../src/sandbox/sandbox.js';
import { c } from '../../src/toolchain/languages/c.js';
import { Project } from '../../src/toolchain/project.js';
import { compilerVersion } from '../../src/toolchain/version.js';
import { workspace } from '../support/cli.js';

const COMPILERS = [
  ...globSync('gcc-1[1-5]', { cwd: '/usr/bin', absolute: true }),
  ...(process.env.TEST_COMPILERS?.split(':') ?? []),
];

const OLD_FASHIONED = `#include <stdio.h>
typedef enum { false, true } bool;
static count;
int twice();
int twice(int n) { return 2 * n; }
int nothing(void) { return; }
int main(void) {
  long number = 0, *wrong = &count;
  char *text = number;
  printf("%d", twice(strlen("abc")) + (text != 0) + (wrong == 0));
  return 0;
}
`;
const TESTS = '#include <assert.h>\nvoid test_twice(void) { assert(twice(2) == 4); }\n';
const builds = (id, build) => ({ name: id, points: 1, build, items: [{ id, kind: 'compile' }] });
const RUBRIC = {
  version: 1,
  criteria: [
    {
      name: 'Defaults',
      points: 1,
      items: [
        { id: 'clean', kind: 'compile', warnings: 'deny' },
        { id: 'runs', kind: 'io', cases: [{ stdout: '6' }] },
        { id: 'unit', kind: 'unit', tests: 'tests.c' },
        { id: 'memory', kind: 'memory', of: ['runs', 'unit'] },
        { id: 'rule', kind: 'rule', require: 'strlen' },
      ],
    },
    builds('own-flags', { flags: ['-O2'] }),
    builds('make', { provide: 'Makefile', make: { program: 'main' } }),
    builds('werror', { flags: ['-Werror'] }),
    builds('pedantic', { flags: ['-pedantic-errors'] }),
  ],
};

/** The real sandbox, in which `gcc` is this compiler. */
function sandboxWith(compiler, folder) {
  fs.outputFileSync(join(folder, 'bin/gcc'), `#!/bin/sh\nexec ${compiler} "$@"\n`, { mode: 0o755 });
  fs.symlinkSync('gcc', join(folder, 'bin/cc'));
  const { signal } = new AbortController();
  const real = openSandbox({ cache: join(folder, 'cache'), secrets: [], unconfined: true, signal });
  onTestFinished(() => real.close());
  const onPath = `PATH=$(echo "$PATH" | sed 's|/usr/local/bin|${folder}/bin:&|') exec "$@"`;
  return { run: (job) => real.run({ ...job, command: ['sh', '-c', onPath, 'sh', ...job.command] }) };
}

test.each(COMPILERS)('old-fashioned C gets the same marks from %s', async (compiler) => {
  const folder = await workspace({ 'rubric.yaml': RUBRIC, 'tests.c': TESTS, Makefile: 'main: main.c\n' });
  const sandbox = sandboxWith(compiler, folder);
  expect(await compilerVersion(sandbox)).toBe(`gcc ${execaSync(compiler, ['-dumpfullversion']).stdout}`);

  const earned = [];
  for (const item of itemsOf(await loadAssignment(join(folder, 'rubric.yaml')))) {
    const project = new Project(sandbox, item.program, new Map([['main.c', Buffer.from(OLD_FASHIONED)]]));
    if ((await measure(item, project)).fraction === 1) earned.push(item.id);
  }
  expect(earned).toEqual(['runs', 'unit', 'memory', 'rule', 'own-flags', 'make']);
});

test('the flags for newer compilers are pinned where none is installed', () => {
  expect([11, 14, 15].map((release) => c.baseline(release, []).join(' '))).toEqual([
    '-std=gnu17',
    '-std=gnu17 -fpermissive',
    '-std=gnu17 -fpermissive -fzero-init-padding-bits=unions',
  ]);
});
