import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { CLEAN_ENV, REPOSITORY, workspace, write } from '../support/cli.js';

const VERSIONS = [
  ['20.19.0', false],
  ['20.20.0', true],
  ['21.7.3', false],
  ['22.1.0', false],
  ['22.12.0', true],
  ['24.0.0', true],
];

/** With these files and `NODE_OPTIONS`, this Node claims another version. */
async function claiming(version, files = {}) {
  const root = await workspace({
    'claim.cjs': `Object.defineProperty(process.versions, 'node', { value: '${version}' });`,
    ...files,
  });
  return { root, env: { ...CLEAN_ENV, NODE_OPTIONS: `--require ${join(root, 'claim.cjs')}` } };
}

test.each(VERSIONS)('setup.sh keeps Node %s: %s', async (version, isKept) => {
  const { root, env } = await claiming(version, {
    'source/dist/autograder.js': `if (process.argv[3] === '--self-test') console.log(process.env.NEWER ?? 'kept');`,
  });
  const release = `node-v24.0.0-linux-${process.arch}`;
  const scripts = {
    'bin/dpkg-query': 'printf installed',
    'bin/apt-get': 'exit 1',
    [`${release}/bin/node`]: `NEWER=installed exec ${process.execPath} "$@"`,
  };
  for (const [name, line] of Object.entries(scripts))
    await fs.outputFile(join(root, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  const mirror = join(root, 'latest-v24.x');
  await fs.ensureDir(mirror);
  await execa('tar', ['-C', root, '-czf', join(mirror, `${release}.tar.gz`), release]);
  await write(mirror, { 'SHASUMS256.txt': (await execa('sha256sum', [`${release}.tar.gz`], { cwd: mirror })).stdout });

  const { stdout } = await execa('bash', [join(REPOSITORY, 'setup.sh')], {
    env: { ...env, AUTOGRADER_ROOT: root, NODEJS_ORG_MIRROR: `file://${root}`, PATH: `${root}/bin:${env.PATH}` },
  });
  expect(stdout).toBe(isKept ? 'kept' : 'installed');
});

test.each(VERSIONS)('a clone accepts Node %s: %s', async (version, isAccepted) => {
  const { root, env } = await claiming(version, { 'package-lock.json': {}, 'node_modules/esbuild/package.json': {} });
  const run = await execa('node', [join(REPOSITORY, 'scripts/install.js')], { cwd: root, env, reject: false });
  expect([run.failed, run.stderr.includes(`This is Node ${version}`)]).toEqual([!isAccepted, !isAccepted]);
});
