/** The machines on which a grader finds itself, each played by this one. */
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { CLEAN_ENV, REPOSITORY, workspace } from '../support/cli.js';

const NOBODY = 65534;
export const IS_ROOT = process.getuid() === 0;

export const MACHINES = {
  'root without Landlock or namespaces': { root: true, oldKernel: true },
  'root with Landlock': { root: true },
  'root with Landlock and no namespaces': { root: true, noNamespaces: true },
  'an ordinary user': {},
  "an ordinary user with Landlock's first version and no namespaces": { firstLandlock: true, noNamespaces: true },
};

export const IS_X86 = process.arch === 'x64';

/** The same items for a 64-bit and a 32-bit build of main.c. The second's ids end in "-32". */
export function inBothWidths(items, { build = {}, ...rest } = {}) {
  const narrow = items.map(({ id, of, ...item }) => ({ ...item, id: `${id}-32`, of: of?.map((each) => `${each}-32`) }));
  const criteria = [
    { name: 'Work', points: 10, items },
    ...(IS_X86 ? [{ name: '32-bit', points: 10, build: { ...build, flags: ['-m32'] }, items: narrow }] : []),
  ];
  return { version: 1, build, criteria, ...rest };
}
export const WIDTHS = IS_X86 ? ['', '-32'] : [''];

/** Runs the command in `folder`, from a copy that any user can reach. */
export async function runOn(
  { root = false, oldKernel = false, firstLandlock = false, noNamespaces = false, without32Bit = false },
  folder,
  args,
  env = {},
) {
  const home = await workspace();
  for (const name of ['dist', 'native', 'package.json']) await fs.copy(join(REPOSITORY, name), join(home, name));
  // Root reaches Node wherever it is.
  if (root) await fs.symlink(process.execPath, join(home, 'node'));
  else await fs.copy(process.execPath, join(home, 'node'), { dereference: true });
  if (firstLandlock) {
    const path = join(home, 'native/launcher/landlock.c');
    await fs.writeFile(path, (await fs.readFile(path, 'utf8')).replace(/\? 0 : version;/, '? 0 : 1;'));
  }
  const isLacking = oldKernel || noNamespaces;
  if (isLacking)
    await execa('gcc', [
      join(import.meta.dirname, 'old-kernel.c'),
      ...(oldKernel ? [] : ['-DONLY_NAMESPACES']),
      ...(without32Bit ? ['-DWITHOUT_32_BIT'] : []),
      '-o',
      join(home, 'old-kernel'),
    ]);
  // As careless as a course's files can be.
  await execa('chmod', ['-R', 'a+rX', folder, home]);
  const user = IS_ROOT && !root ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) await execa('chown', ['-R', `${NOBODY}`, folder, home]);

  const [file, ...rest] = [
    ...(isLacking ? [join(home, 'old-kernel')] : []),
    join(home, 'node'),
    join(home, 'dist/rubricate.js'),
    ...args,
  ];
  const variables = { PATH: CLEAN_ENV.PATH, HOME: home, GRADER_DEBUGGER: 'off', ...env };
  return execa(file, rest, { cwd: folder, env: variables, extendEnv: false, reject: false, ...user });
}
