import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { REPOSITORY, workspace } from './support/cli.js';

const COMMANDS = [
  'g++',
  'make',
  'cmake',
  'valgrind',
  'gdb',
  'python3',
  'git',
  'curl',
  'pgrep',
  'clang-tidy',
  'clang-format',
  'pandoc',
  'soffice',
  'gcc-11',
  'chromium',
];

/**
 * A PATH of stand-ins, which lacks some commands and headers. Its apt-get installs a package by ending that lack,
 * and offers no gcc-11.
 */
async function machine(lacks, { user = 1000, apt = true, sudo = true } = {}) {
  const root = await workspace({ log: '', 'user.cjs': `process.getuid = () => ${user};` });
  const scripts = {
    ...Object.fromEntries(COMMANDS.filter((name) => !lacks.includes(name)).map((name) => [name, ''])),
    gcc: `read -r line; case $line in *catch2*) ${lacks.includes('catch2') ? `[ -e ${root}/catch2 ]` : ':'} ;; esac`,
    true: '',
    env: 'exec /usr/bin/env "$@"',
    sudo: sudo ? 'shift; exec "$@"' : 'exit 1',
    ...(apt && {
      'apt-get': `echo "$*" >>${root}/log
        case $* in update*) exit ;; *gcc-11*) exit 100 ;; esac
        shift 4; for name; do /bin/cp ${root}/make ${root}/$name; done`,
    }),
  };
  for (const [name, text] of Object.entries(scripts))
    await fs.outputFile(join(root, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return async (purpose) => {
    const args = ['--require', join(root, 'user.cjs'), join(REPOSITORY, 'scripts/system-packages.js'), purpose];
    const { failed, stderr } = await execa(process.execPath, args, { env: { PATH: root }, reject: false });
    return { failed, stderr, log: await fs.readFile(join(root, 'log'), 'utf8') };
  };
}

test('where nothing that is needed is missing, apt is left alone', async () => {
  expect(await (await machine([]))('test')).toEqual({ failed: false, stderr: '', log: '' });
  expect(await (await machine(['catch2']))('start')).toEqual({ failed: false, stderr: '', log: '' });
});

test.each([
  ['root', { user: 0, sudo: false }],
  ['a user whose sudo needs no password', {}],
])('%s gets what is missing, and only CI insists on what a release may lack', async (_, rights) => {
  const prepare = await machine(['valgrind', 'catch2', 'gcc-11'], rights);
  const { failed, stderr, log } = await prepare('test');
  expect([failed, stderr]).toEqual([false, expect.stringContaining('left out without gcc-11')]);
  expect(log).toMatch(/^update -qq\ninstall .* valgrind catch2\n/);
  expect((await prepare('ci')).failed).toBe(true);
});

test.each([
  ['sudo wants a password', { sudo: false }],
  ['there is no apt', { apt: false }],
])('where %s, it prints the one command', async (_, rights) => {
  expect(await (await machine(['valgrind', 'catch2'], rights))('test')).toEqual({
    failed: true,
    stderr: expect.stringContaining(
      'sudo apt-get update && sudo apt-get install -y --no-install-recommends valgrind catch2\n',
    ),
    log: '',
  });
});
